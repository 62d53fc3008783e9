"""What a tuner learns from matches: the first player's choices, and what each option was worth.

An option is played out to the end of the round, with the same hands and luck as the others. The
standing that it leads to is worth a chance of winning, by a logistic fit to earlier matches.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from bluffkit.evaluation.arenas import arena_of
from bluffkit.evaluation.score import seat_players
from bluffkit.players.cards.following import MAX_FACTS, MAX_OPTIONS, NO_MOVE
from bluffkit.players.playing import Choice, Seating, State, Watcher, play_match, play_out
from bluffkit.policies.policy import Mix
from bluffkit.rules.base import Rules
from bluffkit.runtime.jit import as_index, kernel, step
from bluffkit.runtime.portable import implements
from bluffkit.runtime.random import mix

# A choice's fields. FACTS is plus a fact, and MOVES plus an option.
MOMENT, SIZE, PLAYED, FACTS = range(4)
MOVES = FACTS + MAX_FACTS
FIELDS = MOVES + MAX_OPTIONS
STANDING = 80  # numbers that describe one
CHOICES, ROUNDS = range(2)
_CHOICES_A_MATCH, _ROUNDS_A_MATCH = 80, 42  # on average, at the very most
_NEWTON_STEPS = 6


class Request(NamedTuple):
    seed: int
    options: NDArray[np.int64]  # [moment] a bit for each that is to be played out
    weights: NDArray[np.float64]  # [number] of a standing


class Record(NamedTuple):
    """A round is listed if the player was still in."""

    choices: NDArray[np.int16]  # [choice, field]
    worth: NDArray[np.float32]  # [choice, option]
    standings: NDArray[np.float32]  # [round, number] as it began
    match_of: NDArray[np.int64]  # [round]
    won: NDArray[np.float64]  # [match]
    counts: NDArray[np.int64]  # of CHOICES, and of ROUNDS


def new_record(games: int) -> Record:
    choices, rounds = games * _CHOICES_A_MATCH, games * _ROUNDS_A_MATCH
    return Record(
        np.zeros((choices, FIELDS), np.int16),
        np.zeros((choices, MAX_OPTIONS), np.float32),
        np.zeros((rounds, STANDING), np.float32),
        np.zeros(rounds, np.int64),
        np.zeros(games),
        np.zeros(2, np.int64),
    )


def trimmed(record: Record) -> Record:
    (choices, worth, standings, match_of, won, counts), (made, rounds) = record, record.counts
    assert max(made - len(choices), rounds - len(standings)) < 0, "there was too little room"
    return Record(choices[:made], worth[:made], standings[:rounds], match_of[:rounds], won, counts)


def fitted_weights(standings: NDArray[np.float32], won: NDArray[np.float32]) -> NDArray[np.float64]:
    """By Newton's method, with a ridge for the standings that are rare."""
    weights = np.zeros(STANDING)
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-standings @ weights.astype(np.float32)))
        curvature = (standings.T * (chances * (1 - chances))) @ standings + np.eye(STANDING)
        slope = standings.T @ (won - chances).astype(np.float32) - weights
        weights += np.linalg.solve(curvature, slope)
    return weights


@step
def _next_round(record: Record) -> int:
    return int(min(record.counts[ROUNDS], len(record.match_of) - 1))


@step
def _blank_standing(record: Record) -> NDArray[np.float32]:
    """The next round's row, which is scratch until that round is counted."""
    row: NDArray[np.float32] = record.standings[_next_round(record)]
    for number in range(STANDING):
        row[number] = 0
    return row


@step
def _chance_of_winning(record: Record, request: Request) -> float:
    """From the standing that was last described."""
    odds, standing = 0.0, record.standings[_next_round(record)]
    for number in range(STANDING):
        odds += standing[number] * request.weights[number]
    return 1 / (1 + math.exp(-odds))


@step
def _note_choice(record: Record, moment: int, size: int, played: int, mix: Mix) -> int:
    """From a card's description of it. Returns its index."""
    index = min(record.counts[CHOICES], len(record.choices) - 1)
    row = record.choices[index]
    row[MOMENT], row[SIZE], row[PLAYED] = moment, size, played
    for fact in range(MAX_FACTS):
        row[FACTS + fact] = mix.scratch.features[fact]
    for option in range(MAX_OPTIONS):
        row[MOVES + option] = mix.scratch.abstract_actions[option]
    record.counts[CHOICES] += 1
    return int(index)


@step
def _options_to_try(record: Record, index: int, request: Request) -> int:
    """A bit for the first of those that come to each move, unless there is only one move."""
    row, found = record.choices[index], 0
    for option in range(MAX_OPTIONS):
        is_new = row[MOVES + option] != NO_MOVE and request.options[row[MOMENT]] >> option & 1 > 0
        for earlier in range(option):
            is_new &= not (found >> earlier & 1 and row[MOVES + earlier] == row[MOVES + option])
        found |= is_new << option
    return found if found & found - 1 else 0


@step
def _note_worth(record: Record, index: int, move: int, worth: float) -> None:
    for option in range(MAX_OPTIONS):
        if record.choices[index, MOVES + option] == move:
            record.worth[index, option] = worth


class Judge(Protocol):
    """What the tuner needs to know of one game. A named tuple."""

    def describe_choice(self, seating: Any, state: State) -> tuple[int, int]:
        """Fill the seating's mix with a card's facts and options. Returns the moment and size."""

    def is_left(self, state: State, seat: int) -> bool:
        """Whether the seat is in the match, at the start of a round or after its end."""

    def describe_standing(self, state: State, seat: int, row: NDArray[np.float32]) -> None:
        """At the start of a round, or after its end."""


@implements(Watcher)
class _Trier(NamedTuple):
    judge: Judge
    request: Request
    record: Record
    match: int
    own: int  # the first player's seat

    def see_opening(self, seating: Any, state: State) -> None:
        self.judge.describe_standing(state, self.own, _blank_standing(self.record))
        self.record.match_of[_next_round(self.record)] = self.match
        self.record.counts[ROUNDS] += 1

    def see_choice(self, seating: Any, state: State, choice: Choice) -> None:
        judge, request, record, _, own = self
        if seating.turn(state) != own:
            return
        moment, size = judge.describe_choice(seating, state)
        index = _note_choice(record, moment, size, choice.move, seating.mix)
        options, stream = _options_to_try(record, index, request), mix(request.seed, -1 - index)
        for option in range(MAX_OPTIONS):
            if options >> option & 1:
                move = as_index(record.choices[index, MOVES + option])
                end = play_out(seating, state, move, stream)
                if seating.is_over(end) or not judge.is_left(end, own):
                    worth = 1.0 if seating.has_won(end, own) else 0.0
                else:
                    judge.describe_standing(end, own, _blank_standing(record))
                    worth = _chance_of_winning(record, request)
                _note_worth(record, index, move, worth)

    def see_end(self, seating: Any, end: State) -> bool:
        return not self.judge.is_left(end, self.own)


def play(
    judge: Judge, rules: Rules, policies: Sequence[Any], request: Request, record: Record
) -> None:
    """Among players who do not adapt."""
    arena = arena_of(rules)
    _play(judge, arena.new_seating(rules, arena.lineup_of(policies)), request, record)


@kernel
def _play(judge: Judge, seating: Seating, request: Request, record: Record) -> None:
    seats = len(seating.seated)
    for match in range(len(record.won)):
        deal, own = mix(mix(0, request.seed), match), -match % seats
        seat_players(seating.seated, deal, match % seats, False)
        end = play_match(seating, _Trier(judge, request, record, match, own), deal, as_index(0))
        record.won[match] = seating.has_won(end, own)
