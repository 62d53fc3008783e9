"""What one more rule would gain in each situation, and the sums of that by the facts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.cards.following import DIE, NO_MOVE
from bluffkit.runtime.jit import kernel
from tuning.cards.situations import Floats, Situations

Bytes = NDArray[np.int8]
RuleIndices = NDArray[np.int64]


class Decisions(NamedTuple):
    taken: Bytes  # [situation, face of the die] an option
    places: Bytes  # likewise, of the rule that says so


@kernel
def decide(same: Bytes, rolls: Bytes, options: RuleIndices, decisions: Decisions) -> None:
    """For rules with these options, and [rule, situation] rolls, which are 0 where unfit."""
    for row in range(len(same)):
        face = 0
        for place in range(len(options)):
            while face < rolls[place, row]:
                decisions.taken[row, face] = same[row, options[place]]
                decisions.places[row, face], face = place, face + 1
        last_resort = 0
        while face < DIE and same[row, last_resort] == NO_MOVE:
            last_resort += 1
        for rest in range(face, DIE):
            decisions.taken[row, rest], decisions.places[row, rest] = last_resort, len(options)


@kernel
def total_worth(situations: Situations, decisions: Decisions) -> float:
    total = 0.0
    for row in range(len(situations.same)):
        taken = decisions.taken[row]
        for option in taken:
            total += situations.gain[row, option] / DIE
            for other in taken:
                total -= situations.stiffness[row] * (other == option) / DIE**2
    return total


@kernel
def fill_gains(
    situations: Situations,
    decisions: Decisions,
    place: int,
    option: int,
    gains: Floats,
    rows: RuleIndices,
) -> int:
    """[situation, roll - 1] from a rule with no conditions. Lists the rows that it changes."""
    count = 0
    for row in range(len(gains)):
        new, taken, places = (
            situations.same[row, option],
            decisions.taken[row],
            decisions.places[row],
        )
        if new == NO_MOVE or places[DIE - 1] < place:
            continue
        faces, total, is_changed = 0, 0.0, False  # four bits an option count its faces
        for face in range(DIE):
            faces += 1 << 4 * taken[face]
        for face in range(DIE):
            old = taken[face]
            if places[face] >= place and old != new:
                squares = 2 * ((faces >> 4 * new & 15) - (faces >> 4 * old & 15) + 1)
                total += (situations.gain[row, new] - situations.gain[row, old]) / DIE
                total -= situations.stiffness[row] * squares / DIE**2
                faces, is_changed = faces + (1 << 4 * new) - (1 << 4 * old), True
            gains[row, face] = total
        rows[count], count = row, count + is_changed
    return count


@kernel
def sum_by_fact(
    ranks: Bytes, column: Bytes, gains: Floats, rows: RuleIndices, sums: Floats
) -> None:
    """Add to [fact, rank of its value, column, roll - 1]."""
    for row in rows:
        for fact in range(ranks.shape[1]):
            own = sums[fact, ranks[row, fact], column[row]]
            for face in range(DIE):
                own[face] += gains[row, face]


@kernel
def sum_by_pair(ranks: Bytes, gains: Floats, rows: RuleIndices, sums: Floats) -> None:
    """Add the gains on any roll to [fact, earlier fact, rank, its rank]."""
    for row in rows:
        gain = gains[row, DIE - 1]
        for fact in range(ranks.shape[1]):
            rank = ranks[row, fact]
            for other in range(fact):
                sums[fact, other, rank, ranks[row, other]] += gain
