"""Threads that share rounds of tasks inside a kernel, phase by phase.

Meeting in Python after each phase would cost more than a short phase does. A task is claimed only
once it is ready, so any one thread can finish the work, and none leaves a kernel owing anything.
"""

import time
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numba.core import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from bluffkit.runtime.jit import step
from bluffkit.runtime.threads import Workers

Phases: TypeAlias = NDArray[np.int64]  # [task, 2] the first task of its phase, and how many it has
OVER, STUCK = -1, -2

_FINISHED, _CLAIMS = 0, 16  # on the board: a count of all tasks, and a cache line on, one for each
_PATIENCE = 1_000_000  # looks, or about 0.3 ms; by then the awaited thread may have no core
_TRIAL, _REST, _LEAST_CORES = 0.1, 1.0, 1.3  # seconds, seconds, and cores kept busy in a trial


class Runner(NamedTuple):
    board: NDArray[np.int64]
    phases: Phases
    rounds: int
    thread: int
    threads: int


def phases_of(sizes: list[int]) -> Phases:
    return np.repeat(np.stack([np.cumsum(sizes) - sizes, sizes], 1), sizes, 0).astype(np.int64)


class Relay:
    """On a busy machine threads mostly wait for each other, so it then works alone for a while."""

    def __init__(self, workers: Workers, threads: int) -> None:
        self._workers, self._threads = workers, min(threads, workers.count)
        self._wall = self._used = self._alone_until = 0.0  # seconds

    def run(self, work: Callable[[Runner], int], phases: Phases, rounds: int) -> None:
        """`work` is a kernel that does tasks until `claim` has none, and returns that answer."""
        board, wall = np.zeros(_CLAIMS + len(phases), np.int64), time.monotonic()
        if self._threads == 1 or wall < self._alone_until:
            work(Runner(board, phases, rounds, 0, 1))
            return

        def take_part(thread: int) -> None:
            while work(Runner(board, phases, rounds, thread, self._threads)) == STUCK:
                time.sleep(1e-5)

        used = time.process_time()
        self._workers.map(take_part, range(self._threads))
        self._used += time.process_time() - used
        self._wall += time.monotonic() - wall
        if self._wall > _TRIAL:
            if self._used < _LEAST_CORES * self._wall:
                self._alone_until = time.monotonic() + _REST
            self._wall = self._used = 0.0


@step
def claim(runner: Runner) -> tuple[int, int]:
    """A round and a task; or else OVER or STUCK as the task.

    Each thread starts a phase at its own place, and works toward a neighbour's. So it gets much
    the same tasks in every round, and finds their data in its own cache.
    """
    board, phases, rounds, thread, threads = runner
    searched = -1
    for _ in range(_PATIENCE):
        finished = _read(board, _FINISHED)
        if finished == searched:
            continue
        searched, (round_, task) = finished, divmod(finished, len(phases))
        if round_ == rounds:
            return round_, OVER
        first, size, is_odd = phases[task, 0], phases[task, 1], thread % 2
        home = (thread + is_odd) * size // threads - is_odd
        for distance in range(size):
            task = first + (home - distance if is_odd else home + distance) % size
            is_free = _read(board, _CLAIMS + task) == round_
            if is_free and _count_from(board, _CLAIMS + task, round_):
                return round_, task
    return 0, STUCK


@step
def finish(runner: Runner) -> None:
    _count(runner.board, _FINISHED)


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
