"""Let a solve save its work, and an import finish, when they are asked to stop."""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

INTERRUPTED = 130  # an exit status

_IMPORT_PATIENCE, _RETRY = 5.0, 0.05  # seconds


@contextmanager
def deferred_interrupts() -> Iterator[Callable[[], bool]]:
    """Give a function that says whether Ctrl-C or SIGTERM came. A second one acts at once."""
    asked = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield asked.is_set
        return

    def handle(*_: object) -> None:
        if asked.is_set():
            raise KeyboardInterrupt
        asked.set()

    before = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield asked.is_set
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def interrupt_between_imports() -> None:
    """Make Ctrl-C wait for an import, in which an extension would turn it into another error."""
    waited = 0.0

    def handle(_: int, frame: FrameType | None) -> None:
        nonlocal waited
        files = (each.f_code.co_filename for each, _ in traceback.walk_stack(frame))
        if waited >= _IMPORT_PATIENCE or "<frozen importlib._bootstrap>" not in files:
            waited = 0.0
            raise KeyboardInterrupt
        waited += _RETRY
        again = threading.Timer(_RETRY, _interrupt_main)
        again.daemon = True
        again.start()

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # not in a background job
        signal.signal(signal.SIGINT, handle)


def _interrupt_main() -> None:
    if sys.platform == "win32":  # where `kill` would end the process
        signal.raise_signal(signal.SIGINT)
    else:  # raised in this thread, it would not wake the main one from a read
        os.kill(os.getpid(), signal.SIGINT)
