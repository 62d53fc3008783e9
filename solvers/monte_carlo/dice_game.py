"""Liar's Dice for the Monte Carlo kernels."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions import dice_features
from bluffkit.abstractions.dice_features import NO_TRAIL, Trail
from bluffkit.abstractions.layers import EVERY, Abstraction, Scratch, Views, new_scratch
from bluffkit.abstractions.own import slots_of
from bluffkit.policies.dice.policy import recall
from bluffkit.policies.policy import NOTHING_PRIVATE, Mix, new_mix
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import showdowns
from bluffkit.rules.dice.rolling import roll_hand
from bluffkit.rules.dice.straying import stray_move
from bluffkit.rules.parameters import DiceRules
from bluffkit.rules.referee import TERMINAL
from bluffkit.runtime.jit import as_index, step
from bluffkit.runtime.portable import implements
from bluffkit.runtime.random import draw, mix, pick
from bluffkit.solvers.crowd import Crowd, draw_private
from bluffkit.solvers.monte_carlo.defaults import Defaults
from bluffkit.solvers.monte_carlo.game import UNDECIDED, Keys, SampledGame
from bluffkit.solvers.monte_carlo.sampling import Settings

_GOING_ON = -1


class DiceState(NamedTuple):
    position: dice.Position
    trail: Trail
    opener: int
    bids: int  # how many
    ending: int
    call: int


@implements(SampledGame)
class SampledDice(NamedTuple):
    seats: int
    slots: int
    start: dice.Position
    single_round: bool
    views: Views
    scratch: Scratch
    hands: NDArray[np.int64]  # [seat], and last all of them together
    bids: NDArray[np.int64]  # on the way to the state in hand
    tails: NDArray[np.float64]  # [sides that count, dice, k] the chance that k or more do
    table: Any  # a `Policy`
    crowd: Crowd
    match: NDArray[np.int64]  # the crowd's seats, and its luck
    mix: Mix

    def first_round(self, taken: int, stream: int) -> DiceState:
        self.match[0], self.match[1] = taken, mix(stream, -1)
        return self.roll(self.start, stream)

    def next_round(self, end: DiceState, stream: int) -> DiceState:
        return self.roll(_standing(end), stream)

    def roll(self, opening: dice.Position, stream: int) -> DiceState:
        self.hands[self.seats] = 0
        for seat in range(self.seats):
            self.hands[seat] = roll_hand(opening, seat, stream)
            self.hands[self.seats] += self.hands[seat]
        return DiceState(
            opening, NO_TRAIL, opening.seat, as_index(0), as_index(_GOING_ON), as_index(0)
        )

    def turn(self, state: DiceState) -> int:
        return state.position.seat if state.ending == _GOING_ON else TERMINAL

    def following(self, state: DiceState, move: int) -> DiceState:
        position, trail, opener, bids, ending, _ = state
        if not dice.is_bid(position.ladder, move):
            ending = showdowns.showdown(position, move, self.hands[self.seats])
            return DiceState(position, trail, opener, bids, ending, move)
        self.bids[bids] = move
        trail = dice_features.trail_after(trail, position.ladder, position.bid, move)
        return DiceState(dice.after_bid(position, move), trail, opener, bids + 1, ending, move)

    def players_left(self, state: DiceState) -> int:
        return tally.occupied(state.position.dice)

    def summarise(self, state: DiceState) -> int:
        hand = self.hands[state.position.seat]
        return dice_features.summarise(
            state.position, state.trail, hand, self.views, 0, self.scratch
        )

    def fixed_move(self, state: DiceState, drawn: float) -> int:
        position, opening, bids = state.position, _opening(state), self.bids[: state.bids]
        seat, stream, hand = position.seat, self.match[1], self.hands[position.seat]
        if self.match[0] >> seat & 1:
            policy = self.crowd.policy.settled(0.0, draw(stream, -1 - seat))
            memory = recall(policy, opening, bids)
            private = draw_private(self.crowd, position, memory, seat, stream)
            count, _ = policy.list_moves(position, memory, private, hand, self.mix)
        else:
            own = recall(self.table, opening, bids)
            count, _ = self.table.list_moves(position, own, NOTHING_PRIVATE, hand, self.mix)
        return int(self.mix.moves[pick(self.mix.chances, count, drawn)])

    def stray_move(self, state: DiceState, stream: int) -> int:
        return stray_move(state.position, draw(stream, 0) ** 2, draw(stream, 1) ** 2)

    def is_in(self, state: DiceState, seat: int) -> bool:
        return tally.count(state.position.dice, seat) > 0

    def ending(self, end: DiceState) -> int:
        return end.ending

    def other_ending(self, end: DiceState) -> tuple[float, DiceState]:
        """The dice of those who have not yet moved are as good as unrolled."""
        position, ladder = end.position, end.position.ladder
        if dice.has_varied_losses(ladder):  # so there are more than two
            return 0.0, end
        face = dice.face_of(ladder, position.bid)
        known, unrolled, seat = 0, ladder.dice, end.opener
        for _ in range(end.bids + 1):
            if unrolled:
                known += dice.matches(ladder, self.hands[seat], face)
                unrolled -= tally.count(position.dice, seat)
                seat = tally.next_seat(position.dice, seat)
        tails = self.tails[dice.faces_that_count(ladder, face), unrolled]
        winning = dice.winning_counts(position, end.call)
        right = tails[max(winning.start - known, 0)] - tails[max(winning.stop - known, 0)]
        if_right = showdowns.ending_by(position, end.call, -(end.call == dice.challenge(ladder)))
        was_wrong = end.ending != if_right
        ending = if_right if was_wrong else showdowns.ending_by(position, end.call, 1)
        other = DiceState(position, end.trail, end.opener, end.bids, ending, end.call)
        return right if was_wrong else 1 - right, other

    def outcome(self, end: DiceState, seat: int) -> float:
        if self.single_round:
            return 0.0 if showdowns.loss_of(end.ending, seat) > 0 else 1.0
        stock = showdowns.stock_after(end.position, end.ending)
        if not tally.count(stock, seat):
            return 0.0
        return 1.0 if tally.occupied(stock) == 1 else UNDECIDED

    def standing_keys(self, state: DiceState, seat: int) -> Keys:
        position = _standing(state)
        stock = dice.stock_of(position)
        players = sizes = seating = before_opener = 0
        for distance in range(tally.SLOTS):
            other = (seat + distance) % tally.SLOTS
            held = tally.count(stock, other)
            if other == position.seat:
                before_opener = players
            if held:
                players, sizes, seating = players + 1, sizes + tally.one(held), seating << 3 | held
        own, whole = tally.count(stock, seat), tally.total(stock)
        return (
            (own * 16 + players) * 8 + (whole - own) // (players - 1),
            ((own * 8 + before_opener) * 16 + players) * 64 + whole,
            sizes + own,
            seating * 8 + before_opener,
        )


@step
def _standing(state: DiceState) -> dice.Position:
    """For the start of a round or its end: the opening that follows."""
    return (
        state.position
        if state.ending == _GOING_ON
        else showdowns.after_round(state.position, state.ending)
    )


@step
def _opening(state: DiceState) -> dice.Position:
    return dice.rewound(state.position, state.opener)


def sampled_dice(rules: DiceRules, table: Any, crowd: Crowd, abstraction: Abstraction) -> Any:
    slots = len(slots_of(dice_features, abstraction))
    return SampledDice(
        rules.players,
        dice.move_count(rules.start.ladder) if abstraction.action_set == EVERY else slots,
        rules.start,
        rules.single_round,
        abstraction.view(dice_features.FEATURES),
        new_scratch(compiled=True),
        np.zeros(rules.players + 1, np.int64),
        np.zeros(dice.MAX_MOVES, np.int64),
        np.array([dice.tail_chances(hits / rules.sides) for hits in range(3)]),
        table,
        crowd.for_thread(),
        np.zeros(2, np.int64),
        new_mix(compiled=True),
    )


DEFAULTS = Defaults(
    sampled_dice,
    Settings(patience=600, inheritance=3000.0, least_interest=0.1, stray=0.25, stray_weight=0.1),
    algorithm="dcfr",
    forgetting=0.0,
    usual_work=1_800_000,
    shortened={},
)
