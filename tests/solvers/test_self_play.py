import functools

import numpy as np
import pytest
from oracles import openspiel_exploitability

from bluffkit import InputError
from bluffkit.abstractions.skull_inputs import POLICY_OUTPUTS
from bluffkit.games.loading import load_game
from bluffkit.rules.parameters import SkullRules, parse_rules
from bluffkit.runtime.progress import silent
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.crowd import no_crowd
from bluffkit.solvers.engine import never
from bluffkit.solvers.registry import choose_method
from bluffkit.solvers.self_play.skull import learner, matches
from bluffkit.solvers.self_play.skull.engine import SkullSelfPlayEngine
from bluffkit.solvers.self_play.skull.modelling import Trust
from bluffkit.solvers.self_play.skull.nodes import MOST_CHILDREN, NODE

SMALLEST = "skull(players=2,flowers=1,wins=1)"


@functools.cache
def trained(game, iterations, threads=1, seed=0):
    rules = parse_rules(game)
    engine = SkullSelfPlayEngine(rules, no_crowd(rules), seed, Workers(threads), silent)
    engine.train(iterations, never)
    return engine


@pytest.mark.parametrize("players", [2, 3, 6])
def test_a_backup_keeps_the_law_of_total_expectation(players):
    """Whatever the networks say, a seat's mean value is the mean over the children of its mean."""
    game, draws, rows = SkullRules(players=players).public_game(), np.random.default_rng(0), 64
    nodes = np.zeros(rows * (matches.WINDOW + 1 + MOST_CHILDREN) + 1, NODE)
    for name in ("position", "ranges"):
        nodes[name][:rows] = getattr(learner._first_shard(game), name)
    ended = 0
    for step in range(60):
        logits = draws.normal(size=(rows, POLICY_OUTPUTS)).astype(np.float32)
        children = matches.expand_all(game, nodes, 0, logits, logits, Trust(0.0, 2)) - rows * (
            matches.WINDOW + 1
        )
        logits = draws.normal(size=(children, 6 * players)).astype(np.float32)
        matches.move_all(game, nodes, 0, rows, logits, step)
        means = (nodes["ranges"] * nodes["values"]).sum(axis=2)[:, :players]
        for row in range(rows):
            own = slice(nodes[row]["first_child"], nodes[row]["end_child"])
            chances = nodes["chosen"][own] * nodes["shown"][own]
            assert chances.sum() == pytest.approx(1)
            assert np.allclose(chances @ means[own], means[row])
            ended += nodes["ends_round"][own].sum()
        nodes[:rows] = nodes[rows : 2 * rows]
    assert ended > 100


@pytest.mark.slow
@pytest.mark.parametrize(
    ("iterations", "most"), [(6_000, 0.52), pytest.param(20_000, 0.25, marks=pytest.mark.thorough)]
)
def test_on_the_smallest_deck_it_soon_gains_by_openspiels_measure(iterations, most):
    """Even chances have 0.61."""
    game = load_game(SMALLEST)
    policy = trained(SMALLEST, iterations).table().to_openspiel(game)
    assert openspiel_exploitability(game, policy) < most


@pytest.mark.slow
def test_threads_change_nothing_and_a_seed_does():
    alone, shared, other = (
        trained("skull(players=4)", 200, *each).table().to_arrays()["book/playing/weight"].tobytes()
        for each in ((1, 0), (3, 0), (1, 1))
    )
    assert alone == shared != other


@pytest.mark.parametrize(
    ("options", "engine"),
    [
        ((None, None, None), "self_play"),
        ((None, "cfr+", None), "monte_carlo"),
        ((None, None, "coarse"), "monte_carlo"),
        (("monte_carlo", None, None), "monte_carlo"),
    ],
)
def test_it_is_the_default_unless_an_option_is_the_other_engines(options, engine):
    assert choose_method(SkullRules(players=4), *options, 1.0).engine == engine


def test_an_algorithm_of_cfr_is_refused(solve):
    with pytest.raises(InputError, match="engines that run CFR"):
        solve("skull", engine="self_play", algorithm="dcfr")


@pytest.mark.parametrize(
    ("name", "place", "value"),
    [
        ("shard0/position", (0, 0), 9),
        ("shard1/position", (3, 5), 7),
        ("layer0/mean", (0, 0), np.nan),
    ],
)
def test_a_checkpoint_that_would_send_a_kernel_astray_is_refused(name, place, value):
    engine = SkullSelfPlayEngine(SkullRules(), no_crowd(SkullRules()), 0, Workers(1), silent)
    arrays = {key: array.copy() for key, array in engine.save().items()}
    engine.restore(arrays)
    arrays[f"learner/{name}"][place] = value
    with pytest.raises(ValueError, match="inconsistent"):
        engine.restore(arrays)
