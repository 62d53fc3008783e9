"""Abstractions of a user's own, and lookup tables that are fitted to a player."""

import csv
import re
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from own_abstractions import OWN_ABSTRACTIONS
from positions import in_words, plain, played_states
from tools import needed

import bluffkit
from bluffkit import Abstraction, InputError
from bluffkit.abstractions import dice_features, skull_features
from bluffkit.abstractions.layers import new_scratch
from bluffkit.abstractions.own import abstraction_for, labels_of, value_of
from bluffkit.games.loading import load_game
from bluffkit.policies.fitting import Fit, Sample, by_frequency, by_score

pytestmark = pytest.mark.slow
EXAMPLES, PERUDO = Path(__file__).parents[2] / "examples", "perudo(players=4)"


@pytest.fixture(scope="module")
def perudo(tmp_path_factory):
    return bluffkit.export("solved", tmp_path_factory.mktemp("x") / "p.csv", game=PERUDO, rows=2000)


def features_at(table, state):
    position, memory, holding, _ = table.situation(state.match, {})
    table.policy.summarise_at(position, memory, holding, scratch := new_scratch())
    known = table.rules.spec.features
    return {
        name: value_of(labels_of(known, name)[scratch.features[list(known.FEATURES).index(name)]])
        for name in table.blueprint.abstraction.names
    }


def test_a_fitted_table_is_small_and_nearly_holds_its_own(perudo):
    assert 1900 < perudo.rows <= 2000
    assert perudo.size == perudo.path.stat().st_size < 250_000
    played = bluffkit.match(PERUDO, [perudo.path, *["solved"] * 3], games=4000, seed=3).players[0]
    assert 0.75 < 4 * played.win_rate == pytest.approx(perudo.share, abs=0.12)
    assert played.conduct["fallback_rate"] == 0
    lines = list(csv.DictReader(perudo.path.read_text("utf-8-sig").splitlines()))
    assert sum(line["depth"] != "about" for line in lines) == perudo.rows


def test_the_reader_in_lua_answers_as_python_does(perudo):
    table, reader = bluffkit.load_table(perudo.path), EXAMPLES / "lookup.lua"
    assert len(reader.read_text().splitlines()) <= 50
    positions = [plain(state) for state in played_states(table, 600, 0.2)[::5]]
    assert any(each.get("palifico") for each in positions)
    for position in positions:
        words = [str(position[name]) for name in ("hand", "opposing_dice", "bids")]
        command = [needed("lua5.4"), reader, perudo.path, *words, *["p"] * ("palifico" in position)]
        lines = subprocess.check_output(command, text=True).splitlines()
        found = {move: float(chance) for move, chance in map(str.split, lines)}
        assert found == pytest.approx(in_words(table.lookup(**position).moves), abs=1e-3), position


def test_the_query_finds_the_row_that_plays(perudo, tmp_path):
    table = bluffkit.load_table(perudo.path)
    with closing(sqlite3.connect(bluffkit.export(table, tmp_path / "p.db").path)) as database:
        database.row_factory, calls = sqlite3.Row, []
        for state in played_states(table, 200, 0.0):
            query = (EXAMPLES / "lookup.sql").read_text()
            row = database.execute(query, features_at(table, state)).fetchone()
            call = table.lookup(**plain(state)).moves.get("challenge", 0)
            calls.append(abs(call - (row["p_challenge"] or 0)) < 1e-3)
    assert np.mean(calls) > 0.97  # elsewhere some of the row's bids are not legal


def test_the_counting_features_are_as_a_player_would_work_them_out(perudo):
    state = load_game(PERUDO).new_initial_state()
    for face in [2] * 10 + [1, 3, 3, 5, 6] + [2] * 5:
        state.apply_action(face - 1)
    for bid in ("5-3", "7-3"):
        state.apply_action(state.string_to_action(bid))
    assert features_at(bluffkit.load_table(perudo.path), state) == {
        **{"facing": "bid", "heads_up": 0, "palifico": 0, "face": 3, "dice": 20, "rise": 2},
        **{"best_face": 6, "best_held": 2, "wild_held": 1},
        **{"own_dice": 5, "next_dice": 5, "bidder_dice": 5},
        **{"held": 3, "margin": 3 + 5 - 7, "best_margin": 2 + 5 - 7, "wild_margin": 1 + 2 - 4},
        **{"support": 2, "best_support": 0, "left_over": 0, "dice_up_to": 21},
    }


def test_a_size_is_met_by_fewer_rows(tmp_path):
    made = bluffkit.export("card", tmp_path / "card.json", game=PERUDO, max_size="30KB")
    assert 24_000 < made.size <= 30_000
    assert made.share > 0.7


def test_a_bot_in_python_is_fitted_too(tmp_path, monkeypatch):
    monkeypatch.setattr("bluffkit.evaluation.imitation._THROUGH_OPENSPIEL", 3000)
    game = "skull(players=3)"
    made = bluffkit.export(
        lambda loaded, seat: bluffkit.make_bot(loaded, "gardener", seat),
        tmp_path / "t.db",
        game=game,
    )
    assert made.share_ci95[1] > 0.9
    assert bluffkit.load_table(made.path).lookup(0).moves.keys() == {"flower"}


def test_rows_go_first_where_they_gain_most():
    codes = np.array(
        [[0, case] for case in (0, 1, 2) for _ in range((90, 40, 10)[case])], np.uint32
    )
    numbers = np.eye(4, dtype=np.float32)[codes[:, 1]]
    numbers[:, -1] = 1
    fit = Fit(Abstraction([["a"], ["b"]]), {"a": 1, "b": 3}, Sample(codes, numbers), by_frequency)
    two = fit.blueprint(2, 0.05)
    assert two.rows.code.tolist() == [0, 0, 0]
    assert two.rows.entry_slot.tolist() == [1, 2, 0]  # the coarser row plays what is left to it
    assert fit.blueprint().row_count == 4


def test_a_move_that_is_sometimes_shunned_loses_to_one_that_is_always_fair():
    scores = np.array([[9.0, 7.0], [-6.0, 7.0], [9.0, 6.0]], np.float32)
    assert by_score(scores.mean(axis=0, keepdims=True))[0, 1] > 0.99


@pytest.mark.parametrize("game", OWN_ABSTRACTIONS)
def test_own_features_and_actions_are_solved_resumed_and_exported(game, solve, tmp_path):
    run = solve(game, abstraction=OWN_ABSTRACTIONS[game], iterations=1500, threads=1)
    again = bluffkit.resume(run.table.parent, iterations=500)
    table = bluffkit.load_table(again.table)
    assert 2 <= run.rows <= again.rows == table.blueprint.row_count <= 14
    assert list(table.blueprint.abstraction.actions) == list(OWN_ABSTRACTIONS[game].actions)
    fitted = bluffkit.load_table(bluffkit.export(table, tmp_path / "t.csv", rows=40).path)
    for state in played_states(fitted, 150, 0.0):
        seen, answer = state.to_dict(), fitted.lookup(**plain(state))
        if "dice" in game and not answer.fallback:
            quantity, face = seen["bids"][-1] if seen["bids"] else (0, 6)
            assert answer.moves.keys() <= {"challenge", (quantity + 1, face)}
        elif not answer.fallback:
            bid = state.match.now.position.auction.bid
            assert {move for move in answer.moves if "bid" in move} <= {f"bid {bid + 1}"}
    assert bluffkit.match(game, [table, "uniform", "uniform"], games=900).players[0].win_rate > 0.45


@pytest.mark.parametrize(
    "text",
    [
        'layers = [["face", "odds"], ["own_dice"]]',
        '\ufeffLayers = [\r\n  [" Face", "odds"], # first\r\n  "own dice",\r\n]\r\n',
    ],
)
def test_a_file_is_read_as_people_type_it(text, tmp_path):
    (tmp_path / "a.toml").write_text(text, "utf-8", newline="")
    read = abstraction_for(dice_features, tmp_path / "a.toml")
    assert read == Abstraction((("face", "odds"), ("own_dice",)))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('layers = [["fase"]]', "no feature 'fase'.*face.*sixes"),
        ('layers = [["face"], ["face"]]', "face twice"),
        ("layers = []", "lists of features"),
        ("layers = [[]]", "none of them empty"),
        ("layers = [[3]]", "no feature 3"),
        ('layer = [["face"]]', "layers or actions"),
        ('layers = [["face"]]\nactions = "few"', "fine, every or plain"),
        ('layers = [["seating", "bids"]]', "too many cases"),
        ("layers = [[face]]", "not valid TOML"),
    ],
)
def test_a_mistake_in_the_file_is_named_and_nothing_is_written(text, words, tmp_path):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(InputError, match=words):
        bluffkit.solve(PERUDO, abstraction=tmp_path / "a.toml", out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("features", "actions", "words"),
    [
        ({"x": lambda luck: 0}, "plain", "no feature 'luck'"),
        ({"x": lambda bid: 1 / bid}, "plain", "at bid=0: ZeroDivisionError"),
        ({"x": lambda bid: bid / 7}, "plain", "whole numbers or short words"),
        ({"x": lambda bid: "=cmd"}, "plain", "whole numbers or short words"),
        ({"x": lambda bids: 0}, "plain", "16,777,216 cases"),
        ({"x": 3}, "plain", "must be a function"),
        ({"x": lambda: 0, "bid": lambda: 0}, "plain", "bid is taken"),
        ({"x": lambda: 0}, {"go": lambda: "fold"}, "the action go: a move is"),
    ],
)
def test_a_mistake_in_python_is_named(features, actions, words):
    with pytest.raises(InputError, match=words):
        abstraction_for(skull_features, Abstraction([["x"]], features, actions))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (r"\n1,bid,0,0,", "\n2,bid,0,0,", "margin is empty, in a row whose depth is 2"),
        (r"\n1,bid,0,0,", "\n1,bed,0,0,", "not a position"),
        (r"\n1,bid,0,0,", "\n1,bid,1,0,", "given twice"),
    ],
)
def test_a_bad_edit_of_a_lookup_table_is_named(perudo, old, new, words, tmp_path):
    (tmp_path / "t.csv").write_text(re.sub(old, new, perudo.path.read_text("utf-8")), "utf-8")
    with pytest.raises(InputError, match=words):
        bluffkit.load_table(tmp_path / "t.csv")


@pytest.mark.parametrize(
    ("player", "options", "words"),
    [
        ("card", {}, "needs a game"),
        ("solved", {"game": PERUDO, "round": "5v5"}, "only an exact heads-up table"),
        ("solved", {"game": PERUDO, "rows": 2}, "first layer alone needs"),
        ("solved", {"game": PERUDO, "abstraction": "finer"}, "fine, coarse, exact or counting"),
        ("captain", {"game": PERUDO}, "honest player"),
        ("uniform", {"game": "kuhn_poker"}, "dice or Skull"),
    ],
)
def test_what_cannot_be_fitted_writes_nothing(player, options, words, tmp_path):
    with pytest.raises(InputError, match=words):
        bluffkit.export(player, tmp_path / "t.csv", **options)
    assert not list(tmp_path.iterdir())
