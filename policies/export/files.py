"""Records in each of the three kinds of file."""

import csv
import json
import re
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from bluffkit.abstractions.own import DEPTH
from bluffkit.policies.export.columns import Columns
from bluffkit.policies.export.records import (
    SIGNED,
    Batch,
    Record,
    plain,
    records_in,
    short_chance,
    short_reach,
)
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.files import read_users_text
from bluffkit.runtime.spreadsheet import read_number, read_sheet

About = dict[str, Any]
GROWTH = 25  # bytes of memory for each on disk, at worst
_ABOUT = "about"
_DECIMALS = re.compile(r"(?<=^[0-9])[.,]0+$")
_COLUMNS = ("round", "position", "hand", "move", "chance", "reach")
_LOOKUP = "lookup"
_ABOUT_SCHEMA = "CREATE TABLE about (key TEXT PRIMARY KEY, value TEXT NOT NULL);"
_SCHEMA = """
CREATE TABLE rows (id INTEGER PRIMARY KEY, round TEXT, position TEXT, hand TEXT, reach REAL);
CREATE TABLE moves (row INTEGER REFERENCES rows, move TEXT, chance REAL, PRIMARY KEY (row, move))
    WITHOUT ROWID;
CREATE VIEW strategy AS
    SELECT round, position, hand, move, chance, reach FROM rows JOIN moves ON row = id;
"""


def _short(record: Record) -> tuple[float, dict[str, float]]:
    moves = {move: short_chance(chance) for move, chance in record.moves.items()}
    return short_reach(record.reach), moves


def _write_json(path: Path, about: About, batches: Iterable[Batch]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    columns = Columns.of(about)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f'{{"about":{encode(about)},\n"rows":[')
        for number, record in enumerate(records_in(batches)):
            row = dict(zip(Record._fields, (*record[:3], *_short(record)), strict=True))
            file.write(
                ("\n", ",\n")[number > 0] + encode(columns.cells(record) if columns else row)
            )
        file.write("\n]}\n")


def _read_json(path: Path) -> tuple[About, list[Record]]:
    document = json.loads(read_users_text(path))
    records, numbered = [], enumerate(document["rows"], 1)
    if columns := Columns.of(document.get(_ABOUT, {})):
        return document[_ABOUT], [columns.record(row, f"{path}, row {n}") for n, row in numbered]
    for number, row in numbered:
        try:
            place = row["round"], row["position"], row.get("hand", "")
            records.append(_record(*place, row.get("reach", 0), row["moves"]))
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            raise InputError(
                f"{path}, row {number}: it needs a round and a position, as text, and its moves "
                "with their chances"
            ) from None
    return document.get(_ABOUT, {}), records


def _write_csv(path: Path, about: About, batches: Iterable[Batch]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer, columns = csv.writer(file), Columns.of(about)
        writer.writerow(names := columns.names if columns else _COLUMNS)
        if columns:  # its rows come first, as a stranger would expect
            writer.writerows(
                map(columns.cells(record).get, names) for record in records_in(batches)
            )
        # Brackets keep a spreadsheet from taking a value for a number, a date or a formula.
        spare = [""] * (len(names) - 3)
        writer.writerows((_ABOUT, key, json.dumps([about[key]]), *spare) for key in about)
        for batch in () if columns else batches:
            if batch.csv_lines:
                file.write(batch.csv_lines())
                continue
            for record in batch.records():
                reach, moves = _short(record)
                writer.writerows((*record[:3], *move, reach) for move in moves.items())


def _read_csv(path: Path) -> tuple[About, list[Record]]:
    about: About = {}
    records: dict[tuple[str, ...], Record] = {}
    wide = []
    for line, cells in read_sheet(path, "an export", _COLUMNS[:-1], GROWTH, [DEPTH]):
        if plain(cells.get(DEPTH) or cells.get("round", "")) == _ABOUT:
            about |= _about_in(cells, f"{path}, line {line}")
            continue
        if DEPTH in cells:
            wide.append((cells, f"{path}, line {line}"))
            continue
        reach = read_number(cells.get("reach") or "0", f"{path}, line {line}: reach")
        fresh = _record(cells["round"], cells["position"], cells["hand"], reach, {})
        moves, move = records.setdefault(fresh[:3], fresh).moves, plain(cells["move"])
        if move in moves:
            raise InputError(f"{path}, line {line}: this row and move are given twice")
        is_negative = move.startswith(SIGNED) and cells["chance"].startswith("-")
        size = read_number(cells["chance"][is_negative:], f"{path}, line {line}: chance")
        moves[move] = -size if is_negative else size
    if columns := Columns.of(about):
        return about, [columns.record(*row) for row in wide]
    return about, list(records.values())


def _about_in(cells: dict[str, str], place: str) -> About:
    """The key and the value are its other two cells, in whatever order the columns are."""
    try:
        value, key = sorted(
            filter(None, cells.values()), key=lambda cell: (cell[0] != "[", plain(cell) == _ABOUT)
        )[:2]
        (own,) = json.loads(value)
    except (TypeError, ValueError):
        raise InputError(f"{place}: the third cell must be one JSON value in brackets") from None
    return {plain(key): own}


def _write_sqlite(path: Path, about: About, batches: Iterable[Batch]) -> None:
    path.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(path)) as database, database:
            database.executescript("PRAGMA journal_mode = OFF;" + _ABOUT_SCHEMA)
            values = [(key, json.dumps(value)) for key, value in about.items()]
            database.executemany("INSERT INTO about VALUES (?, ?)", values)
            if columns := Columns.of(about):
                names = columns.names
                quoted = ('"{}" NUMERIC'.format(name.replace('"', '""')) for name in names)
                database.execute(f"CREATE TABLE {_LOOKUP} ({', '.join(quoted)})")
                database.executemany(
                    f"INSERT INTO {_LOOKUP} VALUES ({', '.join('?' * len(names))})",
                    ([*map(columns.cells(record).get, names)] for record in records_in(batches)),
                )
                return
            database.executescript(_SCHEMA)
            for row, record in enumerate(records_in(batches), 1):
                reach, moves = _short(record)
                database.execute(
                    "INSERT INTO rows VALUES (?, ?, ?, ?, ?)", (row, *record[:3], reach)
                )
                database.executemany(
                    "INSERT INTO moves VALUES (?, ?, ?)", [(row, *move) for move in moves.items()]
                )
            database.execute("CREATE INDEX places ON rows (round, position, hand)")
    except sqlite3.Error as error:
        raise OSError(str(error)) from error


def _read_sqlite(path: Path) -> tuple[About, list[Record]]:
    try:
        with closing(sqlite3.connect(path)) as database:  # a URI cannot name a network share
            database.execute("PRAGMA query_only = ON")
            database.execute("PRAGMA trusted_schema = OFF")
            _check_stored(database, _ABOUT)
            about = {k: json.loads(v) for k, v in database.execute("SELECT key, value FROM about")}
            if columns := Columns.of(about):
                _check_stored(database, _LOOKUP)
                database.row_factory = sqlite3.Row
                rows = enumerate(database.execute(f"SELECT * FROM {_LOOKUP}"), 1)
                return about, [columns.record(dict(row), f"{path}, row {n}") for n, row in rows]
            _check_stored(database, "rows", "moves")
            records = {
                row: _record(*cells, {})
                for row, *cells in database.execute(
                    "SELECT id, round, position, hand, reach FROM rows"
                )
            }
            for row, move, chance in database.execute("SELECT row, move, chance FROM moves"):
                if row in records:
                    records[row].moves[plain(move)] = float(chance)
    except sqlite3.Error as error:
        raise ValueError(error) from error
    return about, list(records.values())


def _check_stored(database: sqlite3.Connection, *names: str) -> None:
    """A view or a generated column in a table's place could compute without end."""
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"
    for name in names:
        columns = database.execute(f"PRAGMA table_xinfo({name})").fetchall()
        if (name,) not in database.execute(query).fetchall() or any(own[-1] for own in columns):
            raise ValueError(name)


def _record(*cells: Any) -> Record:
    round_, position, hand, reach, moves = cells
    is_quoted = position.startswith('"')  # another game's state, in which case matters
    chances = {plain(move): float(chance) for move, chance in moves.items()}
    position = position if is_quoted else plain(position)
    hand = _DECIMALS.sub("", str(hand).strip())  # a spreadsheet takes one die for a number
    return Record(plain(round_), position, plain(hand), float(reach), chances)


class FileKind(NamedTuple):
    endings: tuple[str, ...]
    write: Callable[[Path, About, Iterable[Batch]], None]
    read: Callable[[Path], tuple[About, list[Record]]]


FILE_KINDS = {
    "json": FileKind((".json",), _write_json, _read_json),
    "csv": FileKind((".csv", ".tsv", ".txt"), _write_csv, _read_csv),
    "sqlite": FileKind((".sqlite", ".sqlite3", ".db"), _write_sqlite, _read_sqlite),
}


def kind_by_ending(path: Path) -> str | None:
    ending = path.suffix.lower()
    return next((name for name, kind in FILE_KINDS.items() if ending in kind.endings), None)


def kind_by_content(path: Path) -> str | None:
    """None for a safetensors file, whose header follows its length in eight bytes."""
    with path.open("rb") as file:
        start = file.read(64)
    if start[4:9] == b"\0\0\0\0{":
        return None
    if start.startswith(b"SQLite format 3"):
        return "sqlite"
    first = start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]
    is_comment = first in b"/#" and kind_by_ending(path) != "csv"  # in a sheet it would be a title
    return "json" if first == b"{" or is_comment else "csv"
