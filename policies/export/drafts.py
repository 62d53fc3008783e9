"""How a table is to be written, so that it can be tried in a scratch file first."""

from pathlib import Path
from typing import NamedTuple

from bluffkit.policies.export.files import FILE_KINDS, About
from bluffkit.policies.export.records import Filter
from bluffkit.policies.export.writing import write_rows
from bluffkit.policies.loading import load_table
from bluffkit.policies.table import PLAIN_FORMAT, TABLE_FILE, TABLE_FORMAT, Table
from bluffkit.runtime.archive import write_archive
from bluffkit.runtime.progress import Progress, silent

TABLE = "table"
_ROOM_FOR_FIGURES = 200  # bytes


class Draft(NamedTuple):
    format: str
    wanted: Filter
    added: About  # to the header
    scratch: Path

    def write(self, table: Table, path: Path, progress: Progress) -> int | None:
        """Returns the number of rows, unless it is a table file."""
        if self.format != TABLE:
            kind = FILE_KINDS[self.format]
            return write_rows(table, path, kind, self.wanted, self.added, progress)
        progress("Writing", path.name, None)
        header, is_limited = table.header() | self.added, self.added["max_size"] is not None
        if is_limited and (packed := table.packed_arrays()):
            write_archive(path, TABLE_FORMAT, header, packed, pack=True)
        else:
            is_plain = path.suffix == Path(TABLE_FILE).suffix and not is_limited
            write_archive(path, PLAIN_FORMAT, header, table.to_arrays(), pack=not is_plain)
        return None

    def size_of(self, table: Table) -> int:
        self.write(table, self.scratch, silent)
        return self.scratch.stat().st_size + _ROOM_FOR_FIGURES

    def as_loaded(self, table: Table, progress: Progress = silent) -> Table:
        self.write(table, self.scratch, progress)
        return load_table(self.scratch)
