import functools
import itertools

import numba
import numpy as np
import pytest
from oracles import openspiel_exploitability

import bluffkit
from bluffkit.abstractions.dice_inputs import UNIT, spell_summary
from bluffkit.games.loading import load_game
from bluffkit.players.dice import batches
from bluffkit.players.playing import play_out
from bluffkit.policies.blueprint_rows import join_blueprints
from bluffkit.policies.dice.network import join_networks
from bluffkit.policies.dice.policy import recall
from bluffkit.policies.policy import NOTHING_PRIVATE, ask, new_mix
from bluffkit.rules import dice
from bluffkit.rules.parameters import parse_rules
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.crowd import no_crowd
from bluffkit.solvers.engine import never
from bluffkit.solvers.search.dice.reading import hands_at, strategy_at
from bluffkit.solvers.self_play.dice.learner import new_learner

GAME = "perudo(players=3,dice=2,calza=true)"


def trained(game, *stops):
    rules = parse_rules(game)
    duel = bluffkit.load_solved(rules.heads_up()) if rules.sides == 6 else None
    learner = new_learner(rules, duel, no_crowd(rules), 0, Workers(1))
    for stop in stops:
        saved = {name: array.copy() for name, array in learner.save().items()}
        learner = new_learner(rules, duel, no_crowd(rules), 0, Workers(1))
        learner.restore(saved)
        learner.train(stop, never)
    return learner


@pytest.mark.parametrize("players", [pytest.param(2, marks=pytest.mark.thorough), 3])
@pytest.mark.slow
def test_it_nears_an_equilibrium_of_a_small_round_by_openspiels_measure(players):
    game = f"perudo(players={players},dice=1,sides=3,single_round=true)"
    table, found = bluffkit.load_solved("perudo"), []
    for updates in (1, 3_000):
        own = table.with_blueprint(parse_rules(game), trained(game, updates).blueprint())
        found.append(openspiel_exploitability(load_game(game), own.to_openspiel(load_game(game))))
    assert found[1] < 0.02 < 0.1 < found[0]


def test_a_single_round_learns_no_prospects():
    assert not trained("dahua(players=4)", 30).blueprint().strength.any()
    assert trained(GAME, 30).blueprint().strength.any()


def test_training_in_pieces_through_checkpoints_gives_the_same_network():
    whole, pieces = (trained(GAME, *stops).blueprint() for stops in ([50], [13, 32, 50]))
    assert np.array_equal(whole.weight, pieces.weight)
    assert np.array_equal(whole.strength, pieces.strength)


@numba.njit(_nrt=False)
def remembered(policy, opening, bids):
    return recall(policy, opening, bids).summaries


@pytest.mark.parametrize(
    "game",
    [
        "perudo(players=8,calza=true)",
        "dice(players=3,dice=3,sides=4,wild=highest,bidding=quantity_first)",
    ],
)
def test_python_and_a_kernel_read_alike_from_among_other_networks(game):
    rules, own = parse_rules(game), bluffkit.load_solved("perudo(players=8,calza=true)").policy
    joined = join_networks([bluffkit.load_solved("dice(players=4)").policy.networks, own.networks])
    rows = join_blueprints([own.blueprints] * 2)
    policy = own._replace(blueprints=rows, networks=joined, blueprint=1).for_thread()
    for bids in itertools.combinations(range(1, dice.bid_count(rules.start.ladder), 7)[:7], 4):
        position = functools.reduce(dice.after_bid, bids, rules.start)
        memory = recall(own, rules.start, bids)
        assert remembered(policy, rules.start, np.array(bids)) == memory.summaries
        hands = hands_at(position, position.seat).tallies.tolist()
        for row, hand in zip(strategy_at(policy, position, memory), hands, strict=True):
            moves, _ = ask(own, position, memory, NOTHING_PRIVATE, hand, new_mix())
            assert row[list(moves)] == pytest.approx(list(moves.values()), abs=1e-4)
            assert all(dice.is_legal(position.ladder, position.bid, move) for move in moves)


def test_a_read_is_bayes_rule_over_every_roll():
    table = bluffkit.load_solved("dice(players=4,dice=3)")
    rolls, start = np.array(list(itertools.product(range(1, 7), repeat=3))), table.rules.start
    mixes = [table.lookup(roll.tolist(), [3, 3, 3]).moves for roll in rolls]
    sixes = (rolls == 6).sum(axis=1) - 0.5
    bid = max(mixes[-1], key=lambda bid: sixes @ [mix.get(bid, 0) for mix in mixes])
    trembles = 3e-4 * (1 + (rolls == bid[1]).sum(axis=1))
    chances = np.array([mix.get(bid, 0) for mix in mixes]) + trembles
    held = [np.average((rolls == face).sum(axis=1), weights=chances) for face in range(1, 7)]
    summary = spell_summary(
        recall(table.policy, start, [dice.bid_of(start.ladder, *bid)]).summaries[0]
    )
    assert np.array(summary["surplus"]) / UNIT + 0.5 == pytest.approx(held, abs=0.04)
    assert max(summary["surplus"]) > 2
    assert (summary["face"], summary["rise"]) == (bid[1], 0)
    assert summary["oddness"] / 4 == pytest.approx(-np.log2(chances.mean()), abs=0.3)


@numba.njit(_nrt=False)
def bid_in(batch, opening, bids):
    batches.begin_match(batch, 0)
    round_ = batches.begin_round(batch, opening, 0, 0)
    for bid in bids:
        play_out(batch, round_, bid + 1, bid)  # which must leave no trace
        round_ = batch.following(round_, bid)


def test_two_networks_at_one_table_keep_their_own_reads():
    games, bids = ("dice(players=4)", "dice(players=4,wild=ones)"), np.array([3, 23, 25, 64, 66])
    policies, start = (
        [bluffkit.load_solved(game).policy for game in games],
        parse_rules(games[0]).start,
    )
    batch = batches.new_batch(parse_rules(games[0]), batches.lineup_of(policies))
    batch.seated[:] = 0, 1, 0, 1
    bid_in(batch, start, bids)
    first, second = (list(recall(policy, start, bids.tolist()).summaries) for policy in policies)
    assert batch.memories[:, 2:].tolist() == [first, second] * 2
    assert first != second


@pytest.mark.slow
def test_a_run_refers_to_the_shipped_heads_up_table_and_resumes(solve):
    result = solve("perudo(players=3,dice=1)", iterations=50)
    assert result.table.stat().st_size < 1e6
    assert bluffkit.resume(result.table.parent, iterations=10).iterations == 60
    table = bluffkit.load_table(result.table)
    assert table.kind == "network"
    assert table.lookup([3], [1]) == bluffkit.load_solved("perudo").lookup([3], [1])
