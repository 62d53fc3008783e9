import pyspiel
import pytest
from oracles import openspiel_exploitability
from quick import iterated

import bluffkit
from bluffkit.games.loading import load_game
from bluffkit.runtime.progress import silent
from bluffkit.solvers.sampled_tree import engine as sampled
from bluffkit.solvers.sampled_tree.engine import SampledTreeEngine


def new_engine(name, seed=0):
    return SampledTreeEngine(load_game(name), "linear", seed, silent, None)


# With a budget of 1, every traversal is outcome sampling.
@pytest.mark.parametrize(("budget", "iterations"), [(256, 3000), (1, 8000), (None, 3000)])
def test_it_closes_in_on_an_equilibrium_as_openspiel_measures_it(budget, iterations, monkeypatch):
    if budget:
        monkeypatch.setattr(sampled, "_MOST_WALKED", 1)
    engine, game = new_engine("kuhn_poker"), pyspiel.load_game("kuhn_poker")
    engine._sampler._budget = budget
    table = iterated(engine, iterations).table()
    theirs = openspiel_exploitability(game, table.to_openspiel(game))
    assert engine.measure().exploitability.upper == (None if budget else pytest.approx(theirs))
    assert theirs < 0.04  # of 0.46 at the start


@pytest.mark.parametrize(("name", "most"), [("kuhn_poker(players=3)", 0.01), ("catch", 1e-3)])
def test_a_walked_game_is_sampled_in_a_kernel(name, most):
    engine = iterated(new_engine(name), 100_000 if "poker" in name else 300)
    assert engine.measure().exploitability.upper < most
    assert bluffkit.exploit(name, engine.table()).exploitability.upper < most


def test_the_kernel_converges_as_openspiels_external_sampling_does():
    game = pyspiel.load_game("leduc_poker")
    solver = pyspiel.ExternalSamplingMCCFRSolver(game, 1)
    for _ in range(20_000):
        solver.run_iteration()
    ours = iterated(new_engine("leduc_poker"), 20_000).measure().exploitability.upper
    assert ours == pytest.approx(pyspiel.exploitability(game, solver.average_policy()), rel=0.15)


def test_a_resumed_solve_is_the_same_as_one_that_never_stopped(solve):
    run = solve("kuhn_poker(players=3)", engine="monte_carlo", iterations=30, seed=4)
    resumed = bluffkit.resume(run.table.parent, iterations=30).exploitability
    same, other = (iterated(new_engine(run.game, seed), 60).measure() for seed in (4, 5))
    assert same.exploitability == resumed != other.exploitability


def test_a_game_that_is_not_walked_has_a_lower_bound_which_meets_no_target(solve, monkeypatch):
    monkeypatch.setattr(sampled, "_MOST_WALKED", 1)
    run = solve("kuhn_poker", engine="monte_carlo", iterations=50, target=10)
    assert (run.stopped_by, run.exploitability.upper) == ("iterations", None)
    assert run.exploitability.lower <= bluffkit.exploit(run.game, run.table).exploitability.upper


def test_the_lower_bound_finds_most_of_the_exact_figure():
    found = bluffkit.exploit("kuhn_poker", "uniform", engine="monte_carlo", games=2000)
    assert (found.sampled, found.exploitability.upper) == (True, None)
    assert 0.8 * 11 / 24 < found.exploitability.lower < 11 / 24


@pytest.mark.parametrize("name", ["connect_four", "liars_dice_ir", "negotiation", "dou_dizhu"])
def test_a_large_or_forgetful_game_is_sampled_into_a_table_that_plays(name):
    table = iterated(new_engine(name), 1).table()
    assert all(rows.keys for rows in table.players)
    assert bluffkit.match(name, [table] * len(table.players), games=2).games == 2
