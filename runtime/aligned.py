"""Rows of float32 that kernels can load as lanes. Making them needs no numba."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

LANES = 16
LaneRows: TypeAlias = NDArray[np.float32]  # [row, column], a multiple of LANES wide


def padded(width: int) -> int:
    return -(-width // LANES) * LANES


def zero_rows(*shape: int) -> LaneRows:
    """Zeros that start on a cache line, so that no load straddles two."""
    size = int(np.prod(shape))
    spare = np.zeros(size + LANES, np.float32)
    start = -spare.ctypes.data // spare.itemsize % LANES
    return spare[start : start + size].reshape(shape)
