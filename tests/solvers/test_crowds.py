"""`solve --against PLAYER --trust P` with three or more players."""

import json

import numba
import pytest

import bluffkit
from bluffkit.games.loading import load_game
from bluffkit.rules import tally
from bluffkit.solvers.crowd import draw_seats

pytestmark = pytest.mark.slow


@numba.njit
def seats_taken(trust, present, stream):
    return draw_seats(trust, present, stream)


@pytest.mark.parametrize("trust", [0.0, 0.2, 1.0])
def test_a_learner_meets_the_crowd_as_often_as_it_trusts(trust):
    draws = [seats_taken(trust, tally.pack([2, 0, 1, 5]), stream) for stream in range(20_000)]
    assert set(draws) <= {0, 0b1100, 0b1001, 0b0101}
    others = [taken != 0 for taken in draws if not taken >> 2 & 1]
    assert sum(others) / len(others) == pytest.approx(trust, abs=0.015)


@pytest.mark.parametrize(
    ("game", "rival", "options"),
    [
        ("perudo(players=3,dice=2)", "sailor", {"iterations": 600}),
        ("skull(players=3)", "gardener", {"iterations": 8_000}),
        pytest.param(
            "dice(players=3,dice=2)",
            "sailor",
            {"iterations": 8000, "engine": "monte_carlo"},
            marks=pytest.mark.thorough,
        ),
    ],
)
def test_a_table_for_a_crowd_wins_more_there_than_solved_does(game, rival, options, solve):
    run = solve(game, against=rival, threads=1, **options)
    own, usual = (
        bluffkit.match(game, [each, rival, rival], games=3000, seed=4).players[0]
        for each in (run.table, "solved")
    )
    assert own.ci95[0] > usual.ci95[1]
    assert run.winnings.lower - 0.05 < own.mean_payoff < run.winnings.upper + 0.05


@pytest.mark.thorough
@pytest.mark.parametrize("game", ["perudo(players=3,dice=2)", "skull(players=3)"])
def test_a_run_against_person_resumes_as_if_it_had_not_stopped(game, solve):
    options = {"against": "person", "trust": 0.3, "threads": 1}
    whole, half = (solve(game, iterations=count, **options).table for count in (256, 128))
    bluffkit.resume(half.parent, iterations=128, threads=1)
    first, second = (bluffkit.load_table(each)._blueprint_arrays() for each in (whole, half))
    assert all((first[name] == second[name]).all() for name in first)
    assert json.loads((half.parent / "settings.json").read_text())["against"] == "person"


def test_any_game_for_three_gets_a_best_response_at_full_trust(solve):
    from open_spiel.python.algorithms.exploitability import nash_conv
    from open_spiel.python.policy import UniformRandomPolicy

    game = load_game("kuhn_poker(players=3)")
    run = solve(game, against="uniform", target=1e-6)
    assert run.stopped_by == "target"
    assert run.winnings.lower == pytest.approx(nash_conv(game, UniformRandomPolicy(game)) / 3, 1e-4)
    wary = solve(game, against="uniform", trust=0.1, iterations=2000)
    assert wary.exploitability.upper < run.exploitability.upper / 3
    assert 0 < wary.winnings.lower < run.winnings.lower
