"""Dice hands as multisets: five six-sided dice make 252 hands rather than 7,776 rolls."""

import functools
import itertools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.rules import dice, tally
from bluffkit.runtime.portable import portable

MAX_HANDS = math.comb(dice.MAX_DICE + dice.MAX_SIDES - 1, dice.MAX_DICE)
# [face, n]: the part of the index that the lowest n dice would make up, if all showed this face
_PASSED = np.array(
    [
        [math.comb(max(face - 1, 0) + n, n) - 1 for n in range(dice.MAX_DICE + 1)]
        for face in range(dice.MAX_SIDES + 1)
    ]
)


class Hands(NamedTuple):
    """Every hand of some number of dice, in the order of `hand_index`."""

    tallies: NDArray[np.int64]  # [hand]
    chances: NDArray[np.float64]  # [hand]
    matches: NDArray[np.int64]  # [face, hand]; row 0 is unused


@portable
def hand_index(hand: int) -> int:
    """The hand's place in a table: by highest die, then by second highest, and so on.

    With the faces sorted upwards, it is the sum of C(face + i - 2, i) over the i-th die.
    """
    index = seen = 0
    for face in range(1, dice.MAX_SIDES + 1):
        held = tally.count(hand, face)
        index += _PASSED[face, seen + held] - _PASSED[face, seen]
        seen += held
    return int(index)


@functools.cache
def all_hands(ladder: dice.Ladder, count: int) -> Hands:
    faces = range(1, ladder.sides + 1)
    rolls = itertools.combinations_with_replacement(faces, count)
    hands = sorted(map(dice.hand_of, rolls), key=hand_index)
    orders = [
        math.factorial(count) // math.prod(math.factorial(tally.count(hand, f)) for f in faces)
        for hand in hands
    ]
    matches = [[dice.matches(ladder, hand, face) for hand in hands] for face in (0, *faces)]
    return Hands(np.array(hands), np.array(orders) / ladder.sides**count, np.array(matches))
