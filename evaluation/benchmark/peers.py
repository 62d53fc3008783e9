"""Time matches, sampling and lookups, beside OpenSpiel's where it has the same."""

import functools
import itertools
import random
import statistics
import subprocess
import sys
import time
from typing import Any

import pyspiel

from bluffkit.evaluation.benchmark.timing import ROUNDS, Race, race, seconds_each, seconds_for
from bluffkit.evaluation.exploitability import ExploitResult, exploit
from bluffkit.evaluation.matches import play
from bluffkit.games.loading import load_game
from bluffkit.players.resolving import resolve_player
from bluffkit.policies.loading import load_table
from bluffkit.policies.solved import SOLVED, shipped_path
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.progress import silent
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.engine import MAX_ITERATIONS, never
from bluffkit.solvers.monte_carlo.engine import MonteCarloEngine
from bluffkit.solvers.registry import Job, choose_method, make_engine
from bluffkit.solvers.sampled_tree.engine import SampledTreeEngine
from bluffkit.solvers.search.shipped import SEARCH
from bluffkit.solvers.sequence_form.engine import SequenceFormEngine

_SAMPLED_ITERATIONS, _POSITIONS = 3_000_000, 3_000


def race_matches(name: str, bots: list[str]) -> Race:
    """Seconds a match: ours on one thread, and OpenSpiel's `evaluate_bots` with the same bots."""
    game, games, seeds = load_game(name), 20_000, itertools.count()
    players = [resolve_player(bot, game) for bot in bots]
    seated = [player.new_bot(seat, seat) for seat, player in enumerate(players)]
    play(game, players, 1, 0, Workers(1))
    return race(
        lambda: seconds_each(lambda: play(game, players, games, next(seeds), Workers(1))) / games,
        lambda: seconds_each(
            lambda: pyspiel.evaluate_bots(game.new_initial_state(), seated, next(seeds))
        ),
    )


def race_sampling() -> tuple[Race, int, ExploitResult]:
    """Seconds an iteration, ours and OpenSpiel's; and how many of ours gave what result."""
    solver = pyspiel.ExternalSamplingMCCFRSolver(pyspiel.load_game("liars_dice"))
    rules = DiceRules(dice=1, bidding="quantity_first", wild="highest", single_round=True)
    method = choose_method(rules, None, None, "exact", 1.0)
    engine = make_engine(Job(load_game(rules), rules, method, None, 0, Workers(1), silent))
    assert isinstance(engine, MonteCarloEngine)
    engine.warm_up()
    share = _SAMPLED_ITERATIONS // ROUNDS
    raced = race(
        lambda: seconds_for(lambda: engine.train(engine.iterations + share, never)) / share,
        lambda: seconds_each(solver.run_iteration),
    )
    found = exploit(str(rules), engine.table(), engine=SequenceFormEngine.name)
    return raced, engine.iterations, found


def race_to_equal(name: str, iterations: int) -> tuple[Race, float]:
    """Seconds to the exploitability that OpenSpiel has after so many iterations; and that."""
    game, ours, theirs, reached = pyspiel.load_game(name), list[float](), list[float](), []
    for seed in range(ROUNDS):
        solver = pyspiel.ExternalSamplingMCCFRSolver(game, seed)
        theirs.append(seconds_for(solver.run_iteration, iterations) * iterations)
        reached.append(pyspiel.exploitability(game, solver.average_policy()))
        start = time.perf_counter()  # so the walk and our measuring count too
        engine = SampledTreeEngine(game, SampledTreeEngine.default_algorithm, seed, silent, None)
        while engine.measure().exploitability.upper > reached[-1]:
            engine.advance(MAX_ITERATIONS, never)
        ours.append(time.perf_counter() - start)
    return Race.of(ours, theirs), statistics.median(reached)


def time_lookups(name: str) -> tuple[float, float, float | None]:
    """Seconds from starting Python to a loaded table, for an answer, and for one after 5 bids."""
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", f"import bluffkit; bluffkit.load_solved({name!r})"], check=True
    )
    load = time.perf_counter() - start
    game = load_game(name)
    positions = [plain_position(match) for match, _ in _timed_moves(game, SOLVED)]
    table: Any = load_table(shipped_path(game.rules))  # one that has remembered nothing
    start = time.perf_counter()
    for position in positions:
        table.lookup(**position)
    answer = (time.perf_counter() - start) / len(positions)
    table = load_table(shipped_path(game.rules))
    late = [position for position in positions if len(position.get("bids", ())) == 5]
    times = [seconds_for(functools.partial(table.lookup, **position)) for position in late]
    return load, answer, statistics.mean(times) if times else None


def time_search(name: str) -> float:
    """The median seconds for a move, through OpenSpiel."""
    return statistics.median(seconds for _, seconds in _timed_moves(load_game(name), SEARCH))


def _timed_moves(game: pyspiel.Game, player: str) -> list[tuple[Any, float]]:
    """Each position of some matches that it plays against itself, and how long it took there."""
    bot, draws, moves = resolve_player(player, game).new_bot(0, 0), random.Random(0), list[Any]()
    while len(moves) < _POSITIONS:
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(draws.choices(*zip(*state.chance_outcomes(), strict=True))[0])
            else:
                start, action = time.perf_counter(), bot.step(state)
                moves.append((state.match, time.perf_counter() - start))
                state.apply_action(action)
    return moves


def plain_position(match: Any) -> Any:
    return match.rules.spec.table.position_in(match)
