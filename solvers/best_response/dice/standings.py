"""The standings between rounds, as the attacker sees them."""

import numpy as np
from numpy.typing import NDArray

from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position, showdowns
from bluffkit.runtime.jit import kernel, step
from bluffkit.runtime.portable import portable

UNDECIDED = -1.0
PRESENT = -1  # in place of an ending, for the standing that the round starts from
_SEAT_INPUTS = dice.MAX_DICE + 1
_TABLE_INPUTS = 2 * tally.SLOTS + _SEAT_INPUTS + 5


def input_count(seats: int) -> int:
    return _TABLE_INPUTS + seats * _SEAT_INPUTS


@portable
def row_of(opening: Position, attacker: int) -> tuple[int, ...]:
    """A standing as a row of an array."""
    (palificos, calzas, _, _, lives, _), is_palifico = opening.ledger, opening.ladder.is_palifico
    return opening.dice, opening.seat, attacker, is_palifico, palificos, calzas, lives


@portable
def opening_in(row: NDArray[np.int64], start: Position) -> Position:
    ledger = dice.Ledger(row[4], row[5], start.ledger.full, start.ledger.wild, row[6], row[1])
    return dice.opening_with(start.ladder, ledger, row[0], row[1], row[3])


@portable
def result_after(opening: Position, ending: int, attacker: int, single_round: bool) -> float:
    """1 if the attacker has then won, 0 if it has lost, and otherwise UNDECIDED."""
    after = showdowns.after_round(opening, ending)
    if single_round:
        return 0.0 if showdowns.loss_of(ending, attacker) > 0 else 1.0
    if not tally.count(after.dice, attacker):
        return 0.0
    return 1.0 if dice.is_won(after) else UNDECIDED


@kernel
def describe_endings(
    opening_of: NDArray[np.int64],
    start: Position,
    single_round: bool,
    inputs: NDArray[np.float32],
    results: NDArray[np.float64],
) -> None:
    """For rows as from `row_of`, fill zeroed [row, ending or PRESENT, input]."""
    for row in range(len(opening_of)):
        opening, attacker = opening_in(opening_of[row], start), opening_of[row, 2]
        _describe(opening, attacker, inputs[row, PRESENT])
        results[row, PRESENT] = UNDECIDED
        for ending in range(showdowns.ending_count(start.ladder)):
            if showdowns.can_end_so(opening, ending):
                results[row, ending] = result_after(opening, ending, attacker, single_round)
                if results[row, ending] == UNDECIDED:
                    _describe(showdowns.after_round(opening, ending), attacker, inputs[row, ending])


@step
def _describe(opening: Position, attacker: int, inputs: NDArray[np.float32]) -> None:
    players, seat = tally.occupied(opening.dice), attacker
    stock = dice.stock_of(opening)
    share, squares = tally.count(stock, attacker) / tally.total(stock), 0.0
    for place in range(players):
        held, own = tally.count(stock, seat), inputs[_TABLE_INPUTS + place * _SEAT_INPUTS :]
        own[held], own[0], squares = 1, seat == opening.seat, squares + held * held
        if seat == opening.seat:
            inputs[tally.SLOTS + players - 1 - place] = 1
        if place == players - 1:
            inputs[2 * tally.SLOTS + held] = 1
        seat = tally.next_seat(opening.dice, seat)
    inputs[players - 1], inputs[_TABLE_INPUTS - 5] = 1, opening.ladder.is_palifico
    inputs[_TABLE_INPUTS - 4], inputs[_TABLE_INPUTS - 3] = 4 * share, np.log(share * players)
    inputs[_TABLE_INPUTS - 2] = np.log(tally.count(stock, attacker) ** 2 / squares * players)
    inputs[_TABLE_INPUTS - 1] = tally.total(stock) / 20
