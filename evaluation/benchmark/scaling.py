"""Time a solve from end to end, in a process that is past the costs that no game's size changes."""

import json
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

import psutil

from bluffkit.evaluation.benchmark.solves import peak_so_far
from bluffkit.evaluation.runs.solving import solve
from bluffkit.runtime.memory import memory_in_use

_TINY = "kuhn_poker"


class Cost(NamedTuple):
    exploitability: float
    solving: float  # seconds
    whole: float  # also walking, scoring, writing and plotting
    fixed: float  # what a tiny game takes for all that
    peak: int  # bytes
    before: int


def cost_of(game: str, iterations: int, threads: int) -> Cost:
    command = [sys.executable, "-m", __name__, game, str(iterations), str(threads)]
    return Cost(*json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout))


def _cost_here(game: str, iterations: int, threads: int) -> Cost:
    seconds = []
    for each in _TINY, _TINY, game:  # the first imports and compiles
        with tempfile.TemporaryDirectory() as folder:
            before, start = memory_in_use(), time.perf_counter()
            result = solve(each, iterations=iterations, threads=threads, out=folder)
            seconds.append(time.perf_counter() - start)
    found, peak = result.exploitability.lower, peak_so_far(psutil.Process())
    return Cost(found, result.solve_seconds, seconds[2], seconds[1], peak, before)


if __name__ == "__main__":
    print(json.dumps(_cost_here(sys.argv[1], *map(int, sys.argv[2:]))))
