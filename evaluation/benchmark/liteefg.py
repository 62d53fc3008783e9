"""LiteEFG's own CFR+ baseline, to be run in a process where nothing of ours can slow it.

The loop is that of its `baselines.utils.train`, less the progress bar and the best iterate.
"""

import contextlib
import functools
import io
from typing import Any

import pyspiel

from bluffkit.evaluation.benchmark.timing import seconds_each, seconds_for
from bluffkit.runtime.errors import InputError


def time_iterations(name: str, iterations: int) -> float:
    graph, environment, strategy = _solver(name)

    def iterate() -> None:
        graph.update_graph(environment)
        environment.update_strategy(strategy, update_best=False)

    return seconds_for(iterate, iterations)


def time_exploitability(name: str) -> float:
    _, environment, strategy = _solver(name)
    return seconds_each(lambda: environment.exploitability(strategy, "linear-avg-iterate"))


@functools.cache
def _solver(name: str) -> tuple[Any, Any, Any]:
    try:
        import LiteEFG
        from LiteEFG.baselines import CFRplus
    except ImportError as error:
        raise InputError(f"LiteEFG is installed, but cannot be imported: {error}") from None

    with contextlib.redirect_stdout(io.StringIO()):  # it prints a banner
        environment = LiteEFG.OpenSpielEnv(pyspiel.load_game(name), traverse_type="Enumerate")
        environment.set_graph(graph := CFRplus.graph())
    return graph, environment, graph.current_strategy()
