"""Ready the process for the command, before anything slow is imported."""

import gc
import io
import os
import sys
from typing import Any

from bluffkit.runtime.interrupts import INTERRUPTED, interrupt_between_imports

_YOUNG_OBJECTS = 100_000  # imports and the compiler make many, and collecting often slows them


class _Unheeded(io.FileIO):
    """Progress that nobody reads any more must not end the work."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


def start() -> None:
    try:
        interrupt_between_imports()
        _ready_streams()
        gc.set_threshold(_YOUNG_OBJECTS)
        from bluffkit.cli.main import main

        main()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        gc.freeze()  # or Python would search all of numba for garbage, on its way out


def _ready_streams() -> None:
    # Filling a closed stream's number also keeps a library's messages out of the next file opened.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot show is escaped, as it is on standard error.
        sys.stdout.reconfigure(errors="backslashreplace")
    if not sys.stderr.isatty():
        raw = _Unheeded(sys.stderr.fileno(), "w", closefd=False)
        sys.stderr = io.TextIOWrapper(
            raw, sys.stderr.encoding, "backslashreplace", write_through=True
        )
