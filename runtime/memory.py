"""How much memory there is, in bytes."""

from pathlib import Path

import psutil

from bluffkit.runtime.errors import InputError

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def memory_in_use() -> int:
    return int(psutil.Process().memory_info().rss)


def memory_at_hand() -> int:
    free = int(psutil.virtual_memory().available)
    for path in _CONTAINER_LIMITS:
        try:
            return min(free, int(Path(path).read_text()) - memory_in_use())
        except (OSError, ValueError):  # no such file, or "max"
            continue
    return free


def check_room(path: Path, growth: float) -> None:
    """Refuse a file that takes this many times its size to read, if that would not fit."""
    size = path.stat().st_size
    if growth * size > memory_at_hand():
        raise InputError(
            f"{path} is too large: reading its {size / 1e9:.2g} GB takes up to "
            f"{growth * size / 1e9:.2g} GB, and {memory_at_hand() / 1e9:.2g} GB are free"
        )
