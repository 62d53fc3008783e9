"""The shark at a seat: in a compiled match, and as an OpenSpiel Bot."""

import functools
import itertools
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyspiel
from numpy.typing import NDArray

from bluffkit.players.people.learning import (
    Evidence,
    begin,
    habits_of,
    new_learner,
    no_evidence,
    usual_traits,
)
from bluffkit.players.playing import Choice, State, Watcher
from bluffkit.players.sampling import SamplingBot
from bluffkit.players.shark.reply import Shark, choose_move, see_move
from bluffkit.policies.solved import table_for
from bluffkit.rules import dice
from bluffkit.rules.base import Rules
from bluffkit.rules.referee import match_at
from bluffkit.runtime.cells import get
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.jit import as_index
from bluffkit.runtime.portable import implements

SHARK = "shark"
EVERY_SEAT = -1


def new_shark(rules: Rules) -> Shark:
    family, part = rules.spec.people, rules.spec.shark
    own = [part.own_traits(rules).get(name, 0.0) for name in family.traits]
    traits = np.vstack([usual_traits(rules), own])
    secrets, people = np.zeros((2, part.EFFORT.worlds, rules.players), np.int64)
    return Shark(
        new_learner(table_for(rules), family.new_people(traits)),
        part.new_outlook(rules),
        part.EFFORT,
        secrets,
        people,
        np.zeros(rules.players, np.int64),
        np.zeros(dice.MAX_MOVES, np.int64),
        np.zeros(dice.MAX_MOVES),
    )


def show_match(shark: Shark, match: Any, seen: int = 0) -> int:
    """Its moves after the first so many. Returns how many there are in all."""
    moves = match.rules.spec.shark.moves_in(match)
    for move, secrets, unseen in itertools.islice(moves, seen, None):
        see_move(shark, move, np.array(secrets), unseen)
        seen += 1
    return seen


def having_watched(match: Any) -> Shark:
    rules = match.rules
    shark = new_shark(rules)
    begin(shark.learner, match.first_opening, no_evidence(rules), EVERY_SEAT)
    show_match(shark, match)
    return shark


def habits_in(match: Any) -> list[list[str]]:
    """[seat] what the shark would have learned from watching, in words."""
    learner, rules = having_watched(match).learner, match.rules
    return [habits_of(rules.spec.people, learner, seat) for seat in range(rules.players)]


def check_kind(match: Any, rules: Rules) -> None:
    if match.rules.spec is not rules.spec:
        raise InputError(f"that is a match of {match.rules.nickname}, not of {rules.nickname}")


@functools.lru_cache(16)
def evidence_in(match: Any, rules: Rules) -> Evidence:
    """Seat by seat, for a table that may be of another size and have other house rules."""
    check_kind(match, rules)
    evidence, shared = no_evidence(rules), min(rules.players, match.rules.players)
    for part, learned in zip(evidence, having_watched(match).learner.evidence, strict=True):
        part[:shared] = learned[:shared]
    return evidence


@implements(Watcher)
class SharkSeats(NamedTuple):
    """It passes everything on to another watcher, and makes the moves of some players."""

    watcher: Any
    shark: Shark
    players: int  # a bit for each that it plays as
    start: Evidence
    secrets: NDArray[np.int64]  # [seat]
    seats: NDArray[np.int64]  # [1] a bit for each of its own that is still in

    def see_deal(self, seating: Any) -> None:
        self.watcher.see_deal(seating)
        own = 0
        for seat in range(len(self.secrets)):
            own |= (self.players >> seating.seated[seat] & 1) << seat
        learner, self.seats[0] = self.shark.learner, own
        followed = EVERY_SEAT if own & own - 1 else ~own
        begin(learner, learner.as_person.game.opening(), self.start, followed)

    def see_opening(self, seating: Any, state: State) -> None:
        self.watcher.see_opening(seating, state)
        for seat in range(len(self.secrets) if self.seats[0] else 0):
            opening = get(self.shark.learner.now, 0)[0]
            if not self.shark.outlook.chance_of_match(opening, seat, self.secrets):
                self.seats[0] &= ~(1 << seat)

    def choice_at(self, seating: Any, state: State, drawn: float) -> Choice:
        seat = seating.turn(state)
        if seat < 0 or not self.seats[0] >> seat & 1:
            choice: Choice = self.watcher.choice_at(seating, state, drawn)
            return choice
        move = choose_move(self.shark, seating.secret_of(state, seat), int(drawn * 2.0**53))
        return Choice(move, 1, False, False)

    def see_choice(self, seating: Any, state: State, choice: Choice) -> None:
        self.watcher.see_choice(seating, state, choice)
        if self.seats[0]:
            for seat in range(len(self.secrets)):
                self.secrets[seat] = seating.secret_of(state, seat)
            see_move(self.shark, choice.move, self.secrets, as_index(0))

    def see_end(self, seating: Any, end: State) -> bool:
        return bool(self.watcher.see_end(seating, end))


@dataclass(frozen=True, eq=False)
class SharkPlayer:
    rules: Rules
    start: Evidence  # by seat
    stand_in: Any  # a policy for its seat in a lineup, which is never asked

    def seated_with(self, watcher: Any, players: int) -> Any:
        secrets, seats = np.zeros(self.rules.players, np.int64), np.zeros(1, np.int64)
        return SharkSeats(watcher, new_shark(self.rules), players, self.start, secrets, seats)


class SharkBot(SamplingBot):
    def __init__(self, player: SharkPlayer, seed: int) -> None:
        super().__init__(seed)
        self._player, self._shark = player, new_shark(player.rules)
        self._first_match = player.rules.first_match()
        self.restart()

    def restart(self) -> None:
        self._history, self._seen, self._seat = list[int](), 0, 0

    def _chances(self, state: pyspiel.State) -> dict[int, float]:
        match, history = match_at(state, self._first_match), state.history()
        learner, part = self._shark.learner, match.rules.spec.shark
        if (
            not self._seen
            or history[: len(self._history)] != self._history
            or match.turn != self._seat
        ):
            begin(learner, learner.as_person.game.opening(), self._player.start, ~(1 << match.turn))
            self._seen = 0
        self._history, self._seat = history, match.turn
        self._seen = show_match(self._shark, match, self._seen)
        secret = part.secrets_in(match)[match.turn]
        return {
            part.action_of(
                match, choose_move(self._shark, secret, self._draws.getrandbits(53))
            ): 1.0
        }
