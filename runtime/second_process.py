"""Fill the kernel cache from a second process, since numba compiles on one thread only.

Nothing depends on that process. Whatever it has not compiled, the first compiles for itself.
"""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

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
    """Run a module's function elsewhere, silently, and for no longer than this block."""
    process = _start([job.__module__, job.__name__, argument, *map(str, sys.path)])
    if process is None:
        yield
        return
    with process:
        try:
            yield
        finally:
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
