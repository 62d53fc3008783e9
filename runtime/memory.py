"""How much memory there is, in bytes."""

import ctypes
import functools
import platform
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

from bluffkit.runtime.errors import InputError
from bluffkit.runtime.figures import in_bytes

# By controller, which version 2 of control groups leaves unnamed: the folder, and the limit's file.
_LIMIT_FILES = {"": ("", "memory.max"), "memory": ("memory", "memory.limit_in_bytes")}
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """glibc gives each new thread a heap, where what it frees is of no use to the others."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def memory_in_use() -> int:
    return int(psutil.Process().memory_info().rss)


def memory_at_hand() -> int:
    process = psutil.Process()
    used, rooms = process.memory_info(), [psutil.virtual_memory().available]
    rooms += [limit - used.rss for limit in _group_limits(Path("/"))]
    if psutil.LINUX and (limit := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
        rooms.append(limit - used.vms)
    return max(int(min(rooms)), 1)


def room_within(limit: float | None) -> float:
    """What is at hand, and within this limit on the whole process."""
    room = memory_at_hand()
    return room if limit is None else max(min(room, limit - memory_in_use()), 1)


@functools.cache
def _group_limits(root: Path) -> list[int]:
    """A container, a batch job or a service is held by its own group and by each one above."""
    limits = []
    for path in _limit_files(root):
        with suppress(OSError, ValueError):  # no such file, or "max"
            limits.append(int(path.read_text()))
    return limits


def _limit_files(root: Path) -> Iterator[Path]:
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            for controller in _LIMIT_FILES.keys() & controllers.split(","):
                (folder, name), own = _LIMIT_FILES[controller], PurePosixPath(group.lstrip("/"))
                for above in (own, *own.parents):
                    yield root / "sys/fs/cgroup" / folder / above / name


def check_room(path: Path, growth: float) -> None:
    """Refuse a file that takes this many times its size to read, if that would not fit."""
    size = path.stat().st_size
    if growth * size > memory_at_hand():
        raise InputError(
            f"{path} is too large: reading its {in_bytes(size)} takes up to "
            f"{in_bytes(growth * size)}, and {in_bytes(memory_at_hand())} are free"
        )
