"""The one loop that drives every engine, and decides when a solve is over."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bluffkit.policies.table import Table
from bluffkit.runtime.errors import check_positive, check_whole
from bluffkit.runtime.memory import memory_at_hand, memory_in_use
from bluffkit.solvers.engine import MAX_ITERATIONS, Engine, Measurement, Stop

Reason = Literal["target", "time", "iterations", "stalled", "memory", "interrupt"]

_MEMORY_SHARE = 0.6  # the rest is for one more growth, the table and the checkpoint
_MEMORY_INTERVAL = 0.1  # seconds


@dataclass(frozen=True)
class Limits:
    target: float | None = None
    time: float | None = None
    iterations: int | None = None

    def __post_init__(self) -> None:
        for name in ("target", "time"):
            if getattr(self, name) is not None:
                check_positive(name, getattr(self, name))
                object.__setattr__(self, name, float(getattr(self, name)))  # not NumPy's, for JSON
        if self.iterations is not None:
            check_whole("iterations", self.iterations, 1, MAX_ITERATIONS)
            object.__setattr__(self, "iterations", int(self.iterations))


class Point(NamedTuple):
    iterations: int
    seconds: float
    measurement: Measurement


class Ending(NamedTuple):
    reason: Reason
    table: Table
    point: Point


class _Stopwatch:
    def __init__(self, seconds: float) -> None:
        self._start = time.perf_counter() - seconds

    def read(self) -> float:
        return time.perf_counter() - self._start

    @contextmanager
    def paused(self) -> Iterator[None]:
        seconds = self.read()
        yield
        self._start = time.perf_counter() - seconds


def run(
    engine: Engine,
    limits: Limits,
    seconds: float,
    observe: Callable[[Point], None],
    interrupted: Stop,
    memory: float | None = None,
    measure_every: int | None = None,
) -> Ending:
    """Solve until the first limit. Time and iterations count from `seconds` and the engine's own.

    The time that `observe` takes is not counted. `memory` is in bytes, for the whole process.
    At each multiple of `measure_every` iterations, the point is measured as the last one is.
    """
    deadline = seconds + (limits.time or math.inf) * (1 - engine.closing_share)
    last_iteration = engine.iterations + (limits.iterations or MAX_ITERATIONS)
    open_ended = limits.time is None and limits.iterations is None
    room = min(memory_at_hand(), (memory or math.inf) - memory_in_use())
    memory_limit = memory_in_use() + _MEMORY_SHARE * room
    next_memory_check = 0.0
    worth_certifying = limits.target or -math.inf
    best_gap, best_at = math.inf, engine.iterations
    clock = _Stopwatch(seconds)

    while True:
        measurement = engine.measure()
        is_due = measure_every and engine.iterations and engine.iterations % measure_every == 0
        if is_due and not engine.measures_exactly and not interrupted():
            measurement = engine.certify(engine.table(), interrupted)
        if engine.iterations:
            point = Point(engine.iterations, clock.read(), measurement)
            with clock.paused():
                observe(point)
        if measurement.gap < 0.9 * best_gap:
            best_gap, best_at = measurement.gap, engine.iterations

        reason: Reason | None = None
        if interrupted():
            reason = "interrupt"
        elif engine.iterations >= last_iteration:
            reason = "iterations"
        elif clock.read() >= deadline:
            reason = "time"
        elif open_ended and engine.is_spent(measurement, best_at):
            reason = "stalled"
        elif clock.read() >= next_memory_check:
            next_memory_check = clock.read() + _MEMORY_INTERVAL
            reason = "memory" if memory_in_use() > memory_limit else None

        if reason is not None or (engine.iterations and measurement.gap <= worth_certifying):
            table = engine.table()
            certified = engine.certify(table, interrupted)
            if reason != "interrupt" and limits.target and certified.gap <= limits.target:
                reason = (reason or "stalled") if certified.is_estimate else "target"
            if reason is not None:
                table.exploitability, table.value = certified.exploitability, certified.value
                return Ending(reason, table, Point(engine.iterations, clock.read(), certified))
            worth_certifying = 0.9 * measurement.gap  # rounding the table cost the margin

        most = last_iteration - engine.iterations
        if measure_every:
            most = min(most, measure_every - engine.iterations % measure_every)
        engine.advance(most, lambda: interrupted() or clock.read() >= deadline)
