"""How much memory there is, in bytes."""

from pathlib import Path

import psutil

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
