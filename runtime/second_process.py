"""Fill the kernel cache from a second process, since numba compiles on one thread only.

Nothing depends on that process. Whatever it has not compiled, the first compiles for itself.
"""

import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bluffkit.runtime.jit import announce_compiling
from bluffkit.runtime.threads import available_cores

# Its input closes when the first process ends, however that comes about.
_SCRIPT = """
import gc, importlib, os, sys, threading
threading.Thread(target=lambda: (os.read(0, 1), os._exit(0)), daemon=True).start()
gc.set_threshold(100_000)
_, module, name, argument, *sys.path[:] = sys.argv
getattr(importlib.import_module(module), name)(argument)
"""


@contextmanager
def meanwhile(job: Callable[[str], object], argument: str) -> Iterator[None]:
    """Once this block has to compile, run a module's function elsewhere too, until it ends."""
    started: list[subprocess.Popen[bytes] | None] = []
    thread = threading.get_ident()  # a server's other requests compile too

    def start(*_: object) -> None:
        if not started and threading.get_ident() == thread and available_cores() > 1:
            started.append(_start([job.__module__, job.__name__, argument, *map(str, sys.path)]))

    try:
        with announce_compiling(start):
            yield
    finally:
        for process in filter(None, started):
            with process:
                process.kill()


def _start(arguments: list[str]) -> subprocess.Popen[bytes] | None:
    if not sys.executable or getattr(sys, "frozen", False):  # it would not be Python
        return None
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-c", _SCRIPT, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
    except OSError:
        return None
