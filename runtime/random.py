"""Random numbers for kernels, by SplitMix64 (Steele, Lea and Flood 2014).

Every unit of work derives its own stream from the seed, so no result depends on the threads.
"""

import numpy as np
from numpy.typing import NDArray

from bluffkit.runtime.jit import step

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIRST, _SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@step
def mix(key: int, number: int) -> int:
    """A new key, unrelated to those of other keys and numbers."""
    bits = np.uint64(key) + (np.uint64(number) + np.uint64(1)) * _GOLDEN
    bits = (bits ^ bits >> np.uint64(30)) * _FIRST
    bits = (bits ^ bits >> np.uint64(27)) * _SECOND
    return int(np.int64(bits ^ bits >> np.uint64(31)))


@step
def draw(key: int, number: int) -> float:
    """The number-th draw of the key's stream, evenly from 0 up to 1."""
    return (mix(key, number) & (1 << 53) - 1) * 2.0**-53


@step
def pick(chances: NDArray[np.floating], count: int, drawn: float) -> int:
    """The index, among the first `count` chances, on which the draw falls."""
    for index in range(count - 1):
        drawn -= chances[index]
        if drawn < 0:
            return index
    return count - 1
