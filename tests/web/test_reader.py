"""The JavaScript reader, against Python."""

import json
import subprocess
from pathlib import Path

import pytest
from positions import in_words, plain, played_states, rare_rows_dropped
from tools import needed

import bluffkit
import bluffkit.web

pytestmark = pytest.mark.slow

READER = Path(bluffkit.web.__file__).parent / "static" / "bluffkit.js"


def ask_node(table, positions, folder):
    path = bluffkit.export(table, folder / "table.json").path
    command = [needed("node"), Path(__file__).with_name("answer.mjs"), READER, path]
    return json.loads(subprocess.check_output(command, input=json.dumps(positions), text=True))


def check_against_python(table, folder, stray, count=1000):
    positions = list(map(plain, played_states, rare_rows_dropped(table, count, stray)))
    for position, answer in zip(positions, ask_node(table, positions, folder), strict=True):
        advice = table.lookup(**position)
        expected = in_words(advice.moves)
        assert answer["fallback"] == advice.fallback or expected == {"challenge": 1}, position
        assert answer.get("moves") == pytest.approx(expected, abs=1e-6), position
        assert answer["drawn"] in expected


@pytest.mark.parametrize("game", ["dice(dice=2)", "dice(players=6,dice=2,wild=ones)"])
def test_it_answers_as_python_does_on_a_thousand_positions(game, tmp_path):
    check_against_python(bluffkit.load_solved(game), tmp_path, stray=0.15)


@pytest.mark.parametrize(("game", "has_endings"), [("skull", True), ("skull(players=6)", False)])
def test_it_keeps_the_same_ranges_as_python_for_a_table_of_trees(game, has_endings, tmp_path):
    whole, path = bluffkit.load_solved(game), tmp_path / "pruned.json"
    table = rare_rows_dropped(whole, path, 1e-3, "full")
    if has_endings:
        table = whole._with_blueprint(whole._rules, table._blueprint)
    check_against_python(table, tmp_path, stray=0.15, count=400)


@pytest.mark.parametrize(
    ("game", "abstraction"),
    [
        ("dice(players=4,bidding=quantity_first,wild=highest,single_round=true)", "fine"),
        ("dice(players=3,dice=1,sides=3,single_round=true)", "exact"),
        ("skull(players=6,flowers=1,wins=1)", "fine"),
    ],
)
def test_it_reads_other_rules_and_abstractions_too(solve, game, abstraction, tmp_path):
    run = solve(game, abstraction=abstraction, iterations=6000)
    check_against_python(bluffkit.load_table(run.table), tmp_path, stray=0.2)


def test_it_refuses_what_cannot_be(tmp_path):
    table = bluffkit.load_solved("dice(dice=1)")
    positions = [
        {"hand": [7], "opposing_dice": 1},
        {"hand": [1], "opposing_dice": 1, "bids": [[2, 2], [1, 2]]},
        {"hand": [1], "opposing_dice": [1, 1]},
    ]
    assert all("error" in answer for answer in ask_node(table, positions, tmp_path))
