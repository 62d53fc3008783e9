"""Open a table of any kind."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bluffkit.lookup.dice_table import DiceTable
from bluffkit.lookup.sequence_table import SequenceTable
from bluffkit.lookup.skull_table import SkullTable
from bluffkit.lookup.table import TABLE_FILE, TABLE_FORMAT, Table
from bluffkit.rules.parameters import DiceRules, Rules, SkullRules, heads_up, parse_rules
from bluffkit.runtime.archive import PACKED, Arrays, read_archive, reading
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.memory import check_room

_KINDS = ("bid_trie", "pages", "layers", "information_states")
_EXPORT_GROWTH = 25  # bytes of memory for each on disk, at worst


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
        _check_known(header, path)
        rules = parse_rules(header["game"])
        if rules and _lacks_heads_up_part(rules, arrays):
            arrays |= read_archive(path.with_name(shipped_name(heads_up(rules))), TABLE_FORMAT)[1]
        return table_from(header, arrays)


def _lacks_heads_up_part(rules: Rules, arrays: Arrays) -> bool:
    """The shipped full tables share theirs, which is in a file beside them."""
    is_book_alone = all(name.startswith("book/") for name in arrays)
    return is_book_alone and rules.players > 2 and not getattr(rules, "single_round", False)


def shipped_name(rules: Rules) -> str:
    """A table for five dice each also plays any smaller start."""
    if isinstance(rules, DiceRules):
        details = [rules.bidding, rules.wild, *[f"{rules.sides}-sides"] * (rules.sides != 6)]
    else:
        assert isinstance(rules, SkullRules)
        details = [f"{rules.flowers}-flowers", f"{rules.wins}-wins"]
    return "-".join([rules.nickname, str(rules.players), *details]) + f".safetensors{PACKED}"


def table_from(header: Mapping[str, Any], arrays: Arrays) -> Table:
    is_dice = isinstance(parse_rules(header["game"]), DiceRules)
    ours: type[Table] = DiceTable if is_dice else SkullTable
    kind = SequenceTable if header["kind"] == "information_states" else ours
    table = kind._from_arrays(header["game"], arrays)
    table._describe_as(header)
    return table


def _check_known(header: Mapping[str, Any], path: Path) -> None:
    rules = parse_rules(header["game"])
    if header["kind"] not in _KINDS or (rules and header["rules_version"] > rules.version):
        raise InputError(f"{path} was written by a newer bluffkit; upgrade to read it")


def _load_export(path: Path) -> Table | None:
    from bluffkit.lookup.export.files import FILE_KINDS, kind_by_content
    from bluffkit.lookup.export.reading import EXPORT_FORMAT, table_of

    with reading(path, EXPORT_FORMAT):
        kind = kind_by_content(path)
        if kind is None:
            return None
        check_room(path, _EXPORT_GROWTH)
        about, records = FILE_KINDS[kind].read(path)
        EXPORT_FORMAT.check(about, path)
        _check_known(about, path)
        try:
            arrays = table_of(about, records)._to_arrays()
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        # An export can be edited, so nothing vouches for the figures in it.
        return table_from(about | {"exploitability": None, "value": None}, arrays)
