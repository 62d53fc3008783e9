"""Open a table of any kind."""

from pathlib import Path

from bluffkit.lookup.dice_table import DiceTable
from bluffkit.lookup.sequence_table import SequenceTable
from bluffkit.lookup.skull_table import SkullTable
from bluffkit.lookup.table import TABLE_FILE, TABLE_FORMAT, Bounds, Table
from bluffkit.rules.parameters import parse_rules
from bluffkit.runtime.archive import read_archive, reading
from bluffkit.runtime.errors import InputError

_KINDS: dict[str, type[Table]] = {
    table.kind: table for table in (DiceTable, SkullTable, SequenceTable)
}


def load_table(path: str | Path) -> Table:
    """Read a table file, or the table in a run's folder. Neither numba nor OpenSpiel is needed."""
    path = Path(path)
    if path.is_dir():
        path /= TABLE_FILE
    header, arrays = read_archive(path, TABLE_FORMAT)
    with reading(path, TABLE_FORMAT):
        rules = parse_rules(header["game"])
        if header["kind"] not in _KINDS or (rules and header["rules_version"] > rules.version):
            raise InputError(f"{path} was written by a newer bluffkit; upgrade to read it")
        table = _KINDS[header["kind"]]._from_arrays(header["game"], arrays)
        table.exploitability = header["exploitability"] and Bounds._from_json(
            header["exploitability"]
        )
        table.value = header["value"] and Bounds._from_json(header["value"])
        table.solved_with = dict(header["solved_with"])
    return table
