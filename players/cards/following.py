"""Play from a card: roll one die, and follow the first rule that fits the position and the roll.

A game describes a position in a mix's scratch: its facts, and the move that each of the card's
options comes to there. The rules are rows of numbers, so a new card needs no compiling.
"""

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.levels.blending import add_move
from bluffkit.policies.policy import Mix
from bluffkit.rules import dice
from bluffkit.runtime.portable import portable, shared

DIE = 6
MAX_RULES, MAX_FACTS, MAX_OPTIONS = 64, 24, 20
NO_MOVE = NO_MOMENT = -1
# A rule's fields. LOW and HIGH are plus a fact, and ROLL is plus the size of the table.
MOMENT, OPTION, LOW = range(3)
HIGH = LOW + MAX_FACTS
ROLL = HIGH + MAX_FACTS
FIELDS = ROLL + dice.MAX_TABLE + 1

RuleRows = NDArray[np.int16]  # [rule, field]


def blank_rows() -> RuleRows:
    return np.full((MAX_RULES, FIELDS), NO_MOMENT, np.int16)


@portable
def clear(mix: Mix) -> None:
    for fact in range(MAX_FACTS):
        mix.scratch.features[fact] = 0
    for option in range(MAX_OPTIONS):
        mix.scratch.abstract_actions[option] = NO_MOVE


@shared
def follow(rows: RuleRows, moment: int, size: int, mix: Mix) -> int:
    """Fill in the mix. Returns its length."""
    (facts, moves), count, decided = mix.scratch, 0, 0
    for rule in range(MAX_RULES):
        if rows[rule, MOMENT] == NO_MOMENT or decided == DIE:
            break
        move, roll = moves[int(rows[rule, OPTION])], int(rows[rule, ROLL + size])
        fits = rows[rule, MOMENT] == moment and move != NO_MOVE and roll > decided
        for fact in range(MAX_FACTS if fits else 0):
            fits &= rows[rule, LOW + fact] <= facts[fact] <= rows[rule, HIGH + fact]
        if fits:
            count, decided = add_move(mix, count, move, (roll - decided) / DIE), roll
    for option in range(MAX_OPTIONS):
        if moves[option] != NO_MOVE and decided < DIE:  # the first is the last resort
            count, decided = add_move(mix, count, moves[option], (DIE - decided) / DIE), DIE
    return count
