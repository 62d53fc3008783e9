"""Sequence form beside other solvers of general games, and on threads beside itself."""

import contextlib
import importlib.util
import io
import statistics
from collections.abc import Callable, Iterator
from importlib import metadata
from typing import NamedTuple

import pyspiel

from bluffkit.benchmark.timing import Race, race, seconds_each, seconds_for
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.engine import never
from bluffkit.solvers.sequence_form.compile import SequenceForm
from bluffkit.solvers.sequence_form.engine import SequenceFormEngine

_REPEATS = 20  # of our iterations, which are too brief to be timed once
_MEASURING_ROUNDS = 3  # OpenSpiel takes seconds for each
_THREAD_ROUNDS, _THREAD_ITERATIONS = 9, 192


class Peer(NamedTuple):
    name: str
    iterate: Callable[[], object]  # once, by CFR+
    measurer: Callable[[], Callable[[], object]]  # makes ready a call that finds exploitability


def peers_for(game: pyspiel.Game) -> Iterator[Peer]:
    yield _openspiel(game)
    if importlib.util.find_spec("LiteEFG") is not None:
        yield _liteefg(game)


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

    iterating = race(ours, lambda: seconds_for(peer.iterate, iterations))
    theirs = peer.measurer()
    return iterating, race(
        lambda: seconds_each(engine._measure),  # `measure` would only recall its last answer
        lambda: seconds_each(theirs),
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

    def measurer() -> Callable[[], object]:
        policy = solver.tabular_average_policy()
        return lambda: pyspiel.exploitability(game, policy)

    return Peer("OpenSpiel's C++", solver.evaluate_and_update_policy, measurer)


def _liteefg(game: pyspiel.Game) -> Peer:
    """The loop of its own `baselines.utils.train`, less the progress bar and the best iterate."""
    import LiteEFG
    from LiteEFG.baselines import CFRplus

    with contextlib.redirect_stdout(io.StringIO()):  # it prints a banner
        graph, environment = CFRplus.graph(), LiteEFG.OpenSpielEnv(game, traverse_type="Enumerate")
        environment.set_graph(graph)
    strategy = graph.current_strategy()

    def iterate() -> None:
        graph.update_graph(environment)
        environment.update_strategy(strategy, update_best=False)

    return Peer(
        f"LiteEFG {metadata.version('LiteEFG')}",
        iterate,
        lambda: lambda: environment.exploitability(strategy, "linear-avg-iterate"),
    )
