"""`export`: write a table for other programs, and measure whatever pruning has made of it.

Only pruning loads numba and OpenSpiel.
"""

import os
import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bluffkit.policies.export.files import FILE_KINDS, About, kind_by_ending
from bluffkit.policies.export.records import Filter, plain
from bluffkit.policies.export.writing import write_rows
from bluffkit.policies.game_table import GameTable
from bluffkit.policies.loading import load_table
from bluffkit.policies.table import TABLE_FILE, TABLE_FORMAT, Bounds, Table
from bluffkit.runtime.archive import PACKED, write_archive
from bluffkit.runtime.errors import InputError, check_chance, check_choice, check_whole, shown
from bluffkit.runtime.files import beside, exclusively, refusing_bad_paths
from bluffkit.runtime.progress import Progress, silent
from bluffkit.runtime.threads import Workers

if TYPE_CHECKING:
    from bluffkit.evaluation.exploitability import ExploitResult

_TABLE = "table"
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}
_SIZE = re.compile(r"\s*([0-9]{1,12}(?:\.[0-9]{1,9})?)\s*((?:[kmg]i?)?)b?\s*", re.IGNORECASE)
_ROOM_FOR_FIGURES = 200  # bytes


@dataclass(frozen=True)
class ExportResult:
    path: Path
    rows: int | None  # None for a table file
    size: int  # in bytes
    measured: "ExploitResult | None" = None  # the file, if it was pruned
    whole_table_exploitability: Bounds | None = None  # as the table itself states it

    @property
    def exploitability(self) -> Bounds | None:
        return self.measured.exploitability if self.measured else None


class _Draft(NamedTuple):
    """What is to be written."""

    table: Table
    format: str
    wanted: Filter
    added: About  # to its header

    def write(self, path: Path, progress: Progress) -> int | None:
        if self.format != _TABLE:
            kind = FILE_KINDS[self.format]
            return write_rows(self.table, path, kind, self.wanted, self.added, progress)
        progress("Writing", path.name, None)
        header = self.table.header() | self.added
        is_plain = path.suffix == Path(TABLE_FILE).suffix and self.added["max_size"] is None
        write_archive(path, TABLE_FORMAT, header, self.table.to_arrays(), pack=not is_plain)
        return None

    def as_loaded(self, scratch: Path, progress: Progress) -> Table:
        self.write(scratch, progress)
        return load_table(scratch)


@refusing_bad_paths()
def export(
    table: Table | str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    format: str | None = None,
    round: str | None = None,
    max_size: int | str | None = None,
    min_reach: float = 0.0,
    games: int | None = None,
    threads: int | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> ExportResult:
    """Write a table, or one at a path, as a table file, JSON, CSV or SQLite, as `out` ends.

    `max_size` is in bytes, or as in "200KB". If that or `min_reach` prunes it, the file is measured
    as by `exploit`, which takes `games`.
    """
    out, most = Path(out), _bytes(max_size)
    is_table = out.suffix in (Path(TABLE_FILE).suffix, PACKED)
    name = format.lower() if format else _TABLE if is_table else kind_by_ending(out)
    check_choice("format, unless the file's name ends with it,", name, [_TABLE, *FILE_KINDS])
    check_chance("min_reach", min_reach)
    if games is not None:
        check_whole("games", games, 1, 10**9)
    workers, wanted = (
        Workers(1 if most is None and threads is None else threads),
        Filter(plain(round or ""), min_reach),
    )
    if not isinstance(table, Table) and not Path(table).exists():
        raise InputError(
            f"there is no table at {table}, and bots, levels and cards have none to export: give "
            "solved, a run's folder or a table file"
        )
    with _claiming(out, overwrite), tempfile.TemporaryDirectory() as folder:
        whole = table if isinstance(table, Table) else load_table(table)
        draft = _Draft(whole, str(name), wanted, {"round": wanted.round or None})
        draft.added.update(min_reach=min_reach, max_size=most)
        scratch = Path(folder, "draft")
        if wanted.drops_rows and (name == _TABLE or most is not None):  # filters are on rows
            kept = draft._replace(format="sqlite").as_loaded(Path(folder, "rows"), progress)
            draft = draft._replace(table=kept, wanted=Filter())
        is_pruned, measured = min_reach > 0, None
        if most is not None:
            draft = draft._replace(wanted=Filter(is_terse=True))
            smaller = _fitted(draft, most, scratch, workers, progress)
            is_pruned |= smaller is not draft.table
            draft = draft._replace(table=smaller)
        if is_pruned:
            measured = _measure(draft.as_loaded(scratch, silent), games, threads, progress)
        if is_pruned or wanted.round:
            draft.added.update(_figures(whole, measured))
        rows = draft.write(out, progress)
    return ExportResult(out, rows, out.stat().st_size, measured, whole.exploitability)


def _bytes(size: object) -> int | None:
    if size is None:
        return None
    found = _SIZE.fullmatch(shown(size) if isinstance(size, int) else str(size))
    if found is None or float(found[1]) == 0:
        raise InputError(f"max_size must be a size such as 200KB or 1.5MB, not {shown(size)}")
    return int(float(found[1]) * _UNITS[found[2].lower()])


@contextmanager
def _claiming(out: Path, overwrite: bool) -> Iterator[None]:
    if not out.parent.is_dir() or out.is_dir() or not os.access(out.parent, os.W_OK):
        raise InputError(f"cannot write {out}: it must be a file in a writable folder")
    lock = beside(out, f"{zlib.crc32(os.fsencode(out.name)):x}.lock")
    with exclusively(lock, f"another export is writing {out}"):
        try:
            if out.exists() and not overwrite:
                raise InputError(f"{out} exists: choose another name, or ask to overwrite it")
            yield
        finally:
            with suppress(OSError):  # on Windows, releasing it removes it
                lock.unlink()


def _fitted(draft: _Draft, most: int, scratch: Path, workers: Workers, progress: Progress) -> Table:
    def size_of(table: Table) -> int:
        draft._replace(table=table).write(scratch, silent)
        return scratch.stat().st_size + _ROOM_FOR_FIGURES

    # The rows of a whole table of ours can take minutes to write, so those are tried last.
    is_ours = isinstance(draft.table, GameTable)
    if (draft.format == _TABLE or not is_ours) and size_of(draft.table) <= most:
        return draft.table
    if not isinstance(draft.table, GameTable):
        raise InputError("it does not fit, and only a table of dice or Skull is pruned to a size")

    from bluffkit.runtime.jit import announce_compiling
    from bluffkit.solvers.pruning.fitting import fitted

    with announce_compiling(progress):
        return fitted(draft.table, most, size_of, workers, progress)


def _measure(
    table: Table, games: int | None, threads: int | None, progress: Progress
) -> "ExploitResult | None":
    """None for a user's own game that cannot be loaded by its name, or is too large to walk."""
    from bluffkit.evaluation.exploitability import exploit

    is_ours = isinstance(table, GameTable)
    is_sampled = not is_ours and table.solved_with.get("engine") == "monte_carlo"
    engine = "monte_carlo" if is_sampled else None
    try:
        return exploit(
            table.game, table, engine=engine, games=games, threads=threads, progress=progress
        )
    except InputError:
        if is_ours:
            raise
        return None


def _figures(whole: Table, measured: "ExploitResult | None") -> About:
    return {
        "exploitability": measured and vars(measured.exploitability),
        "value": measured and measured.value and vars(measured.value),
        "whole_table_exploitability": whole.exploitability and vars(whole.exploitability),
    }
