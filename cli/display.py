"""Progress on standard error: a live bar in a terminal, and occasional lines in a log."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from bluffkit.runtime.progress import COMPILING, KEPT, SOLVING, Progress

_COMPILING_NOTE = "the kernels for this machine; they are cached, so this happens once"
_LINE_EVERY = 5.0  # seconds


@contextmanager
def showing_progress() -> Iterator[Progress]:
    if sys.stderr.isatty():
        with _bar() as progress:
            yield progress
    else:
        yield _Log()


@contextmanager
def _bar() -> Iterator[Progress]:
    from rich import progress as widgets  # slow to import, and --help does not need it
    from rich.console import Console

    bar = widgets.Progress(
        widgets.SpinnerColumn(),
        widgets.TextColumn("{task.description}", style="bold", markup=False),
        widgets.BarColumn(bar_width=16),
        widgets.TimeElapsedColumn(),
        widgets.TextColumn("{task.fields[detail]}", markup=False),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
    )
    current, task = "Starting", bar.add_task("Starting", total=None, detail="")

    one_at_a_time = threading.Lock()

    def progress(stage: str, detail: str, fraction: float | None) -> None:
        nonlocal current, task
        if stage in KEPT:
            bar.console.print(f"{stage}: {detail}", markup=False, highlight=False)
            return
        with one_at_a_time:
            if stage != current:
                bar.remove_task(task)
                current, task = (
                    stage,
                    bar.add_task(stage, total=None if fraction is None else 1, detail=""),
                )
            detail = "kernels for this machine; this happens once" if stage == COMPILING else detail
            bar.update(task, completed=min(fraction or 0, 0.999), detail=detail)

    with bar:
        yield progress


class _Log:
    """Quiet through short stages, so that an error is the only line that they leave."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _LINE_EVERY
        self._announced: set[str] = set()

    def __call__(self, stage: str, detail: str, fraction: float | None) -> None:
        is_news = stage in KEPT or (stage in (COMPILING, SOLVING) and stage not in self._announced)
        if is_news or time.monotonic() >= self._due:
            line = f"{stage}: {detail}"
            if stage == COMPILING:
                line = f"{stage} {_COMPILING_NOTE}" if is_news else "Still compiling"
            self._announced.add(stage)
            self._due = time.monotonic() + _LINE_EVERY
            print(line, file=sys.stderr, flush=True)
