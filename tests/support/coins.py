"""Coins, a tiny third game. docs/architecture.md walks through it.

Each player hides a tossed coin. In turn they raise a bid for how many heads there are, or call it.
Whichever of bidder and caller was right scores a point, and the other opens the next round.
"""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from bluffkit.abstractions.layers import Abstraction
from bluffkit.games import register
from bluffkit.rules import tally
from bluffkit.rules.base import Rules
from bluffkit.rules.dealt import NOBODY, DealtGame
from bluffkit.rules.spec import GameSpec
from bluffkit.runtime.errors import check_whole
from bluffkit.runtime.portable import implements

CALL = 0  # the other actions are bids
RIGHT_CALL = 4  # an outcome, as every action is

FEATURES = {"coin": 2, "bids": 16, "points": 8}
LABELS = {"coin": ("tails", "heads")}
SLOTS = ("call", "one", "two", "three")
ABSTRACTIONS = {"all": Abstraction((("coin", "bids"), ("points",)))}


class Position(NamedTuple):
    seat: int
    bid: int
    bids: int  # a bit for each of this round's
    points: int  # a tally by seat


@implements(DealtGame)
class Coins(NamedTuple):
    seats: int
    wins: int
    actions: int
    longest: int
    secrets: int = 2

    def opening(self):
        return Position(0, 0, 0, 0)

    def fill_prior(self, state, seat, weights):
        weights[0] = weights[1] = 0.5

    def mover(self, state):
        return state.seat

    def chance_of(self, state, secret, action):
        return 1.0 if action > state.bid or (action == CALL and state.bid > 0) else 0.0

    def list_outcomes(self, state, outcomes):
        count = 0
        for outcome in range(RIGHT_CALL + 1):
            action = outcome % RIGHT_CALL
            if action < self.actions and self.chance_of(state, 0, action):
                outcomes[count], count = outcome, count + 1
        return count

    def actions_behind(self, state, outcome):
        return range(outcome % RIGHT_CALL, outcome % RIGHT_CALL + 1)

    def chance_of_showdown(self, state, outcome, weights):
        if not self.ends_round(state, outcome):
            return 1.0
        total = 0.0
        for coins in range(1 << self.seats):
            chance, heads = 1.0, 0
            for seat in range(self.seats):
                chance, heads = (
                    chance * weights[seat, coins >> seat & 1],
                    heads + (coins >> seat & 1),
                )
            total += chance * ((heads < state.bid) == (outcome == RIGHT_CALL))
        return total

    def after(self, state, outcome):
        seat, bidder = state.seat, (state.seat - 1) % self.seats
        if not self.ends_round(state, outcome):
            return Position(
                (seat + 1) % self.seats, outcome, state.bids | 1 << outcome, state.points
            )
        right, wrong = (seat, bidder) if outcome == RIGHT_CALL else (bidder, seat)
        return Position(wrong, 0, 0, state.points + tally.one(right))

    def ends_round(self, state, outcome):
        return outcome % RIGHT_CALL == CALL

    def winner(self, state):
        for seat in range(self.seats):
            if tally.count(state.points, seat) == self.wins:
                return seat
        return NOBODY

    def fill_features(self, state, secret, features):
        features[0], features[1], features[2] = secret, state.bids, 0
        for distance in range(self.seats):
            features[2] |= (
                tally.count(state.points, (state.seat + distance) % self.seats) << distance
            )


@dataclass(frozen=True)
class CoinsRules(Rules):
    name: ClassVar = "bluffkit_coins"
    nickname: ClassVar = "coins"
    version: ClassVar = 1
    spec: ClassVar = GameSpec(features=__name__)
    most_players: ClassVar = 3

    players: int = 2
    wins: int = 2

    def __post_init__(self):
        check_whole("players", self.players, 2, self.most_players)
        check_whole("wins", self.wins, 1, 2)

    @property
    def title(self):
        return f"Coins, {self.players} players, first to {self.wins}"

    def public_game(self):
        rounds = self.players * (self.wins - 1) + 1
        return Coins(self.players, self.wins, self.players + 1, rounds * (self.players + 1))


register(CoinsRules)
