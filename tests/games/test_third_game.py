"""A new game gets all of this from its rules alone. test_conformance.py has it too."""

import csv

import coins  # noqa: F401
import pytest
from open_spiel.python.algorithms import expected_game_score, exploitability

import bluffkit
from bluffkit.games.loading import load_game
from bluffkit.rules.parameters import GAMES

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["coins", "coins(players=3,wins=1)"])
def solved(request, tmp_path_factory):
    out = tmp_path_factory.mktemp("coins") / "run"
    return request.param, bluffkit.solve(request.param, iterations=30_000, threads=1, out=out)


def test_monte_carlo_cfr_solves_it_and_exploit_agrees_with_openspiel(solved):
    name, result = solved
    game = load_game(name)
    assert bluffkit.load_table(result.table).solved_with["engine"] == "monte_carlo"
    theirs = exploitability.nash_conv(game, bluffkit.make_policy(game, result.table))
    found = bluffkit.exploit(name, result.table).exploitability
    assert found.exact
    assert found.upper == pytest.approx(theirs / game.num_players())
    assert found.upper == pytest.approx(result.exploitability.upper)
    assert found.upper < 0.02 < 0.1 < bluffkit.exploit(name, "uniform").exploitability.lower


def test_compiled_matches_pay_what_openspiel_expects(solved):
    name, result = solved
    game = load_game(name)
    seats = game.num_players()
    players = [result.table, *["uniform"] * (seats - 1)]
    policies = [bluffkit.make_policy(game, player) for player in players]
    exact = sum(
        expected_game_score.policy_value(
            game.new_initial_state(), policies[seats - seat :] + policies[: seats - seat]
        )[seat]
        for seat in range(seats)
    )
    played = bluffkit.match(name, players)
    assert played.games == 100_000  # as only compiled matches are
    assert played.players[0].mean_payoff == pytest.approx(exact / seats, abs=0.012)


def test_its_table_survives_an_export(solved, tmp_path):
    name, result = solved
    path = bluffkit.export(result.table, tmp_path / "coins.csv").path
    assert "heads" in {row["coin"] for row in csv.DictReader(path.read_text("utf-8").splitlines())}
    again = bluffkit.exploit(name, path).exploitability.upper
    assert again == pytest.approx(result.exploitability.upper, abs=1e-3)


def test_it_gets_advice():
    advice = bluffkit.advise("coins(wins=1)", "two", hand=0)
    assert (advice.moves, advice.values) == ({"call": 1}, {"call": pytest.approx(1, abs=1e-3)})
    advice = bluffkit.advise("coins(players=3)", "one", hand=1)
    assert set(advice.values) == {"call", "two", "three"}
    assert "call" not in advice.moves
    with pytest.raises(bluffkit.InputError, match="move 2"):
        bluffkit.advise("coins", "two one", hand=1)


@pytest.mark.parametrize("ask", [bluffkit.sit_down, bluffkit.load_solved])
def test_what_it_has_no_part_for_is_refused(ask):
    with pytest.raises(bluffkit.InputError):
        ask("coins")


@pytest.mark.parametrize("kind", sorted(GAMES))
def test_every_part_of_a_spec_is_there(kind):
    spec = GAMES[kind].spec
    for part in vars(spec):
        assert (getattr(spec, part) is not None) == spec.has(part)
