"""What a tuner learns from matches: the first player's choices, and what each option was worth.

An option is played out to the end of the round, with the same hands and luck as the others. The
standing that it leads to is worth a chance of winning, by a logistic fit to earlier matches.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.cards.following import MAX_FACTS, MAX_OPTIONS, NO_MOVE
from bluffkit.policies.policy import Mix
from bluffkit.runtime.jit import step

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
def blank_standing(record: Record) -> int:
    """Clear the next round's row, which is scratch until that round is counted, and say which."""
    for number in range(STANDING):
        record.standings[_next_round(record), number] = 0
    return _next_round(record)


@step
def count_round(record: Record, match: int) -> None:
    record.match_of[_next_round(record)] = match
    record.counts[ROUNDS] += 1


@step
def chance_of_winning(record: Record, request: Request) -> float:
    """From the standing that was last described."""
    odds, standing = 0.0, record.standings[_next_round(record)]
    for number in range(STANDING):
        odds += standing[number] * request.weights[number]
    return 1 / (1 + math.exp(-odds))


@step
def note_choice(record: Record, moment: int, size: int, played: int, mix: Mix) -> int:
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
def options_to_try(record: Record, index: int, request: Request) -> int:
    """A bit for the first of those that come to each move, unless there is only one move."""
    row, found = record.choices[index], 0
    for option in range(MAX_OPTIONS):
        is_new = row[MOVES + option] != NO_MOVE and request.options[row[MOMENT]] >> option & 1 > 0
        for earlier in range(option):
            is_new &= not (found >> earlier & 1 and row[MOVES + earlier] == row[MOVES + option])
        found |= is_new << option
    return found if found & found - 1 else 0


@step
def note_worth(record: Record, index: int, move: int, worth: float) -> None:
    for option in range(MAX_OPTIONS):
        if record.choices[index, MOVES + option] == move:
            record.worth[index, option] = worth
