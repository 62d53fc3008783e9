import numpy as np
import pytest
from oracles import openspiel_exploitability

import bluffkit
from bluffkit.games.loading import load_game
from bluffkit.rules.parameters import parse_rules
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.bid_tree.engine import BidTreeEngine
from bluffkit.solvers.regret import RULES

pytestmark = pytest.mark.slow


def advanced(name, iterations, threads=1, algorithm="dcfr"):
    engine = BidTreeEngine(parse_rules(name), algorithm, Workers(threads))
    while engine.iterations < iterations:
        engine.advance(iterations - engine.iterations, lambda: False)
    return engine


@pytest.mark.parametrize(
    ("parameters", "value"),
    [
        ("dice=1,bidding=quantity_first,wild=highest", -7 / 258),  # Lanctot's linear program
        ("dice=1,bidding=quantity_first", -1 / 9),  # thomasahle/snyd
        ("dice=1,bidding=quantity_first,sides=4", -1 / 8),  # thomasahle/snyd
        ("dice=2,bidding=quantity_first,wild=highest,sides=3", 0.06173),  # ReBeL's solver
        ("dice=1,wild=highest", -0.05556),  # CFR+ on OpenSpiel's game
    ],
)
def test_the_bracket_holds_each_published_value(solve, parameters, value):
    result = solve(f"dice({parameters},single_round=true)", target=2e-4)
    assert result.exploitability.upper <= 2e-4
    assert result.value.lower - 1e-5 <= value <= result.value.upper + 1e-5


@pytest.mark.parametrize(
    "name",
    [
        "dice(dice=1,sides=4,wild=ones)",
        "dice(dice=2,sides=2,single_round=true,bidding=quantity_first)",
        "dice(dice_by_seat=2v1,sides=3,single_round=true,wild=highest,bidding=quantity_first)",
        "dice(dice_by_seat=1v2,sides=2)",
    ],
)
@pytest.mark.parametrize("iterations", [1, 30, 75, 600])
@pytest.mark.thorough
def test_openspiel_finds_the_same_exploitability_in_the_written_table(name, iterations, tmp_path):
    engine, game = advanced(name, iterations), load_game(name)
    engine.table().save(tmp_path / "table")
    policy = bluffkit.load_table(tmp_path / "table").to_openspiel(game)
    theirs = openspiel_exploitability(game, policy)
    ours = bluffkit.exploit(game, tmp_path / "table").exploitability
    assert ours.exact
    assert ours.upper == pytest.approx(theirs, abs=1e-9)
    assert theirs <= engine.measure().exploitability.upper + 2e-5  # the table is rounded


@pytest.mark.parametrize("iterations", [15, 45, 300])
@pytest.mark.thorough
def test_a_three_round_match_agrees_with_a_walk_of_the_whole_game(iterations):
    name = "dice(dice_by_seat=2v1,sides=2,wild=ones,bidding=quantity_first)"
    table = advanced(name, iterations).table()
    walked = bluffkit.exploit(name, table, engine="sequence_form")
    ours = bluffkit.exploit(name, table)
    assert ours.exploitability.upper == pytest.approx(walked.exploitability.upper, abs=1e-9)
    assert ours.value.lower == pytest.approx(walked.value.lower, abs=1e-9)


@pytest.mark.parametrize("algorithm", RULES)
def test_every_algorithm_converges(algorithm):
    # Those that keep their negative regrets are slow to take up a move once it becomes good.
    iterations = {"cfr": 150_000, "linear": 15_000}.get(algorithm, 300)
    assert advanced("dice(dice=2,sides=3)", iterations, algorithm=algorithm).measure().gap < 0.01


def test_threads_change_nothing():
    name = "dice(dice=5,wild=ones,single_round=true)"
    alone, shared = advanced(name, 750, threads=1), advanced(name, 750, threads=3)
    assert shared._solvers[0].can_share
    for (name, one), other in zip(alone.save().items(), shared.save().values(), strict=True):
        assert np.array_equal(one, other), name


@pytest.mark.parametrize("wild", ["none", pytest.param("ones", marks=pytest.mark.thorough)])
@pytest.mark.thorough
def test_the_five_dice_table_beats_every_honest_bot(solve, wild):
    result = solve(f"dice(wild={wild})", target=0.03)
    assert result.exploitability.upper <= 0.03
    for bot in ("fool", "sailor", "gambler", "teacher"):
        played = bluffkit.match(result.game, [result.table, bot], games=20_000, seed=901)
        assert played.players[0].ci95[0] > 0.5, bot
