"""Read CSV as spreadsheets save it: another delimiter, decimal commas, a title, blank rows."""

import csv
import io
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from bluffkit.runtime.errors import InputError
from bluffkit.runtime.files import read_users_text

_DELIMITERS = ",;\t|"
_LONGEST_CELL = 2**24
_GROWTH = 60  # bytes of memory for each on disk, if the cells are short and every row is kept


def read_sheet(
    path: Path, kind: str, required: Sequence[str], growth: float = _GROWTH, *others: Sequence[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row under the line that names these columns, or some others, with its line's number."""
    text = io.StringIO(read_users_text(path, growth), newline=None)
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    for number, line in enumerate(text, 1):
        for delimiter in (
            _DELIMITERS if any(own[0] in line.lower() for own in (required, *others)) else ""
        ):
            header = [_column_name(cell) for cell in line.split(delimiter)]
            if len(header) > 1 and any({*header} >= {*own} for own in (required, *others)):
                yield from _rows(path, text, delimiter, header, number)
                return
    raise InputError(f"{path} is not {kind}: no line names the columns {', '.join(required)}")


def _rows(
    path: Path, text: io.StringIO, delimiter: str, header: list[str], above: int
) -> Iterator[tuple[int, dict[str, str]]]:
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            cells, number = [cell.strip() for cell in row], above + reader.line_num
            if any(cells[len(header) :]):
                raise InputError(f"{path}, line {number}: there are more cells than columns")
            if any(cells):
                yield number, dict(zip(header, cells + [""] * len(header), strict=False))
    except csv.Error as error:
        raise InputError(f"{path}, line {above + reader.line_num}: {error}") from error


def _column_name(cell: str) -> str:
    return "_".join(cell.lower().replace("-", " ").replace('"', " ").split())


def read_number(cell: str, what: str, whole: bool = False) -> float:
    """One of 0 or more. `what` says where the cell is, for the message."""
    # A count has no decimals, so 1,200 must not be read as 1.2.
    text = cell if whole else cell.replace(",", ".")
    try:
        number = float(text[:-1]) / 100 if text.endswith("%") and not whole else float(text)
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf or (whole and not number.is_integer()):
        raise InputError(f"{what} must be a plain number of 0 or more, not {cell!r:.40}")
    return number
