"""A random move of Skull, for kernels that explore."""

from bluffkit.rules import skull
from bluffkit.runtime.jit import step
from bluffkit.runtime.random import draw


@step
def low_action(legal: int, stream: int) -> int:
    """One of these bits. It favours laying and low bids, as people do."""
    chosen = 0
    for action in range(skull.MAX_ACTIONS):
        if legal >> action & 1:
            chosen = action
            if draw(stream, action) < 0.4:
                break
    return chosen
