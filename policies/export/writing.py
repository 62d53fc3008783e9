"""`export`: write a table for other programs and for people."""

import itertools
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bluffkit.policies.export import blueprints, states, trees
from bluffkit.policies.export.files import FILE_KINDS, About, FileKind, kind_by_ending
from bluffkit.policies.export.games import WORDS
from bluffkit.policies.export.reading import BEFORE_TREES, EXPORT_FORMAT
from bluffkit.policies.export.records import Batch, Filter, Record, plain
from bluffkit.policies.game_table import GameTable
from bluffkit.policies.loading import load_table
from bluffkit.policies.sequence_table import SequenceTable
from bluffkit.policies.skull.tree import TreeBlueprint
from bluffkit.policies.table import Table
from bluffkit.runtime.errors import InputError, check_chance, check_choice, listed
from bluffkit.runtime.files import beside, exclusively, refusing_bad_paths, replacing
from bluffkit.runtime.progress import SIZE, Progress, silent

_SAMPLE = 2_000  # rows from which the size is estimated
_LARGE = 5e6  # bytes


@dataclass(frozen=True)
class ExportResult:
    path: Path
    rows: int
    size: int  # in bytes


@refusing_bad_paths()
def export(
    table: Table | str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    format: str | None = None,
    round: str | None = None,
    min_reach: float = 0.0,
    overwrite: bool = False,
    progress: Progress = silent,
) -> ExportResult:
    """Write a table, or one at a path, as JSON, CSV or SQLite, by default as `out` ends."""
    out, name = Path(out), format.lower() if format else kind_by_ending(Path(out))
    check_choice("format, unless the file's name ends with it,", name, FILE_KINDS)
    check_chance("min_reach", min_reach)
    if not out.parent.is_dir() or out.is_dir() or not os.access(out.parent, os.W_OK):
        raise InputError(f"cannot write {out}: it must be a file in a writable folder")
    lock = beside(out, f"{zlib.crc32(os.fsencode(out.name)):x}.lock")
    with exclusively(lock, f"another export is writing {out}"):
        try:
            if out.exists() and not overwrite:
                raise InputError(f"{out} exists: choose another name, or ask to overwrite it")
            table = table if isinstance(table, Table) else load_table(table)
            wanted = Filter(plain(round or ""), min_reach)
            return _write(table, out, FILE_KINDS[str(name)], wanted, progress)
        finally:
            with suppress(OSError):  # on Windows, releasing it removes it
                lock.unlink()


def _write(
    table: Table, out: Path, kind: FileKind, wanted: Filter, progress: Progress
) -> ExportResult:
    rows, sample = _survey(table, wanted, progress)
    form = EXPORT_FORMAT if table.kind == TreeBlueprint.KIND else BEFORE_TREES
    about = form.stamp(_describe(table, wanted) | {"rows": rows})
    with tempfile.TemporaryDirectory() as folder:
        with replacing(Path(folder, "sample")) as draft:  # so that an error names the disk
            kind.write(draft, about, iter(sample))
        size = Path(folder, "sample").stat().st_size * rows / max(len(sample), 1)
    if size > shutil.disk_usage(out.parent).free:
        raise InputError(f"{out} would take about {size / 1e6:,.0f} MB, which its disk lacks")
    if size > _LARGE:
        progress(SIZE, f"{rows:,} rows, in about {size / 1e6:,.0f} MB", None)

    def records() -> Iterator[Record]:
        spelled = itertools.chain.from_iterable(
            batch.records() for batch in _batches(table, wanted)
        )
        for number, record in enumerate(spelled):
            if number % 10_000 == 0:
                progress("Writing", f"{number:,} of {rows:,} rows", number / rows)
            yield record

    with replacing(out) as draft:
        kind.write(draft, about, records())
    return ExportResult(out, rows, out.stat().st_size)


def _survey(table: Table, wanted: Filter, progress: Progress) -> tuple[int, list[Record]]:
    """The number of rows, and some from all over the table."""
    rows, stride, sample, is_found = 0, 1, list[Record](), not wanted.round
    for number, batch in enumerate(_batches(table, wanted)):
        rows += batch.size
        if number % stride == 0 or not is_found:
            records = list(batch.records())
            is_found |= wanted.allows(records[0].round)
            sample += records * (number % stride == 0)
            progress("Counting", f"{rows:,} rows", None)
        if len(sample) > 2 * _SAMPLE:
            sample, stride = sample[::2], 2 * stride
    if not is_found:
        some = (next(iter(batch.records())).round for batch in _batches(table, Filter("", 1e-3)))
        names = [repr(name) for name, _ in itertools.islice(itertools.groupby(some), 3)]
        raise InputError(
            f"the table has no round {wanted.round!r:.40}; it has {listed(names, 'and')}, say"
        )
    return rows, sample


def _batches(table: Table, wanted: Filter) -> Iterator[Batch]:
    if isinstance(table, SequenceTable):
        yield from states.state_batches(table, wanted)
        return
    assert isinstance(table, GameTable)
    if isinstance(table._blueprint, TreeBlueprint):
        yield from trees.tree_batches(table._blueprint, wanted)
    elif table._blueprint is not None:
        yield from blueprints.blueprint_batches(table._rules, table._blueprint, wanted)
    yield from WORDS[type(table._rules)].write_heads_up(table, wanted)


def _describe(table: Table, wanted: Filter) -> About:
    about = table._header() | {"round": wanted.round or None, "min_reach": wanted.least_reach}
    if wanted != Filter():  # what was measured is the whole table
        about |= {"exploitability": None, "whole_table_exploitability": about["exploitability"]}
    if isinstance(table, SequenceTable):
        return about | {"players": len(table._players)}
    assert isinstance(table, GameTable)
    about |= {"rules": table._rules.parameters, "book": None}
    if isinstance(table._blueprint, TreeBlueprint):
        about["book"] = trees.describe_trees(table._blueprint)
    elif table._blueprint is not None:
        about["book"] = blueprints.describe_blueprint(table._rules, table._blueprint)
    return about
