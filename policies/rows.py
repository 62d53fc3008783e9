"""What every table's rows have in common."""

import numpy as np
from numpy.typing import NDArray

from bluffkit.runtime.portable import Buffer, portable

FULL_WEIGHT = 65535


@portable
def find_row(keys: NDArray[np.integer], start: int, end: int, key: int) -> range:
    """The entries with this key, among those from `start` to `end`, which are sorted."""
    stop = end
    while start < stop:
        middle = (start + stop) // 2
        if keys[middle] < key:
            start = middle + 1
        else:
            stop = middle
    while stop < end and keys[stop] == key:
        stop += 1
    return range(start, stop)


@portable
def normalised(chances: Buffer, count: int) -> int:
    """Scale the first `count` weights to a sum of 1, and pass the count on."""
    whole = 0.0
    for index in range(count):
        whole += chances[index]
    for index in range(count):
        chances[index] /= whole
    return count


def starts_of(owners: NDArray[np.integer], count: int) -> NDArray[np.int32]:
    """[count + 1] where each one's items begin, once they are sorted by owner."""
    return np.bincount(owners + 1, minlength=count + 1).cumsum(dtype=np.int32)
