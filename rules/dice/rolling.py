"""Rolling dice inside kernels."""

from bluffkit.rules import dice, tally
from bluffkit.runtime.jit import step
from bluffkit.runtime.random import draw


@step
def roll_hand(position: dice.Position, seat: int, key: int) -> int:
    """A seat's n-th die depends on the key alone, however many dice the others have."""
    hand = 0
    for die in range(tally.count(position.dice, seat)):
        hand += tally.one(1 + int(draw(key, seat * dice.MAX_DICE + die) * position.ladder.sides))
    return hand
