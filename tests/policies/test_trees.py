import json
from pathlib import Path

import pytest

import bluffkit
from bluffkit import InputError
from bluffkit.policies.skull.tree import TreeBlueprint
from bluffkit.policies.table import TABLE_FORMAT
from bluffkit.runtime.archive import read_archive

# Written by the first version that had trees. Never change them.
STORED = Path(__file__).parent / "trees"


@pytest.fixture(scope="module")
def table():
    return bluffkit.load_table(STORED / "v1-table.safetensors.gz")


def test_a_stored_table_and_its_stored_export_answer_as_they_did(table):
    exported = bluffkit.load_table(STORED / "v2-export.json")
    for position, moves in json.loads((STORED / "answers.json").read_text()):
        assert table.lookup(**position).moves == exported.lookup(**position).moves == moves


@pytest.mark.parametrize(
    ("position", "words"),
    [("always", "overlaps"), ("luck<3", "not a position"), ("bid=1", "not a position")],
)
def test_an_edited_row_that_fits_no_tree_is_named(tmp_path, position, words):
    document = json.loads((STORED / "v2-export.json").read_text())
    document["rows"][0]["position"] = position
    (tmp_path / "edited.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=words):
        bluffkit.load_table(tmp_path / "edited.json")


@pytest.mark.parametrize(("place", "value"), [(0, 255), (0, 99), (-1, 0)])
def test_a_tree_that_would_send_a_kernel_astray_is_refused(table, place, value):
    arrays = {name: array.copy() for name, array in table.blueprint.to_arrays().items()}
    arrays["playing/fact"][place] = value
    with pytest.raises(ValueError, match="inconsistent"):
        TreeBlueprint.from_arrays(arrays)


def test_every_kind_is_written_in_todays_version(table, tmp_path):
    for name, each in (("dice", bluffkit.load_solved("dice(dice=1)")), ("trees", table)):
        path = bluffkit.export(each, tmp_path / f"{name}.json").path
        assert json.loads(path.read_text())["about"]["version"] == 4
        each.save(tmp_path / name)
        assert read_archive(tmp_path / name, TABLE_FORMAT)[0]["version"] == 2
