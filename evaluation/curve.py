"""`curve.csv`: a solve's exploitability, and its win rates against the bots, over time."""

import csv
import io
import math
from pathlib import Path

from bluffkit.runtime.errors import InputError
from bluffkit.runtime.files import read_users_text, write_text
from bluffkit.solvers.run_loop import Point

Row = dict[str, float | None]  # None is an empty cell

ITERATIONS, SECONDS = "iterations", "solve_seconds"
LOWER, UPPER = "exploitability_lower", "exploitability_upper"
WIN_RATE, WIN_LOW, WIN_HIGH = "win_rate_", "ci95_low_", "ci95_high_"  # each followed by a bot
_REQUIRED = (ITERATIONS, SECONDS, UPPER)


def row_of(point: Point) -> Row:
    exploitability, value = point.measurement.exploitability, point.measurement.value
    return {
        ITERATIONS: point.iterations,
        SECONDS: round(point.seconds, 6),
        LOWER: exploitability.lower,
        UPPER: exploitability.upper,
        "value_lower": None if value is None else value.lower,
        "value_upper": None if value is None else value.upper,
    }


def write_curve(path: Path, rows: list[Row]) -> None:
    text = io.StringIO()
    columns = list(dict.fromkeys(column for row in rows for column in row))
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    write_text(path, text.getvalue())


def read_curve(path: Path) -> list[Row]:
    """Also as a spreadsheet saves it: another delimiter, decimal commas, a title, blank rows."""
    lines = read_users_text(path).splitlines()
    for number, line in enumerate(lines):
        for delimiter in ",;\t|" if ITERATIONS in line.lower() else "":
            header = [_column_name(cell) for cell in _cells(line, delimiter)]
            if all(column in header for column in _REQUIRED):
                return _read_rows(path, header, delimiter, lines, number + 1)
    raise InputError(f"{path} is not a curve: no line names the columns {', '.join(_REQUIRED)}")


def _read_rows(
    path: Path, header: list[str], delimiter: str, lines: list[str], first: int
) -> list[Row]:
    rows = []
    for number, line in enumerate(lines[first:], first + 1):
        cells = _cells(line, delimiter)
        if not any(cells):
            continue
        if any(cells[len(header) :]):
            raise InputError(f"{path}, line {number}: there are more cells than columns")
        row = {
            column: _number(cell, column, f"{path}, line {number}")
            for column, cell in zip(header, cells, strict=False)
            if column in (*_REQUIRED, LOWER) or column.startswith((WIN_RATE, WIN_LOW, WIN_HIGH))
        }
        if row.get(ITERATIONS) is None or row.get(SECONDS) is None:
            raise InputError(f"{path}, line {number}: {ITERATIONS} and {SECONDS} cannot be empty")
        rows.append(row)
    if not rows:
        raise InputError(f"{path} has no rows")
    return rows


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return [
            cell.strip()
            for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        ]
    except csv.Error:
        return [line]


def _column_name(cell: str) -> str:
    return "_".join(cell.lower().replace("-", " ").split())


def _number(cell: str, column: str, place: str) -> float | None:
    if not cell:
        return None
    try:
        # A count has no decimals, so 1,200 iterations must not be read as 1.2.
        number = float(cell if column == ITERATIONS else cell.replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf or (column == ITERATIONS and not number.is_integer()):
        raise InputError(f"{place}: {column} must be a plain number of 0 or more, not {cell!r:.40}")
    return number
