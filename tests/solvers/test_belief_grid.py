import itertools

import numpy as np
import pytest
from oracles import exact_win_rate, openspiel_exploitability
from scipy.optimize import linprog

import bluffkit
from bluffkit.evaluation import skull_duel
from bluffkit.games.loading import load_game
from bluffkit.players.skull.traits import PRESETS
from bluffkit.policies.skull.table import SkullTable
from bluffkit.rules.parameters import parse_rules
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.belief_grid.engine import BeliefGridEngine
from bluffkit.solvers.belief_grid.grid import COLUMNS, fill_menu, new_grid
from bluffkit.solvers.best_response.skull.attacker import SkullAttacker
from bluffkit.solvers.best_response.skull_bound import bound_table

SMALLEST = "skull(players=2,flowers=1,wins=1)"


def swept(name, sweeps, threads=2):
    engine = BeliefGridEngine(parse_rules(name), "dcfr", Workers(threads))
    while engine.sweeps_done < sweeps:
        engine.advance(10**9, lambda: False)
    return engine


@pytest.mark.parametrize(
    ("name", "sweeps"),
    [
        (SMALLEST, 0),
        (SMALLEST, 1),
        (SMALLEST, 3),
        (SMALLEST, 6),
        (SMALLEST, 7),
        pytest.param("skull(players=2,flowers=1)", 4, marks=pytest.mark.thorough),
    ],
)
@pytest.mark.slow
def test_the_exact_exploitability_of_the_written_table_is_within_the_bounds(name, sweeps, tmp_path):
    swept(name, sweeps).table().save(tmp_path / "table")
    written = bluffkit.load_table(tmp_path / "table")
    bounds = bound_table(parse_rules(name), written.subgames, Workers(1)).exploitability
    exact = bluffkit.exploit(name, tmp_path / "table", engine="sequence_form").exploitability
    assert bounds.lower <= exact.upper <= bounds.upper + 1e-12
    assert sweeps < 3 or bounds.upper < 0.1


@pytest.mark.slow
def test_openspiel_agrees_and_the_bracket_holds_the_linear_programs_value(solve):
    result, game = solve(SMALLEST, target=0.01), load_game(SMALLEST)
    assert result.value.lower <= 0.0979381 <= result.value.upper
    policy = bluffkit.load_table(result.table).to_openspiel(game)
    assert openspiel_exploitability(game, policy) <= result.exploitability.upper <= 0.01


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_the_bound_holds_for_a_table_whose_lotteries_are_unfair(seed):
    rules, draws = parse_rules(SMALLEST), np.random.default_rng(seed)
    subgames = swept(SMALLEST, 4).table().subgames
    weights = subgames.entry_weight * draws.uniform(0.5, 1, len(subgames.entry_weight))
    spoiled = subgames._replace(entry_weight=np.ceil(weights).astype(np.uint16))
    bound = bound_table(rules, spoiled, Workers(1)).exploitability.upper
    exact = bluffkit.exploit(SMALLEST, SkullTable(rules, spoiled), engine="sequence_form")
    assert exact.exploitability.upper <= bound
    assert bound > bound_table(rules, subgames, Workers(1)).exploitability.upper


def test_carrying_a_subgame_wins_as_often_as_the_summed_policy():
    game, table = load_game(SMALLEST), swept(SMALLEST, 2).table()
    exact = exact_win_rate(game, table.to_openspiel(game), bluffkit.make_policy(game, "bluffer"))
    sampled = bluffkit.match(game, [table, "bluffer"], games=1_000_000).players[0]
    assert sampled.win_rate == pytest.approx(exact, abs=0.002)


def test_a_sweep_that_leaves_subgames_out_is_better_and_resumes_to_the_same_table():
    straight, broken = swept(SMALLEST, 7), swept(SMALLEST, 6)
    # With one flower the discounts are the paper's. They cut the gap by 0.4 here, not by half.
    assert straight.measure().gap < 0.65 * broken.measure().gap
    assert straight.iterations - broken.iterations < 0.5 * len(broken._sweep.grid.own_belief)
    resumed = swept(SMALLEST, 0, threads=1)
    for _ in range(4):
        broken.advance(101, lambda: False)
    resumed.restore(broken.save())
    while resumed.sweeps_done < 7:
        resumed.advance(10**9, lambda: False)
    assert all(map(np.array_equal, straight.table().subgames, resumed.table().subgames))


def test_the_menu_concedes_the_least_of_any_split_between_two_solved_subgames():
    rules = parse_rules(SMALLEST)
    grid, draws = new_grid(rules, 6), np.random.default_rng(0)
    index = grid.steps.argmax()
    points = np.arange(*grid.first_page[index : index + 2])
    grid.conceded[points] = draws.random((len(points), 2))
    left_out = np.flatnonzero(grid.own_belief[points] == 0.5)
    grid.conceded[points[left_out]] = 0
    fill_menu(grid, index, 0.0, left_out.tolist())
    solved = np.delete(points, left_out)
    for step, column in itertools.product(range(7), range(0, COLUMNS, 32)):
        belief = np.array([column, COLUMNS - 1 - column]) / (COLUMNS - 1)
        sums = [np.ones(len(solved)), grid.own_belief[solved]]
        best = linprog(grid.conceded[solved] @ belief, A_eq=sums, b_eq=[1, step / 6]).fun
        ours = grid.outlook[index, step * COLUMNS + column, :2] @ belief
        assert ours == pytest.approx(best, abs=1e-6)


def test_threads_change_nothing():
    alone, shared = (swept("skull(players=2,flowers=2)", 3, threads) for threads in (1, 3))
    assert all(map(np.array_equal, alone.table().subgames, shared.table().subgames))


@pytest.mark.slow
@pytest.mark.thorough
def test_the_whole_match_is_solved_and_beats_every_preset(solve):
    result = solve("skull(players=2)")
    assert result.exploitability.upper <= 0.01
    assert 0.029 < result.value.lower < result.value.upper < 0.057  # a separate solver's bracket
    assert bluffkit.exploit(result.game, result.table).exploitability == result.exploitability
    for preset in PRESETS:
        table = bluffkit.match(result.game, [result.table, preset], games=40_000, seed=902).players[
            0
        ]
        assert table.ci95[0] > 0.5, preset
        assert table.conduct["fallback_rate"] < 1e-3


@pytest.mark.parametrize("bot", ["uniform", "bluffer"])
@pytest.mark.slow
def test_a_bots_lower_bound_is_true_and_not_far_below_the_truth(bot, monkeypatch):
    exact = bluffkit.exploit(SMALLEST, bot).exploitability
    assert exact.exact
    monkeypatch.setattr(SkullAttacker, "is_small", lambda _: False)
    monkeypatch.setattr(skull_duel, "_LITTLE_LEFT", 0.0)  # the network has tests of its own
    result = bluffkit.exploit(SMALLEST, bot)
    assert result.sampled
    assert result.exploitability.upper is None
    assert 0.8 * exact.upper < result.exploitability.lower <= exact.upper
