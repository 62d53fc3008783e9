import csv
import json
import random
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from positions import played_states, rare_rows_dropped

import bluffkit
from bluffkit import InputError
from bluffkit.games.loading import load_game
from bluffkit.policies.export.writing import has_rows
from bluffkit.policies.sequence_table import PlayerRows, SequenceTable
from bluffkit.policies.table import TABLE_FORMAT
from bluffkit.runtime.archive import read_archive

STORED = Path(__file__).parent / "stored"
NETWORK = STORED.parent / "network" / "v1-table.safetensors.gz"
RUNS = [*sorted(STORED.iterdir()), NETWORK]
FORMATS = ("json", "csv", "sqlite")
each_run = pytest.mark.parametrize("run", RUNS, ids=lambda run: run.name)


def assert_plays_alike(table, other):
    policies = [each.to_openspiel(load_game(table.game)) for each in (table, other)]
    for state in played_states(table, 150):
        assert policies[1](state) == pytest.approx(policies[0](state), abs=1e-4)


@each_run
@pytest.mark.parametrize("format_", [*FORMATS, "table"])
def test_an_export_loads_back_as_the_same_player(run, format_, tmp_path):
    out = bluffkit.export(run, tmp_path / "any name", format=format_).path
    table, loaded = bluffkit.load_table(run), bluffkit.load_table(out)
    if format_ != "table" and not has_rows(table):  # it was fitted, so write those rows again
        table, loaded = loaded, bluffkit.load_table(bluffkit.export(out, tmp_path / "2.csv").path)
    assert_plays_alike(table, loaded)
    assert loaded.exploitability == (table.exploitability if format_ == "table" else None)


@pytest.mark.parametrize("path", sorted(STORED.parent.glob("exported/*")), ids=lambda p: p.name)
def test_a_stored_export_opens(path):
    assert_plays_alike(bluffkit.load_table(STORED / path.stem), bluffkit.load_table(path))


def test_the_three_formats_hold_the_same_rows(tmp_path):
    run = STORED / "v1-bid-trie"
    paths = {name: bluffkit.export(run, tmp_path / f"table.{name}").path for name in FORMATS}
    document = json.loads(paths["json"].read_text())
    expected = {
        (row["round"], row["position"], row["hand"], move, chance, row["reach"])
        for row in document["rows"]
        for move, chance in row["moves"].items()
    }
    with closing(sqlite3.connect(paths["sqlite"])) as database:
        assert set(database.execute("SELECT * FROM strategy")) == expected
    lines = list(csv.reader(paths["csv"].read_text("utf-8-sig").splitlines()))[1:]
    assert {(*c[:4], *map(float, c[4:])) for c in lines if c[0] != "about"} == expected
    assert document["about"]["exploitability"] == vars(bluffkit.load_table(run).exploitability)
    assert document["about"]["rules"]["wild"] == "ones"


def test_reach_is_how_often_a_row_is_used_in_self_play(tmp_path):
    run = bluffkit.load_solved("dice(dice=2)")
    rows = json.loads(bluffkit.export(run, tmp_path / "t.json", round="2v2").path.read_text())[
        "rows"
    ]
    assert {row["round"] for row in rows} == {"2v2"}
    openings = [row for row in rows if row["position"] == "opening"]
    assert sum(row["reach"] for row in openings) == pytest.approx(1, abs=0.01)
    replies = [row for row in rows if row not in openings and " " not in row["position"]]
    bid = max(replies, key=lambda row: row["reach"])["position"]
    made = sum(row["reach"] * row["moves"].get(bid, 0) for row in openings)
    assert sum(row["reach"] for row in rows if row["position"] == bid) == pytest.approx(made, 0.01)


@pytest.mark.parametrize("run", sorted(STORED.iterdir()), ids=lambda run: run.name)
def test_dropping_rare_rows_leaves_a_table_that_still_plays(run, tmp_path):
    whole, thin = bluffkit.export(run, tmp_path / "whole.json"), tmp_path / "thin.json"
    commonest = max(row["reach"] for row in json.loads(whole.path.read_text())["rows"])
    table = rare_rows_dropped(bluffkit.load_table(whole.path), thin, min(0.15, commonest / 2))
    assert 0 < json.loads(thin.read_text())["about"]["rows"] < whole.rows
    assert len(played_states(table, 50)) == 50


@pytest.mark.parametrize("name", ["v1-bid-trie", "v1-information-states"])
def test_an_export_without_its_rare_rows_states_its_own_figure(name, tmp_path):
    whole = bluffkit.load_table(STORED / name)
    thin = bluffkit.export(whole, tmp_path / "thin.json", min_reach=0.15)
    about = json.loads(thin.path.read_text())["about"]
    assert about["exploitability"] == vars(bluffkit.exploit(whole.game, thin.path).exploitability)
    assert about["exploitability"]["lower"] > about["whole_table_exploitability"]["upper"]


def test_some_rounds_alone_claim_no_figure(tmp_path):
    out = bluffkit.export(STORED / "v1-bid-trie", tmp_path / "some.gz", round="2v1").path
    table = bluffkit.load_table(out)
    assert table.exploitability is None
    assert {round_ for (round_, _), trie in table.tries.items() if len(trie.entry_bid)} == {(2, 1)}


def test_a_table_file_has_its_own_heads_up_endings(tmp_path):
    whole = bluffkit.load_solved("dice(players=3,dice=1)")
    arrays = read_archive(bluffkit.export(whole, tmp_path / "t.gz").path, TABLE_FORMAT)[1]
    assert "1v1/opener/entry_bid" in arrays


def test_a_table_file_is_written_without_numba_or_openspiel(tmp_path):
    script = (
        f"import bluffkit, sys; bluffkit.export({str(NETWORK)!r}, {str(tmp_path / 't.gz')!r});"
        "assert not {'numba', 'pyspiel'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_stored_export_of_a_network_gives_back_the_very_weights():
    table, loaded = map(bluffkit.load_table, (NETWORK, NETWORK.with_name("v3-export.json")))
    for name, array in table._blueprint_arrays().items():
        assert np.array_equal(array, loaded._blueprint_arrays()[name]), name


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ({"position": "layer 0; bias", "moves": {"unit 3": 1e9}}, "within 100 of 0"),
        ({"position": "layer 0; bias", "moves": {"unit 3": float("nan")}}, "within 100 of 0"),
        ({"position": "layer 0; bias", "moves": {"unit 64": 1}}, "not a position"),
        ({"position": "layer 9; bias", "moves": {"unit 3": 1}}, "not a position"),
    ],
)
def test_a_mistyped_weight_is_named(row, words, tmp_path):
    document = json.loads(NETWORK.with_name("v3-export.json").read_text())
    document["rows"][0] |= row
    (tmp_path / "t.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=words):
        bluffkit.load_table(tmp_path / "t.json")


def resaved(text, delimiter=",", decimal=".", change=lambda cells: cells, order=list):
    header, *lines = csv.reader(text.splitlines())
    lines = [[*cells[:4], *(cell.replace(".", decimal) for cell in cells[4:])] for cells in lines]
    quoted = (
        delimiter.join('"' + cell.replace('"', '""') + '"' for cell in change(cells))
        for cells in [header, *order(lines)]
    )
    return "\r\n".join(quoted)


def shouted(cells):
    return cells if cells[0] == "about" else [cell.upper() for cell in cells]


@pytest.mark.parametrize("run", ["v1-bid-trie", "v1-pages", "v1-layers-skull"])
@pytest.mark.parametrize(
    ("encoding", "save"),
    [
        ("cp1252", lambda text: resaved(text, ";", ",")),
        ("utf-16", lambda text: resaved(text, "\t")),
        ("utf-8", lambda text: "My strategy\n\n" + resaved(text, order=sorted) + "\n,,,,,\n"),
        ("utf-8", lambda text: resaved(text, change=shouted)),
        ("utf-8", lambda text: resaved(text, change=lambda cells: cells[::-1])),
    ],
)
def test_a_csv_that_a_spreadsheet_saved_again_still_loads(tmp_path, run, encoding, save):
    path = bluffkit.export(STORED / run, tmp_path / "table.csv").path
    table = bluffkit.load_table(path)
    path.write_bytes(save(path.read_text("utf-8-sig")).encode(encoding))
    assert_plays_alike(table, bluffkit.load_table(path))


@given(st.lists(st.text(max_size=8) | st.sampled_from(["=1+1", "007", "-x", "a,\n"]), unique=True))
@pytest.mark.slow
def test_any_information_state_stays_text(tmp_path_factory, keys):
    count = len(keys)
    rows = PlayerRows(keys, np.arange(count + 1), np.arange(count), np.ones(count))
    table, folder = (
        SequenceTable("kuhn_poker(players=2)", [rows, rows]),
        tmp_path_factory.mktemp("x"),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SequenceTable, "action_probabilities", lambda *_: {})
        paths = [bluffkit.export(table, folder / f"table.{name}").path for name in FORMATS]
    for path in paths:
        loaded = bluffkit.load_table(path)
        assert [loaded.lookup(1, key, [99]).moves for key in keys] == [{n: 1} for n in range(count)]
    with paths[1].open(encoding="utf-8-sig", newline="") as file:
        assert not any(cell.startswith(tuple("=+-@")) for line in csv.reader(file) for cell in line)


@each_run
@pytest.mark.parametrize("format_", FORMATS)
def test_a_damaged_export_is_refused_or_still_plays_legally(run, format_, tmp_path):
    path = bluffkit.export(run, tmp_path / "table", format=format_).path
    whole, draws = path.read_bytes(), random.Random(0)
    path.write_bytes(whole[: len(whole) * 3 // 4])
    with pytest.raises(InputError):
        bluffkit.load_table(path)
    for _ in range(12):
        index = draws.randrange(min(len(whole), draws.choice([900, 10**9])))
        path.write_bytes(whole[:index] + bytes([draws.choice(b"0179x-,")]) + whole[index + 1 :])
        with suppress(InputError):
            table = bluffkit.load_table(path)
            assert len(played_states(table, 10)) == 10


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("about,version,[4]", "about,version,[5]", "upgrade"),
        (",challenge,1.0,", ",challenge,0.5,", "add up to 0.5"),
        (",challenge,1.0,", ",challenge,often,", "chance must be a plain number"),
        (",challenge,1.0,", ",9x9,1.0,", "not a position of this game"),
        ("round,position", "colour,position", "no line names the columns"),
    ],
)
def test_a_bad_edit_is_named(tmp_path, old, new, words):
    path = bluffkit.export(STORED / "v1-bid-trie", tmp_path / "table.csv").path
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
    with pytest.raises(InputError, match=words):
        bluffkit.load_table(path)


def test_a_database_cannot_make_the_reader_compute(tmp_path):
    path = bluffkit.export(STORED / "v1-bid-trie", tmp_path / "table.db").path
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            "ALTER TABLE about RENAME TO hidden; CREATE VIEW about AS SELECT * FROM hidden"
        )
    with pytest.raises(InputError, match="not a bluffkit export"):
        bluffkit.load_table(path)


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("taken.json", {}, "exists"),
        ("table.xlsx", {}, "json, csv or sqlite"),
        ("nowhere/table.csv", {}, "writable folder"),
        ("table.csv", {"round": "9v9"}, "no round '9v9'.*'1v1'"),
        ("table.csv", {"min_reach": -1}, "min_reach"),
    ],
)
def test_a_bad_request_writes_nothing(tmp_path, name, options, words):
    (tmp_path / "taken.json").write_text("mine")
    with pytest.raises(InputError, match=words):
        bluffkit.export(STORED / "v1-bid-trie", tmp_path / name, **options)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"taken.json": "mine"}


def test_another_games_actions_are_exported_by_name(solve, tmp_path):
    out = bluffkit.export(solve("kuhn_poker").table, tmp_path / "kuhn.csv").path
    moves = {row["move"] for row in csv.DictReader(out.read_text("utf-8-sig").splitlines())}
    assert {'"Pass" 0', '"Bet" 1'} <= moves


def test_a_packed_table_unpacks_to_the_same_tries_in_less_room():
    table = bluffkit.load_table(
        Path(__file__).parents[2] / "web/js/vectors/bid_trie-packed.safetensors.gz"
    )
    packed, plain = table.packed_arrays(), table.to_arrays()
    again = type(table).from_arrays(table.rules, packed).to_arrays()
    np.testing.assert_equal(again, plain)
    assert sum(each.nbytes for each in packed.values()) < sum(
        each.nbytes for each in plain.values()
    )
