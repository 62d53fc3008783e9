import itertools

import numpy as np
import pytest
from oracles import openspiel_exploitability

import bluffkit
from bluffkit.abstractions.rounds import RESPONDER
from bluffkit.games.loading import load_game
from bluffkit.policies.dice.trie import NO_PASS
from bluffkit.policies.table import TABLE_FORMAT
from bluffkit.rules import dice
from bluffkit.rules.parameters import parse_rules
from bluffkit.runtime.archive import read_archive, write_archive
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.bid_tree.engine import BidTreeEngine
from bluffkit.solvers.bid_tree.memory import GrowingTree
from bluffkit.solvers.bid_tree.round import CHECK_EVERY, RoundSolver
from bluffkit.solvers.bid_tree.small import SmallSolver
from bluffkit.solvers.bid_tree.tree import make_deal
from bluffkit.solvers.regret import RULES

pytestmark = pytest.mark.slow
PASSING = "dice(dice_by_seat=2v1,sides=5,bidding=quantity_first,wild=ones,single_round=true)"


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
        pytest.param("dice(dice_by_seat=1v2,sides=2)", marks=pytest.mark.thorough),
    ],
)
@pytest.mark.parametrize(
    "iterations",
    [
        pytest.param(1, marks=pytest.mark.thorough),
        30,
        pytest.param(75, marks=pytest.mark.thorough),
        600,
    ],
)
@pytest.mark.slow
def test_openspiel_finds_the_same_exploitability_in_the_written_table(name, iterations, tmp_path):
    engine, game = advanced(name, iterations), load_game(name)
    engine.table().save(tmp_path / "table")
    policy = bluffkit.load_table(tmp_path / "table").to_openspiel(game)
    theirs = openspiel_exploitability(game, policy)
    ours = bluffkit.exploit(game, tmp_path / "table").exploitability
    assert ours.exact
    assert ours.upper == pytest.approx(theirs, abs=1e-9)
    assert theirs <= engine.measure().exploitability.upper + 2e-5  # the table is rounded


@pytest.mark.parametrize(
    "iterations",
    [
        45,
        pytest.param(15, marks=pytest.mark.thorough),
        pytest.param(300, marks=pytest.mark.thorough),
    ],
)
@pytest.mark.slow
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
    name = "dice(dice=5,wild=ones,bidding=quantity_first,single_round=true)"
    alone, shared = advanced(name, 195, threads=1), advanced(name, 195, threads=3)
    assert shared.solvers[0].can_share
    for (name, one), other in zip(alone.save().items(), shared.save().values(), strict=True):
        assert np.array_equal(one, other), name


@pytest.mark.parametrize("wild", ["none", "ones"])
@pytest.mark.slow
@pytest.mark.thorough
def test_the_five_dice_table_beats_every_honest_bot(solve, wild):
    result = solve(f"dice(wild={wild})", target=0.03)
    assert result.exploitability.upper <= 0.03
    for bot in ("fool", "sailor", "gambler", "teacher"):
        played = bluffkit.match(result.game, [result.table, bot], games=20_000, seed=901)
        assert played.players[0].ci95[0] > 0.5, bot


def test_flat_sweeps_give_the_iterates_of_the_recursive_walk():
    """With no discount, which the recursive walk leaves out where it has no reach."""
    start, rule = parse_rules("perudo(dice=1,single_round=true)").start, RULES["cfr"]
    flat, recursive = SmallSolver(start, rule), RoundSolver(make_deal(start), rule)
    flat.iterate(4 * CHECK_EVERY, lambda: False)
    before = np.random.default_rng(0).normal(0, 0.1, flat._growing.tree.regret.shape)
    flat._growing.tree.regret[:] = before  # with no ties, which rounding would break either way
    recursive.restore({name: array.copy() for name, array in flat.save().items()})
    for solver in (flat, recursive):
        solver._update_alone(61, 61)  # one in which the recursive walk tries every move
    assert flat._growing.tree.regret != pytest.approx(before, abs=1e-3)
    for rows in ("regret", "average"):
        ours, theirs = (getattr(each._growing.tree, rows) for each in (flat, recursive))
        assert ours == pytest.approx(theirs, rel=1e-4, abs=1e-6), rows


@pytest.fixture(scope="module")
def passing():
    engine = advanced(PASSING, 45)
    assert engine.table().tries[(2, 1), RESPONDER].node_bid[0] != NO_PASS
    return engine


def test_a_pass_is_as_exploitable_as_its_openings_written_out(passing, tmp_path):
    table = passing.table()
    written_out = bluffkit.load_table(bluffkit.export(table, tmp_path / "t.json").path)
    assert all(trie.node_bid[0] == NO_PASS for trie in written_out.tries.values())
    ours, theirs = (bluffkit.exploit(PASSING, each).exploitability for each in (table, written_out))
    assert ours.upper == pytest.approx(theirs.upper, abs=1e-5)  # an export is rounded
    assert ours.upper <= passing.measure().gap + 2e-5


def test_a_pass_answers_the_openings_below_it_alike_in_every_format(passing, tmp_path):
    table = passing.table()
    copies = [
        bluffkit.load_table(bluffkit.export(table, tmp_path / name).path)
        for name in ("t.safetensors", "t.csv")
    ]
    for face in range(1, 6):
        moves = table.lookup([face], 2, [(1, 2)]).moves
        assert "challenge" not in moves
        for each, opening in itertools.product([table, *copies], [(1, 2), (1, 3), (1, 4)]):
            assert each.lookup([face], 2, [opening]).moves == pytest.approx(moves, abs=1e-4)
    # An opening that is not likely is still challenged.
    assert "challenge" in table.lookup([2], 2, [(1, 1)]).moves
    assert read_archive(tmp_path / "t.safetensors", TABLE_FORMAT)[0]["version"] == 2


def test_a_table_that_would_challenge_at_its_pass_is_refused(passing, tmp_path):
    table = passing.table()
    arrays = table.to_arrays()
    arrays["2v1/responder/entry_weight"] = arrays["2v1/responder/entry_weight"] // 2
    write_archive(tmp_path / "table", TABLE_FORMAT, table.header(), arrays)
    with pytest.raises(bluffkit.InputError):
        bluffkit.load_table(tmp_path / "table")


def test_a_pass_is_given_up_where_it_costs_too_much():
    assert advanced(PASSING, 6000).measure().gap < 1e-3


def test_reshaping_keeps_each_line_with_its_own_rows():
    deal, draws = make_deal(parse_rules("dice(dice=2)").start), np.random.default_rng(0)
    growing, top = GrowingTree(deal, False), dice.bid_count(deal.ladder) - 1

    def by_line():
        lines = [()]
        for parent, move in zip(growing.parent[1:], growing.tree.move[1:], strict=True):
            lines.append((*lines[parent], int(move)))
        return dict(zip(lines, growing.tree.regret[:, 0].tolist(), strict=True))

    for _ in range(20):
        growing.tree.regret[:] = 1 + draws.random((len(growing), 1))
        before, moves = by_line(), growing.tree.move
        lines = list(before)
        cut = (draws.random(len(moves)) < 0.1) & (moves < top) & (moves >= 0)
        added = {
            (node, int(draws.integers(moves[node] + 1, top)))
            for node in draws.choice(np.flatnonzero(moves < top - 1), 12)
        }
        added = sorted((node, bid) for node, bid in added if (*lines[node], bid) not in before)
        growing.reshape(*np.array(added).reshape(-1, 2).T, cut, 0)
        gone = {lines[node] for node in np.flatnonzero(cut)}
        bids = {line for line in lines if top + 1 not in line}
        bids |= {(*lines[node], bid) for node, bid in added}
        bids = {line for line in bids if not any(line[: len(each)] == each for each in gone)}
        calls = {(*line[:-1], top + 1) for line in bids if len(line) > 1}
        assert by_line() == {line: before.get(line, 0.0) for line in bids | calls}
    assert len(growing) > 30
