"""Timings that take turns, so that a busy spell on the machine falls on both sides of a ratio."""

import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

Timer = Callable[[], float]  # does some work, and gives its seconds
ROUNDS = 5


class Spread(NamedTuple):
    median: float
    least: float
    most: float

    @classmethod
    def of(cls, samples: Iterable[float]) -> Self:
        ordered = sorted(samples)
        return cls(statistics.median(ordered), ordered[0], ordered[-1])


class Race(NamedTuple):
    ours: float  # median seconds
    theirs: float
    times_faster: Spread  # round by round

    @classmethod
    def of(cls, ours: Sequence[float], theirs: Sequence[float]) -> Self:
        ratios = Spread.of(other / own for own, other in zip(ours, theirs, strict=True))
        return cls(statistics.median(ours), statistics.median(theirs), ratios)


def race(ours: Timer, theirs: Timer, rounds: int = ROUNDS) -> Race:
    return Race.of(*zip(*((ours(), theirs()) for _ in range(rounds)), strict=True))


def seconds_for(work: Callable[[], object], calls: int = 1) -> float:
    """The mean of so many calls."""
    start = time.perf_counter()
    for _ in range(calls):
        work()
    return (time.perf_counter() - start) / calls


def seconds_each(work: Callable[[], object], span: float = 0.4) -> float:
    """The mean of as many calls as fill the span."""
    start, calls = time.perf_counter(), 0
    while not calls or time.perf_counter() - start < span:
        work()
        calls += 1
    return (time.perf_counter() - start) / calls
