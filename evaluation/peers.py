"""Time other solvers' work, and the same work of ours, for the benchmark."""

import contextlib
import importlib.util
import io
import itertools
import time
from collections.abc import Callable
from typing import NamedTuple

import pyspiel

from bluffkit.bots.players import resolve_player
from bluffkit.evaluation.matches import play
from bluffkit.games.loading import load_game
from bluffkit.runtime.progress import silent
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.sequence_form.compile import compile_game
from bluffkit.solvers.sequence_form.engine import SequenceFormEngine

YARDSTICK_ITERATIONS = 1170  # OpenSpiel's CFR+ needs these to reach 1e-4 on liars_dice
_SPAN = 3.0  # seconds for each timing


class SolverTimes(NamedTuple):
    iteration: float  # of CFR+
    exploitability: float
    iterations: int  # the first this many were timed


def seconds_each(work: Callable[[], object]) -> tuple[float, int]:
    """The mean time of a call, and how many were made."""
    start, calls = time.perf_counter(), 0
    while time.perf_counter() - start < _SPAN:
        work()
        calls += 1
    return (time.perf_counter() - start) / calls, calls


def time_openspiel(name: str) -> SolverTimes:
    game = pyspiel.load_game(name)
    solver = pyspiel.CFRPlusSolver(game)
    iteration, count = seconds_each(solver.evaluate_and_update_policy)
    policy = solver.tabular_average_policy()
    return SolverTimes(
        iteration, seconds_each(lambda: pyspiel.exploitability(game, policy))[0], count
    )


def time_ours(name: str, iterations: int) -> SolverTimes:
    """Later iterations are sparser and quicker, so we time the same first ones as the peer."""
    form, total, runs = compile_game(pyspiel.load_game(name), silent), 0.0, 0
    while total < _SPAN / 3:
        engine = SequenceFormEngine(form, "cfr+")
        engine.warm_up()
        start = time.perf_counter()
        while engine.iterations < iterations:
            engine.advance(iterations - engine.iterations, lambda: False)
        total, runs = total + time.perf_counter() - start, runs + 1
    return SolverTimes(total / runs / iterations, seconds_each(engine.measure)[0], iterations)


def time_liteefg(name: str) -> SolverTimes | None:
    if importlib.util.find_spec("LiteEFG") is None:
        return None
    import LiteEFG
    from LiteEFG.baselines import CFRplus

    with contextlib.redirect_stdout(io.StringIO()):  # it prints a banner
        graph, game = CFRplus.graph(), LiteEFG.OpenSpielEnv(pyspiel.load_game(name))
        game.set_graph(graph)
    strategy = graph.current_strategy()
    iteration, count = seconds_each(
        lambda: (graph.update_graph(game), game.update_strategy(strategy))
    )
    measure, _ = seconds_each(lambda: game.exploitability(strategy, "linear-avg-iterate"))
    return SolverTimes(iteration, measure, count)


def time_matches(name: str, bots: list[str]) -> tuple[float, float]:
    """Seconds a match: ours on one thread, and OpenSpiel's `evaluate_bots` with the same bots."""
    game, games, seeds = load_game(name), 20_000, itertools.count()
    players = [resolve_player(bot, game) for bot in bots]
    seated = [player.new_bot(seat, seat) for seat, player in enumerate(players)]
    play(game, players, 1, 0, Workers(1))
    ours, _ = seconds_each(lambda: play(game, players, games, next(seeds), Workers(1)))
    theirs, _ = seconds_each(
        lambda: pyspiel.evaluate_bots(game.new_initial_state(), seated, next(seeds))
    )
    return ours / games, theirs
