import itertools

import numpy as np
import pytest
from oracles import openspiel_exploitability

import bluffkit
from bluffkit.abstractions.dice_move_features import NO_EVIDENCE, evidence_after
from bluffkit.bots.players import sparring_partners
from bluffkit.games.loading import load_game
from bluffkit.policies.dice.scores import ScoreBlueprint, join_scores, scored_moves
from bluffkit.policies.policy import new_mix
from bluffkit.rules import dice
from bluffkit.rules.parameters import parse_rules
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.dice_self_play.learner import new_learner
from bluffkit.solvers.engine import never
from bluffkit.solvers.search.dice.reading import hands_at, strategy_at

GAME = "perudo(players=3,dice=2,calza=true)"


def trained(game, *stops):
    rules = parse_rules(game)
    duel = bluffkit.load_solved(rules.heads_up()) if rules.sides == 6 else None
    partner = sparring_partners(rules)[0]
    learner = new_learner(rules, duel, 0, Workers(1), partner)
    for stop in stops:
        saved = {name: array.copy() for name, array in learner.save().items()}
        learner = new_learner(rules, duel, 0, Workers(1), partner)
        learner.restore(saved)
        learner.train(stop, never)
    return learner


@pytest.mark.parametrize("players", [pytest.param(2, marks=pytest.mark.thorough), 3])
@pytest.mark.slow
def test_it_nears_an_equilibrium_of_a_small_round_by_openspiels_measure(players):
    game = f"perudo(players={players},dice=1,sides=3,single_round=true)"
    table, found = bluffkit.load_solved("perudo"), []
    for matches in (1, 60_000):
        own = table._with_blueprint(parse_rules(game), trained(game, matches).blueprint())
        found.append(openspiel_exploitability(load_game(game), own.to_openspiel(load_game(game))))
    assert found[1] < 0.02 < 0.1 < found[0]


def test_training_in_pieces_through_checkpoints_gives_the_same_scores():
    whole, pieces = (trained(GAME, *stops).blueprint() for stops in ([620], [130, 500, 620]))
    assert np.array_equal(whole.code, pieces.code)
    assert np.array_equal(whole.score, pieces.score)


def test_scores_of_any_size_survive_their_file():
    blueprint = trained(GAME, 20).blueprint()
    blueprint.score.flat[:6] = -32768, -128, -127, 127, 128, 32767
    assert np.array_equal(ScoreBlueprint.from_arrays(blueprint.to_arrays()).score, blueprint.score)


def test_python_a_kernel_with_its_memo_and_a_joined_lineup_all_read_alike():
    table = bluffkit.load_solved("perudo(players=4,dice=2,calza=true)")
    policy, other = table._policy.for_thread(), trained(GAME, 20).blueprint()
    joined, mix = join_scores([other.arrays, table._blueprint.arrays]), new_mix()
    for bids in itertools.combinations(range(0, 30, 7), 2):
        position, evidence = table._rules.start, NO_EVIDENCE
        memory = policy.first_memory(position)
        for bid in bids:
            evidence, after = evidence_after(evidence, position, bid), dice.after_bid(position, bid)
            memory, position = policy.remember(memory, position, after), after
        strategy = strategy_at(policy, position, memory)
        for row, hand in zip(strategy, hands_at(position, position.seat).tallies, strict=True):
            count = scored_moves(joined, 1, position, evidence, int(hand), mix)
            assert row[mix.moves[:count]] == pytest.approx(mix.chances[:count])
            assert row.sum() == pytest.approx(1)


@pytest.mark.slow
def test_a_run_refers_to_the_shipped_heads_up_table_and_resumes(solve):
    result = solve("perudo(players=3,dice=1)", iterations=50)
    assert result.table.stat().st_size < 1e6
    assert bluffkit.resume(result.table.parent, iterations=10).iterations == 60
    table = bluffkit.load_table(result.table)
    assert table.kind == "scores"
    assert table.lookup([3], [1]) == bluffkit.load_solved("perudo").lookup([3], [1])
