"""The one loop that drives every engine, and decides when a solve is over."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from bluffkit.policies.table import Table
from bluffkit.runtime.errors import check_positive, check_whole
from bluffkit.runtime.jit import working_seconds
from bluffkit.runtime.memory import memory_at_hand, memory_in_use
from bluffkit.solvers.engine import MAX_ITERATIONS, UNMEASURED, Engine, Measurement, Stop

Reason = Literal["target", "time", "iterations", "stalled", "memory", "interrupt"]

_MIDWAY_SHARE = 0.05  # of a time limit, for an attack that only adds a point to the curve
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


class Candidate(NamedTuple):
    """A table that the solve may end with. It is made only if it is wanted."""

    point: Point
    table: Callable[[], Table]

    def unless_beaten_by(self, earlier: "Candidate | None") -> "Candidate":
        if earlier is not None and earlier.point.measurement.beats(self.point.measurement):
            return earlier
        return self


class Ending(NamedTuple):
    reason: Reason
    last: Candidate
    best: Candidate


class Recorder(Protocol):
    """Keeps a solve on disk. The time that it takes is not counted."""

    def observe(self, point: Point, best: Candidate | None) -> None: ...

    def save(self, seconds: float, best: Candidate | None) -> None:
        """The checkpoint, and the table that the solve would end with if it were killed."""


class _Stopwatch:
    def __init__(self, seconds: float) -> None:
        self._start = working_seconds() - seconds

    def read(self) -> float:
        return working_seconds() - self._start

    @contextmanager
    def paused(self) -> Iterator[None]:
        seconds = self.read()
        yield
        self._start = working_seconds() - seconds


def run(
    engine: Engine,
    limits: Limits,
    seconds: float,
    best: Candidate | None,
    recorder: Recorder,
    interrupted: Stop,
    memory: float | None = None,
    measure_every: int | None = None,
) -> Ending:
    """Solve until the first limit, going on from these seconds and this best table so far.

    `memory` is in bytes, for the whole process. At each multiple of `measure_every` iterations,
    the point is measured as the last one is.
    """
    end = seconds + (limits.time or math.inf)
    deadline = seconds + (limits.time or math.inf) * (1 - engine.closing_share)
    last_iteration = engine.iterations + (limits.iterations or MAX_ITERATIONS)
    open_ended = limits.time is None and limits.iterations is None
    room = min(memory_at_hand(), (memory or math.inf) - memory_in_use())
    memory_limit = memory_in_use() + _MEMORY_SHARE * room
    next_memory_check = 0.0
    worth_certifying = limits.target or -math.inf
    least_gap, improved_at = math.inf, engine.iterations
    clock = _Stopwatch(seconds)

    def certified(allowed: float = math.inf) -> Candidate:
        """Making the table and measuring it may each take minutes, so the work is saved first."""
        unmeasured = Point(engine.iterations, clock.read(), UNMEASURED)
        if engine.closing_share:
            with clock.paused():
                recorder.save(unmeasured.seconds, best)
        table = engine.table()
        if engine.closing_share:
            with clock.paused():
                latest = Candidate(unmeasured, lambda: table)
                recorder.save(unmeasured.seconds, latest.unless_beaten_by(best))
        measurement = engine.certify(table, interrupted, min(end - clock.read(), allowed))
        return Candidate(Point(engine.iterations, clock.read(), measurement), lambda: table)

    while True:
        point, latest = Point(engine.iterations, clock.read(), engine.measure()), None
        is_due = (
            engine.iterations % measure_every == 0 if measure_every else engine.wants_certifying()
        )
        if engine.measures_exactly:
            if engine.iterations and not (best and best.point.measurement.beats(point.measurement)):
                best = Candidate(point, engine.snapshot())
        elif engine.iterations and is_due and not interrupted():
            is_last = engine.iterations >= last_iteration or clock.read() >= deadline
            latest = certified(math.inf if is_last else _MIDWAY_SHARE * (end - seconds))
            point, best = latest.point, latest.unless_beaten_by(best)
        with clock.paused():
            recorder.observe(point, best)
        measurement = point.measurement
        if measurement.gap < 0.9 * least_gap:
            least_gap, improved_at = measurement.gap, engine.iterations

        reason: Reason | None = None
        if interrupted():
            reason = "interrupt"
        elif engine.iterations >= last_iteration:
            reason = "iterations"
        elif clock.read() >= deadline:
            reason = "time"
        elif open_ended and engine.is_spent(measurement, improved_at):
            reason = "stalled"
        elif clock.read() >= next_memory_check:
            next_memory_check = clock.read() + _MEMORY_INTERVAL
            reason = "memory" if memory_in_use() > memory_limit else None

        if reason is not None or (engine.iterations and measurement.gap <= worth_certifying):
            latest = latest or certified()
            best, found = latest.unless_beaten_by(best), latest.point.measurement
            if reason != "interrupt" and limits.target and found.gap <= limits.target:
                reason = (reason or "stalled") if found.is_estimate else "target"
            if reason is not None:
                return Ending(reason, latest, best)
            worth_certifying = 0.9 * measurement.gap  # rounding the table cost the margin

        most = last_iteration - engine.iterations
        if measure_every:
            most = min(most, measure_every - engine.iterations % measure_every)
        engine.advance(most, lambda: interrupted() or clock.read() >= deadline)
