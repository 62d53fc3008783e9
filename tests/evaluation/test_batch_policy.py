import numpy as np
import pyspiel
import pytest
from oracles import openspiel_exploitability

import bluffkit
from bluffkit import InputError
from bluffkit.evaluation.attack import Attack
from bluffkit.evaluation.batch_attack import attack_batches
from bluffkit.games.loading import load_game
from bluffkit.games.names import rules_of_game
from bluffkit.players.resolving import resolve_player
from bluffkit.runtime.progress import silent
from bluffkit.runtime.threads import Workers


def network(game, sees_the_past):
    """One linear layer, which leans to the challenge so that rounds are short."""
    loaded = load_game(game)
    observer = loaded.make_py_observer(pyspiel.IIGObservationType(perfect_recall=True))
    for name, part in getattr(observer, "dict", {}).items():
        part[:] = sees_the_past or not name.startswith("past")
    shape = loaded.information_state_tensor_size(), loaded.num_distinct_actions()
    weights = np.random.default_rng(0).normal(size=shape) * observer.tensor[:, None]

    def function(tensors, legal):
        odds = np.exp(tensors @ weights / 2 + 2 * (np.arange(shape[1]) == shape[1] - 1)) * legal
        return odds / odds.sum(axis=1, keepdims=True)

    return bluffkit.batch_policy(game, function)


def attacked(game, policy, matches):
    loaded = load_game(game)
    attack = Attack(loaded, resolve_player(policy, loaded), matches, Workers(1), silent)
    return attack_batches(attack, rules_of_game(loaded))


def test_a_game_that_can_be_walked_gets_openspiels_figure():
    game = "dice(dice=1,sides=3,single_round=true)"
    policy = network(game, True)
    found = bluffkit.exploit(game, policy).exploitability
    assert found.exact
    assert found.lower == pytest.approx(openspiel_exploitability(load_game(game), policy))


@pytest.mark.slow
@pytest.mark.parametrize("sees_the_past", [False, True])
def test_the_bound_from_its_own_chances_is_true_and_close(sees_the_past):
    game = "dice(dice_by_seat=2v1,sides=2,wild=ones,bidding=quantity_first)"
    policy = network(game, sees_the_past)
    exact = bluffkit.exploit(game, policy, engine="sequence_form").exploitability.upper
    found = attacked(game, policy, 5_000)
    assert exact - (0.15 if sees_the_past else 0.02) < found.exploitability.lower <= exact
    assert not found.deviator.modelled


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda tensors, legal: tensors, "of the shape"),
        (lambda tensors, legal: 0.1 * legal, "add up to 1"),
        (lambda tensors, legal: np.full(legal.shape, np.nan), "add up to 1"),
        (7, "takes a function"),
    ],
)
def test_a_bad_function_is_named(function, words):
    with pytest.raises(InputError, match=words):
        bluffkit.exploit("kuhn_poker", bluffkit.batch_policy("kuhn_poker", function))
