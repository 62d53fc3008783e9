"""Threads that share rounds of tasks inside a kernel, where a task may wait for earlier ones.

Meeting in Python after each phase would cost more than a short phase does. A task is claimed only
once it is ready, so any one thread can finish the work, and none leaves a kernel owing anything.
"""

import time
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numba.core import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from bluffkit.runtime.jit import step
from bluffkit.runtime.threads import Workers

Board: TypeAlias = NDArray[np.int64]
OVER, STUCK = -1, -2

_CLAIMED, _FINISHED = 0, 16  # the board's two counts, on separate cache lines
_PATIENCE = 100_000  # looks, which take about 0.2 ms; the awaited thread may have lost its core


def run_relay(work: Callable[[Board], int], workers: Workers, threads: int) -> None:
    """`work` is a kernel that does tasks until `claim` gives it none, and returns that answer."""
    board = np.zeros(_FINISHED + 1, np.int64)

    def run(_: int) -> None:
        while work(board) == STUCK:
            time.sleep(1e-5)

    workers.map(run, range(threads))


@step
def claim(board: Board, waits_for: NDArray[np.int64], rounds: int) -> int:
    """The next task, counted through all rounds; or else OVER or STUCK.

    `waits_for[task]` is how many of its round's first tasks, and all earlier rounds, come before.
    """
    for _ in range(_PATIENCE):
        claimed: int = _read(board, _CLAIMED)
        if claimed == rounds * len(waits_for):
            return OVER
        task = claimed % len(waits_for)
        is_ready = _read(board, _FINISHED) >= claimed - task + waits_for[task]
        if is_ready and _count_from(board, _CLAIMED, claimed):
            return claimed
    return STUCK


@step
def finish(board: Board) -> None:
    _count(board, _FINISHED)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    board = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.gep(board.data, [values[1]])


def _type_read(_: Any, board: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values)
        return builder.load_atomic(address, "acquire", 8, typ=values[1].type)

    return types.int64(board, types.int64), generate


def _type_count(_: Any, board: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values)
        return builder.atomic_rmw("add", address, values[1].type(1), "release")

    return types.int64(board, types.int64), generate


def _type_count_from(_: Any, board: Any, index: Any, old: Any) -> Any:
    """Add one, unless another thread has changed the count first."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address, old = _address(context, builder, signature, values), values[2]
        swap = builder.cmpxchg(address, old, builder.add(old, old.type(1)), "monotonic")
        return builder.extract_value(swap, 1)

    return types.boolean(board, types.int64, types.int64), generate


_read, _count, _count_from = map(intrinsic, (_type_read, _type_count, _type_count_from))
