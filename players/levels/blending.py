"""Blend two mixes in one buffer: a heuristic at its front, and the table's set aside behind it."""

from bluffkit.policies.policy import Mix
from bluffkit.policies.rows import normalised
from bluffkit.rules import dice
from bluffkit.runtime.portable import portable

ASIDE = dice.MAX_MOVES // 2  # neither mix is ever this long


@portable
def set_aside(mix: Mix, count: int) -> None:
    for index in range(count):
        mix.moves[ASIDE + index], mix.chances[ASIDE + index] = mix.moves[index], mix.chances[index]


@portable
def add_move(mix: Mix, count: int, move: int, chance: float) -> int:
    """Returns the mix's new length. No move is listed twice, and none with no chance."""
    for index in range(count):
        if mix.moves[index] == move:
            mix.chances[index] += chance
            return count
    mix.moves[count], mix.chances[count] = move, chance
    return count + (chance > 0)


@portable
def blended(mix: Mix, heuristics: int, aside: int, share: float) -> int:
    """The heuristic's weights may have any sum. Returns the length of the blend."""
    count = normalised(mix.chances, heuristics)
    for index in range(heuristics):
        mix.chances[index] *= share
    for index in range(ASIDE, ASIDE + aside):
        count = add_move(mix, count, mix.moves[index], (1 - share) * mix.chances[index])
    return normalised(mix.chances, count)
