"""Arrays that kernels can load as lanes. Making them needs no numba."""

import math
import mmap
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

LANES, DOUBLE_LANES = 16, 8  # float32 and float64 in a cache line
LaneRows: TypeAlias = NDArray[np.float32]  # [row, column], a multiple of LANES wide
Vector: TypeAlias = NDArray[np.float64]
_LARGE = 2**24  # bytes, from which huge pages waste little


def padded(width: int) -> int:
    return -(-width // LANES) * LANES


def zero_rows(*shape: int) -> LaneRows:
    size = math.prod(shape)
    return _on_a_line(np.zeros(size + LANES, np.float32), size).reshape(shape)


def spare_rows(rows: int, width: int) -> LaneRows:
    """Zeros that take memory only once they are written. NumPy's may be cleared, used pages."""
    pages = mmap.mmap(-1, 4 * rows * width, access=mmap.ACCESS_COPY)
    if len(pages) > _LARGE:
        with suppress(AttributeError, OSError):  # only Linux has them
            pages.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(pages, np.float32).reshape(rows, width)


def aligned(size: int) -> Vector:
    """It is not cleared."""
    return _on_a_line(np.empty(size + DOUBLE_LANES), size)


def _on_a_line(spare: NDArray[Any], size: int) -> NDArray[Any]:
    """A part that starts on a cache line, so that no load straddles two."""
    start = -spare.ctypes.data // spare.itemsize % (len(spare) - size)
    return spare[start : start + size]
