"""Time whole `solve` commands. Each has a process of its own, so that its memory is its own."""

import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from bluffkit.evaluation.benchmark.timing import ROUNDS, Spread
from bluffkit.evaluation.benchmark.yardstick import Yardstick
from bluffkit.runtime.progress import Progress

_SPAN = 25.0  # seconds within which a solve is repeated


class Run(NamedTuple):
    result: dict[str, Any]  # its JSON
    wall: float  # seconds for the whole command
    peak: int  # bytes

    @property
    def seconds(self) -> float:
        return float(self.result["solve_seconds"])


class Timed(NamedTuple):
    run: Run  # the median one
    runs: int
    in_yardsticks: Spread
    times_one_thread: Spread | None


class Solver(NamedTuple):
    threads: int
    yardstick: Yardstick
    progress: Progress

    def time(self, arguments: str, scales: bool = False) -> Timed:
        """Each run is set against Y just before it and just after, and against one thread."""
        runs, ratios, gains = list[Run](), list[float](), list[float]()
        before, start = self.yardstick.sample(), time.perf_counter()
        for done in range(1, ROUNDS + 1):
            runs.append(run := self.run(arguments))
            after = self.yardstick.sample()
            ratios += [run.seconds / before, run.seconds / after]
            before = after
            if scales and self.threads > 1:
                gains.append(self._replace(threads=1).run(arguments).seconds / run.seconds)
                before = self.yardstick.sample()
            if (time.perf_counter() - start) / done * (done + 1) > _SPAN:
                break
        middle = sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]
        # The first run may have had to compile, which takes more memory than a small solve.
        middle = middle._replace(peak=max(run.peak for run in runs[len(runs) > 1 :]))
        return Timed(middle, len(runs), Spread.of(ratios), Spread.of(gains) if gains else None)

    def time_first(self, arguments: str) -> tuple[Run, Run]:
        """With an empty cache, and again with that cache."""
        with tempfile.TemporaryDirectory() as cache:
            return self.run(arguments, cache), self.run(arguments, cache)

    def run(self, arguments: str, cache: str | None = None) -> Run:
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "bluffkit", "solve", *arguments.split(), "--json"]
            command += ["--threads", str(self.threads), "--out", folder]
            settings = os.environ | ({"BLUFFKIT_CACHE": cache} if cache else {})
            log, peak, start = Path(folder, "log"), 0, time.perf_counter()
            with (
                log.open("w") as errors,
                psutil.Popen(command, stdout=subprocess.PIPE, stderr=errors, env=settings) as child,
            ):
                while child.poll() is None:
                    self.progress("Timing", f"solve {arguments}", None)
                    peak = max(peak, peak_so_far(child))
                    time.sleep(0.02)
                wall, output = time.perf_counter() - start, child.stdout.read()
            if child.returncode:
                reason = log.read_text().strip().splitlines()[-1:]
                raise OSError(f"solve {arguments} failed: {reason}")
        return Run(json.loads(output), wall, peak)


def peak_so_far(process: psutil.Process) -> int:
    """Linux keeps the true peak. Elsewhere one that passes between two looks is missed."""
    with contextlib.suppress(OSError, psutil.Error):
        status = Path(f"/proc/{process.pid}/status").read_text() if psutil.LINUX else ""
        found = re.search(r"VmHWM:\s*(\d+)", status)
        return 1024 * int(found[1]) if found else int(process.memory_info().rss)
    return 0
