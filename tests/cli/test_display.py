import io
import sys
import time

from rich.progress import Progress

from bluffkit.cli.display import showing_progress
from bluffkit.runtime.threads import Workers


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_the_bar_takes_reports_from_many_threads(monkeypatch):
    def remove_slowly(bar, task, remove=Progress.remove_task):
        remove(bar, task)
        time.sleep(0.001)  # long enough for another thread to arrive

    monkeypatch.setattr(Progress, "remove_task", remove_slowly)
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setenv("TERM", "xterm")
    with showing_progress() as progress:
        Workers(4).map(lambda number: progress(f"Stage {number}", "", None), range(40))
        progress("Solving", "[bold]x", 0.5)
    assert "[bold]x" in terminal.getvalue()
