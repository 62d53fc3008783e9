"""Advice: whom it assumes, why it says so, and that it agrees with itself."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import bluffkit
from bluffkit import InputError
from bluffkit.cli.main import app
from bluffkit.play import spots
from bluffkit.play.advice import mixes_by_hand
from bluffkit.rules.parameters import parse_rules

pytestmark = pytest.mark.slow
LEAGUE = Path(__file__).parents[2] / "results" / "league"
FOUR = "perudo(players=4)"


def played(opponents, seed, rounds=99, live=None):
    """By one who challenges any bid."""
    live = live or bluffkit.sit_down("perudo", opponents, seed=seed)
    while (view := live.view())["winner"] is None and view["round"] <= rounds:
        live.play("liar" if view["bid"] else "2x2") if view["your_turn"] else live.step()
    return live


@pytest.mark.parametrize("bids", ["3x5 4x5 2x1", "2x3 3x4", "3x4", "5x6"])
def test_heads_up_the_picture_of_every_hand_is_each_hands_own_advice(bids):
    picture = mixes_by_hand(parse_rules("perudo"), bids.split(), hand="13455", others=[4])
    for hand in ("1 3 3 3 3", "1 2 3 6 6", "1 2 2 2 5", "3 4 5 5 6"):
        advice = bluffkit.advise("perudo", bids, hand=hand, others=[4])
        assert advice.moves == pytest.approx(picture[hand])


def test_the_picture_of_every_hand_is_each_hands_own_advice():
    moves = ["3x5", "4x5", "2x1"]
    picture = mixes_by_hand(parse_rules(FOUR), moves, hand="13455")
    for hand in ("1 3 3 3 3", "2 2 3 4 6", "1 1 1 5 6"):
        advice = bluffkit.advise(FOUR, moves, hand=hand)
        assert advice.moves == picture[hand]
        assert min(map(advice.values.get, advice.moves)) > max(advice.values.values()) - 0.005
    assert "challenge" not in picture["1 3 3 3 3"]


def test_it_says_whom_it_assumes_and_why_and_shows_the_natural_moves():
    command = ["advise", "perudo", "--players", "4", "22346", "3x3", "3x5", "4x3"]
    said = CliRunner().invoke(app, command).stdout
    answer = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert (answer["against"], answer["natural"]) == ("person", ["5x3", "5x2", "challenge"])
    assert 0 < answer["trust"] < 1
    assert 0 <= answer["gain"] < 0.001
    assert len(answer["why"]) in (2, 3)
    assert "the next player calls it" in answer["why"][1]
    assert "4x1" not in answer["moves"]
    for words in (*answer["why"], answer["assumed"], "5x3 (5 threes)", "challenge"):
        assert words in said
    solvers = json.loads(CliRunner().invoke(app, [*command, "--trust", "0", "--json"]).stdout)
    assert (solvers["against"], solvers["trust"], solvers["among_solvers"]) == (None, 0, None)
    assert answer["among_solvers"] == next(iter(solvers["moves"]))
    assert "At a table of solvers" in answer["assumed"]


def test_heads_up_it_is_an_equilibrium_unless_a_rival_is_named():
    plain, named = (
        bluffkit.advise("perudo", "3x4", hand="12446", **more)
        for more in ({}, {"against": "person"})
    )
    assert (plain.against, plain.trust, named.against, named.trust) == (None, 0, "person", 1)
    assert max(named.values.values()) > max(plain.values.values())


def test_a_saved_match_teaches_it_the_rivals(tmp_path):
    def called(kind):
        played([str(LEAGUE / f"perudo-{kind}.toml")] * 3, 1).save(tmp_path / "match.json")
        advice = bluffkit.advise(FOUR, "5x3", hand="22446", match=tmp_path / "match.json")
        assert advice.likely_hands[0]["habits"]
        return advice.values["8x2"]

    assert called("slow-caller") > called("hair-trigger") + 0.01
    with pytest.raises(InputError, match="has 6 players, but the match began with 4"):
        bluffkit.advise("perudo(players=6)", hand="22446", match=tmp_path / "match.json")
    with pytest.raises(InputError, match="a match of dice, not of skull"):
        bluffkit.advise("skull", match=tmp_path / "match.json")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"trust": 1.5}, "trust must be"),
        ({"against": "shark"}, "not known in advance"),
        ({"against": "captain"}, "not known in advance"),
        ({"against": "persno"}, "person"),
        ({"match": "nowhere.json"}, "no saved match"),
    ],
)
def test_a_bad_assumption_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        bluffkit.advise(FOUR, hand="12345", **options)


def test_a_review_of_several_matches_names_the_costliest_habit(tmp_path):
    paths = [tmp_path / f"{seed}.json" for seed in range(2)]
    for seed, path in enumerate(paths):
        played(["teacher"] * 2, seed, rounds=3).save(path)
    result = bluffkit.review(paths)
    assert result.habits[0]["habit"] == "challenge where a raise is worth more"
    assert sum(habit["cost"] for habit in result.habits) == pytest.approx(-result.skill)
    assert {row["match"] for row in result.moves} == {0, 1}
    said = CliRunner().invoke(app, ["review", *map(str, paths)]).stdout
    assert "You challenge where a raise is worth more." in said


def test_a_live_match_prices_each_choice_as_it_is_made(monkeypatch):
    live = bluffkit.sit_down("perudo(dice=2)", ["teacher"] * 2, seed=4)
    live.prepares_review = True
    monkeypatch.setattr("bluffkit.play.live_match.prepare_advice", spots.advice_at)
    played((), 0, live=live)
    monkeypatch.setattr(spots, "advise", None)
    assert live.review()


def test_search_plays_rules_that_have_no_table():
    won = bluffkit.match("bluff(dice=2)", ["search", "uniform", "uniform"], games=24, seed=1)
    assert won.players[0].ci95[0] > 1 / 3
