"""The server's live matches. Each is also kept on disk, so that it outlives the process."""

import json
import os
import re
import secrets
import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
from werkzeug.exceptions import NotFound

from bluffkit.play.live_match import LiveMatch
from bluffkit.play.seating import sit_down
from bluffkit.runtime.archive import Format, reading
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.files import write_text

MAX_MATCHES = 100  # beyond it, the one that has been idle longest is dropped
JOURNAL = Format("journal", 1)
_KEY = re.compile("[0-9a-f]{32}")


class Matches:
    """Each has its own lock, since a bot may think for seconds."""

    def __init__(self) -> None:
        usual = platformdirs.user_state_path("bluffkit") / "matches"
        self._folder = Path(os.environ.get("BLUFFKIT_MATCHES") or usual)
        self._kept: OrderedDict[str, tuple[LiveMatch, threading.Lock]] = OrderedDict()
        self._lock = threading.Lock()

    def add(self, live: LiveMatch) -> str:
        self._hold(key := secrets.token_hex(16), live)
        self._write(key, live)
        with suppress(OSError):
            ours = (path for path in self._folder.glob("*.json") if _KEY.fullmatch(path.stem))
            ranked = sorted(ours, key=lambda path: (path.stem in self._kept, path.stat().st_mtime))
            for path in ranked[:-MAX_MATCHES]:
                path.unlink()
        return key

    @contextmanager
    def holding(self, key: str) -> Iterator[LiveMatch]:
        live, own_lock = self._hold(key, self._kept.get(key, [None])[0] or self._read(key))
        with own_lock:
            steps = live.steps
            yield live
            if live.steps != steps:
                self._write(key, live)

    def _hold(self, key: str, live: LiveMatch) -> tuple[LiveMatch, threading.Lock]:
        with self._lock:
            held = self._kept.setdefault(key, (live, threading.Lock()))
            self._kept.move_to_end(key)
            while len(self._kept) > MAX_MATCHES:
                self._kept.popitem(last=False)
        return held

    def _write(self, key: str, live: LiveMatch) -> None:
        with suppress(OSError):  # a full disk is no reason to stop playing
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_text(self._folder / f"{key}.json", json.dumps(JOURNAL.stamp(live.journal())))

    def _read(self, key: str) -> LiveMatch:
        path = self._folder / f"{key}.json"
        with suppress(InputError), reading(path, JOURNAL):
            if _KEY.fullmatch(key):
                JOURNAL.check(journal := json.loads(path.read_bytes()), path)
                live = sit_down(**journal["setup"])
                live.catch_up(**journal["played"])
                return live
        raise NotFound(f"the server no longer has this match; it keeps the latest {MAX_MATCHES}")
