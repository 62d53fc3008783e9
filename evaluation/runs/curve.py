"""`curve.csv`: a solve's exploitability, and its win rates against the bots, over time."""

import csv
import io
from pathlib import Path

from bluffkit.runtime.errors import InputError
from bluffkit.runtime.files import write_text
from bluffkit.runtime.spreadsheet import read_number, read_sheet
from bluffkit.solvers.run_loop import Point

Row = dict[str, float | None]  # None is an empty cell

ITERATIONS, SECONDS, ROWS = "iterations", "solve_seconds", "rows"
LOWER, UPPER = "exploitability_lower", "exploitability_upper"
SHORTFALL = "shortfall"  # only in a run whose target applies to that
WIN_RATE, WIN_LOW, WIN_HIGH = "win_rate_", "ci95_low_", "ci95_high_"  # each followed by a bot
DEVIATOR = ("deviator_win_rate", "deviator_ci95_low", "deviator_ci95_high", "fair_share")
_AXES, _FIGURES = (ITERATIONS, SECONDS, ROWS), (UPPER, LOWER)
# A user's own curve may have these columns instead. Its figures are taken to be exact.
_EXACT, _SECONDS = "exploitability", "seconds"


def row_of(point: Point) -> Row:
    exploitability, value = point.measurement.exploitability, point.measurement.value
    return {
        ITERATIONS: point.iterations,
        SECONDS: round(point.seconds, 6),
        LOWER: exploitability.lower,
        UPPER: exploitability.upper,
        "value_lower": None if value is None else value.lower,
        "value_upper": None if value is None else value.upper,
    } | _deviator_cells(point)


def _deviator_cells(point: Point) -> Row:
    deviation = point.measurement.deviator
    if deviation is None:
        return {}
    figures = deviation.win_rate, *deviation.ci95, deviation.fair_share
    return {column: round(figure, 5) for column, figure in zip(DEVIATOR, figures, strict=True)}


def write_curve(path: Path, rows: list[Row]) -> None:
    text = io.StringIO()
    columns = list(dict.fromkeys(column for row in rows for column in row))
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    write_text(path, text.getvalue())


def read_curve(path: Path) -> list[Row]:
    rows = []
    for line, cells in read_sheet(path, "a curve", [_EXACT], 60, [UPPER], [LOWER]):
        place = f"{path}, line {line}"
        cells |= dict.fromkeys(_FIGURES, cells[_EXACT]) if _EXACT in cells else {}
        cells |= {SECONDS: cells[_SECONDS]} if _SECONDS in cells else {}
        row: Row = {
            column: read_number(cell, f"{place}: {column}", column in (ITERATIONS, ROWS))
            if cell
            else None
            for column, cell in cells.items()
            if column in (*_AXES, *_FIGURES, SHORTFALL, *DEVIATOR)
            or column.startswith((WIN_RATE, WIN_LOW, WIN_HIGH))
        }
        if any(row.get(column, 0) is None for column in (ITERATIONS, SECONDS)):
            raise InputError(f"{place}: {ITERATIONS} and {SECONDS} cannot be empty")
        rows.append(row)
    if not rows:
        raise InputError(f"{path} has no rows")
    return rows
