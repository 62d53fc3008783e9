"""Sequence form beside other solvers of general games, and on threads beside itself."""

import contextlib
import functools
import importlib.util
import statistics
from collections.abc import Callable, Iterator
from importlib import metadata
from typing import NamedTuple

import loky
import pyspiel

from bluffkit.evaluation.benchmark import liteefg
from bluffkit.evaluation.benchmark.timing import Race, Timer, race, seconds_each, seconds_for
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.engine import never
from bluffkit.solvers.sequence_form.compile import SequenceForm
from bluffkit.solvers.sequence_form.engine import SequenceFormEngine

_REPEATS = 20  # of our iterations, which are too brief to be timed once
_MEASURING_ROUNDS = 3  # OpenSpiel takes seconds for each
_THREAD_ROUNDS, _THREAD_ITERATIONS = 9, 192


class Peer(NamedTuple):
    name: str
    time_iterations: Callable[[int], float]  # the mean seconds of so many more of CFR+
    time_exploitability: Timer


def peers_for(name: str) -> Iterator[Peer]:
    yield _openspiel(pyspiel.load_game(name))
    if importlib.util.find_spec("LiteEFG") is not None:
        with loky.ProcessPoolExecutor(1) as process:
            yield Peer(
                f"LiteEFG {metadata.version('LiteEFG')}",
                lambda count: process.submit(liteefg.time_iterations, name, count).result(),
                lambda: process.submit(liteefg.time_exploitability, name).result(),
            )


def race_peer(form: SequenceForm, peer: Peer, iterations: int) -> tuple[Race, Race]:
    """For an iteration and for exploitability. In each round, both do the same next iterations."""
    engine = SequenceFormEngine(form, "cfr+")
    engine.warm_up()

    def ours() -> float:
        start, times = engine.save(), []
        for _ in range(_REPEATS):
            engine.restore(start)
            times.append(seconds_for(lambda: _advance(engine, iterations, False)))
        return statistics.mean(times) / iterations

    iterating = race(ours, lambda: peer.time_iterations(iterations))
    return iterating, race(
        lambda: seconds_each(engine.measure_afresh),
        peer.time_exploitability,
        _MEASURING_ROUNDS,
    )


def race_threads(form: SequenceForm, threads: int) -> Race:
    """Seconds an iteration, measuring included, on these threads and on one."""
    algorithm = SequenceFormEngine.default_algorithm
    with contextlib.closing(Workers(threads)) as workers:
        shared, alone = (SequenceFormEngine(form, algorithm, w) for w in (workers, Workers(1)))
        for engine in (shared, alone):
            engine.warm_up()
            _advance(engine, 8, True)  # the first steps are short
        return race(
            lambda: seconds_for(lambda: _advance(shared, _THREAD_ITERATIONS)) / _THREAD_ITERATIONS,
            lambda: seconds_for(lambda: _advance(alone, _THREAD_ITERATIONS)) / _THREAD_ITERATIONS,
            _THREAD_ROUNDS,
        )


def _advance(engine: SequenceFormEngine, iterations: int, measures: bool = True) -> None:
    goal = engine.iterations + iterations
    while engine.iterations < goal:
        engine.advance(goal - engine.iterations, never)
        if measures:
            engine.measure()


def _openspiel(game: pyspiel.Game) -> Peer:
    solver = pyspiel.CFRPlusSolver(game)

    def time_exploitability() -> float:
        policy = solver.tabular_average_policy()
        return seconds_each(lambda: pyspiel.exploitability(game, policy))

    iterate = functools.partial(seconds_for, solver.evaluate_and_update_policy)
    return Peer("OpenSpiel's C++", iterate, time_exploitability)
