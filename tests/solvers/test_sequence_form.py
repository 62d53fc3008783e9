import sys

import pyspiel
import pytest
from open_spiel.python.policy import TabularPolicy
from oracles import openspiel_exploitability

import bluffkit
from bluffkit import InputError
from bluffkit.games.loading import load_game
from bluffkit.solvers.regret import ALGORITHMS
from bluffkit.solvers.sequence_form.size import estimate_states


@pytest.mark.parametrize("name", ["kuhn_poker", "leduc_poker"])
@pytest.mark.parametrize(
    ("algorithm", "theirs"), [("cfr", pyspiel.CFRSolver), ("cfr+", pyspiel.CFRPlusSolver)]
)
@pytest.mark.slow
def test_iterates_exactly_as_openspiel_does(solve, name, algorithm, theirs):
    game = pyspiel.load_game(name)
    solver = theirs(game)
    for iteration in range(1, 101):
        solver.evaluate_and_update_policy()
        if iteration in (10, 100):
            expected = pyspiel.exploitability(game, solver.tabular_average_policy())
            result = solve(name, algorithm=algorithm, iterations=iteration)
            assert result.exploitability.upper == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "name",
    [
        "kuhn_poker(players=3)",
        "first_sealed_auction(max_value=4)",
        "goofspiel(num_cards=3,imp_info=true)",
        "matrix_pd",
        "dice(players=3,dice=1,sides=2,single_round=true)",
    ],
)
def test_nash_conv_of_the_written_table_is_openspiels(solve, name):
    result, game = solve(name, iterations=20, engine="sequence_form"), load_game(name)
    policy = bluffkit.load_table(result.table).to_openspiel(game)
    assert result.exploitability.upper == pytest.approx(
        openspiel_exploitability(game, policy), abs=1e-9
    )
    assert sum(gain.upper for gain in result.gains) == pytest.approx(
        result.exploitability.upper * game.num_players()
    )
    assert (result.value is not None) == name.startswith("goofspiel")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("kuhn_poker", -1 / 18),
        ("leduc_poker", -0.085606),
        ("skull(players=2,flowers=1,wins=1)", 0.0979381),
    ],
)
@pytest.mark.slow
def test_finds_the_known_values(solve, name, value):
    result = solve(name, target=1e-5, engine="sequence_form")
    assert result.value.lower - 1e-6 <= value <= result.value.upper + 1e-6
    assert result.value.upper - result.value.lower <= 2e-5


@pytest.mark.parametrize(
    "name", ["dice(dice=1,sides=4,wild=ones)", "dice(dice_by_seat=2v1,sides=2)"]
)
@pytest.mark.slow
def test_agrees_with_the_bid_tree(solve, name):
    walked, grown = solve(name, target=1e-5, engine="sequence_form"), solve(name, target=1e-4)
    assert grown.value.lower <= walked.value.upper + 1e-12
    assert walked.value.lower <= grown.value.upper + 1e-12


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_converges(solve, algorithm):
    assert solve("kuhn_poker", algorithm=algorithm, iterations=2000).exploitability.upper < 1e-3


def test_measures_uniform_and_any_openspiel_policy():
    game = pyspiel.load_game("leduc_poker")
    expected = pyspiel.exploitability(game, pyspiel.UniformRandomPolicy(game))
    for player in "uniform", TabularPolicy(game), pyspiel.UniformRandomPolicy(game):
        assert bluffkit.exploit(game, player).exploitability.upper == pytest.approx(expected)


def test_a_policy_whose_chances_do_not_add_up_is_refused():
    policy = TabularPolicy(pyspiel.load_game("kuhn_poker"))
    policy.action_probability_array[3] = 0.9
    with pytest.raises(InputError, match="not a distribution"):
        bluffkit.exploit("kuhn_poker", policy)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("chess", r"chess is too large: it has .* \de\d+ states.* try"),
        (
            "universal_poker(numRounds=4,numRanks=13,numSuits=4,numHoleCards=2,"
            "numBoardCards=0 3 1 1,firstPlayer=2 1 1 1)",
            "too large",
        ),
        ("dice(players=6)", "too large.*usual engine"),
        ("liars_dice_ir", "imperfect recall"),
        ("negotiation", "sampled chance"),
        ("pig", "pig is too large.*--engine monte_carlo"),
        ("leduc_pokr", "did you mean leduc_poker"),
        ("kuhn_poker(cards=4)", "Unknown parameter 'cards'"),
    ],
)
@pytest.mark.slow
def test_refuses_by_name_what_it_cannot_solve(tmp_path, capfd, name, reason):
    with pytest.raises(InputError, match=reason):
        bluffkit.solve(name, engine="sequence_form", out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
    assert capfd.readouterr().err == ""


def test_the_size_estimate_is_close():
    log_states, whole = estimate_states(pyspiel.load_game("liars_dice"))
    assert whole
    assert 10**log_states == pytest.approx(294_883, rel=0.5)


def test_a_game_deeper_than_pythons_stack_is_solved(solve):
    import own_game

    result = solve(own_game.Centipede({"length": 3 * sys.getrecursionlimit()}), iterations=5)
    assert result.iterations == 5
    assert result.exploitability.exact
