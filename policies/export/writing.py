"""Write a table's rows for other programs and for people."""

import itertools
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bluffkit.policies.blueprint import Blueprint
from bluffkit.policies.export import blueprints, states
from bluffkit.policies.export.files import About, FileKind
from bluffkit.policies.export.reading import EXPORT_FORMAT
from bluffkit.policies.export.records import Batch, Filter, Record, batch_of
from bluffkit.policies.game_table import GameTable
from bluffkit.policies.sequence_table import SequenceTable
from bluffkit.policies.table import Table
from bluffkit.runtime.errors import InputError, listed
from bluffkit.runtime.figures import in_bytes
from bluffkit.runtime.files import replacing
from bluffkit.runtime.progress import SIZE, Progress

_SAMPLE = 2_000  # rows from which the size is estimated
_LARGE = 5e6  # bytes


def has_rows(table: Table) -> bool:
    """Whether all of it can be written as it is: a heads-up table, or one blueprint of layers."""
    own = getattr(table, "blueprint", None)
    return own is None or (isinstance(own, Blueprint) and own.fewest == 2)


def write_rows(
    table: Table, out: Path, kind: FileKind, wanted: Filter, added: About, progress: Progress
) -> int:
    """With `added` among what it says about itself. Returns the number of rows."""
    rows, sample = _survey(table, wanted, progress)
    about = EXPORT_FORMAT.stamp(_describe(table) | added | {"rows": rows})
    with tempfile.TemporaryDirectory() as folder:
        with replacing(Path(folder, "sample")) as draft:  # so that an error names the disk
            kind.write(draft, about, [batch_of(sample)])
        size = Path(folder, "sample").stat().st_size * rows / max(len(sample), 1)
    if size > (free := shutil.disk_usage(out.parent).free):
        raise InputError(
            f"{out} would take about {in_bytes(size)}, and its disk has {in_bytes(free)} free; "
            "make room there, or write it to another"
        )
    if size > _LARGE:
        progress(SIZE, f"{rows:,} rows, in about {in_bytes(size)}", None)

    def batches() -> Iterator[Batch]:
        done = 0
        for batch in _batches(table, wanted):
            if -done % 10_000 < batch.size:
                progress("Writing", f"{done:,} of {rows:,} rows", done / rows)
            done += batch.size
            yield batch

    with replacing(out) as draft:
        kind.write(draft, about, batches())
    return rows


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
    if table.blueprint is None:
        yield from table.rules.spec.heads_up_rows.write_heads_up(table, wanted)
    else:
        assert isinstance(table.blueprint, Blueprint)
        yield from blueprints.blueprint_batches(table.rules, table.blueprint, wanted)


def _describe(table: Table) -> About:
    about = table.header()
    if isinstance(table, SequenceTable):
        return about | {"players": len(table.players)}
    assert isinstance(table, GameTable)
    about |= {"rules": table.rules.parameters, "book": None}
    if isinstance(table.blueprint, Blueprint):
        about["book"] = blueprints.describe_blueprint(table.rules, table.blueprint)
    return about
