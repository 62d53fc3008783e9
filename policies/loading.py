"""Open a table of any kind."""

import functools
import os
from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import Any

from bluffkit.policies.game_table import GameTable
from bluffkit.policies.sequence_table import KEYINGS, SequenceTable
from bluffkit.policies.table import TABLE_FILE, TABLE_FORMAT, Table
from bluffkit.rules.parameters import Rules, parse_rules
from bluffkit.runtime.archive import PACKED, Arrays, is_packed, read_archive, reading, require
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.files import refusing_bad_paths
from bluffkit.runtime.memory import check_room

_KINDS = ("bid_trie", "pages", "layers", "network", "range_network", "trees", *KEYINGS)


@refusing_bad_paths()
def load_table(path: str | os.PathLike[str]) -> Table:
    """Read a table file, a run's table or an export. Neither numba nor OpenSpiel is needed."""
    path = Path(path)
    if path.is_dir():
        path /= TABLE_FILE
    if path.is_file() and path.suffix not in (Path(TABLE_FILE).suffix, PACKED):
        exported = _load_export(path)
        if exported is not None:
            return exported
    header, arrays = read_archive(path, TABLE_FORMAT)
    with reading(path, TABLE_FORMAT):
        rules = _known_rules(header, path)
        if rules and _lacks_heads_up_part(rules, arrays):
            beside = path.with_name(shipped_name(rules.heads_up()))
            shipped = shipped_path(rules.heads_up())
            duel = (
                load_table(beside)
                if beside.is_file() and beside != shipped
                else read_shipped(shipped)
            )
            require(isinstance(duel, rules.spec.table))
            assert isinstance(duel, GameTable)
            table = duel.with_blueprint(rules, duel.blueprint_in(rules, arrays))
            table.describe_as(header)
            return table
        return _table_from(header, rules, arrays)


@functools.cache
def read_shipped(path: Path) -> Table:
    """Once only, since all the tables of a game share the large part of one file."""
    return load_table(path)


def _lacks_heads_up_part(rules: Rules, arrays: Arrays) -> bool:
    """It then uses the shipped one, or a file of that name beside it."""
    is_blueprint_alone = all(name.startswith("book/") for name in arrays)
    return is_blueprint_alone and rules.hands_over


def shipped_name(rules: Rules) -> str:
    return (
        "-".join([rules.nickname, str(rules.table_seats), *rules.variant.values()])
        + f".safetensors{PACKED}"
    )


def shipped_path(rules: Rules) -> Path:
    return Path(str(resources.files("bluffkit.shipped")), shipped_name(rules))


def _table_from(header: Mapping[str, Any], rules: Rules | None, arrays: Arrays) -> Table:
    if header["kind"] in KEYINGS or rules is None:
        table: Table = SequenceTable.from_arrays(rules or header["game"], arrays)
    else:
        table = rules.spec.table.from_arrays(rules, arrays)
    table.describe_as(header)
    return table


def _known_rules(header: Mapping[str, Any], path: Path) -> Rules | None:
    rules = parse_rules(header["game"])
    require(rules is not None or header["kind"] in KEYINGS or header["kind"] not in _KINDS)
    if header["kind"] not in _KINDS or (rules and header["rules_version"] > rules.version):
        raise InputError(f"{path} was written by a newer bluffkit; upgrade to read it")
    return rules


def _load_export(path: Path) -> Table | None:
    from bluffkit.policies.export.files import FILE_KINDS, GROWTH, kind_by_content
    from bluffkit.policies.export.reading import EXPORT_FORMAT, table_of

    with reading(path, EXPORT_FORMAT):
        kind = None if is_packed(path) else kind_by_content(path)
        if kind is None:
            return None
        check_room(path, GROWTH)
        about, records = FILE_KINDS[kind].read(path)
        EXPORT_FORMAT.check(about, path)
        rules = _known_rules(about, path)
        try:
            arrays = table_of(about, rules, records).to_arrays()
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        # An export can be edited, so nothing vouches for the figures in it.
        return _table_from(about | {"exploitability": None, "value": None}, rules, arrays)
