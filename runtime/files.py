"""File writes that happen whole or not at all, and reads that forgive how text was saved."""

import codecs
import errno
import os
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bluffkit.runtime.errors import InputError
from bluffkit.runtime.memory import check_room
from bluffkit.runtime.progress import NOTE, Progress

DRAFTS = ".*.draft"
_TEXT_GROWTH = 10  # bytes of memory for each on disk
_BAD_PATH = (errno.ENAMETOOLONG, errno.ELOOP, errno.ENOTDIR, errno.EISDIR, errno.EINVAL)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a draft to write, which takes the path's place once it is safely on disk."""
    draft = beside(path, f"{secrets.token_hex(4)}.draft")  # each writer has its own
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    except OSError as error:  # it would name the draft, or nothing
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_or_beside(path: Path, write: Callable[[Path], object], progress: Progress) -> Path:
    """Windows replaces no file that a spreadsheet has open. Returns where it was written."""
    try:
        write(path)
    except PermissionError:
        spare = path.with_stem(f"{path.stem}-{time.strftime('%Y%m%d-%H%M%S')}")
        write(spare)
        progress(NOTE, f"{path} is open in another program, so the new one is {spare.name}", None)
        return spare
    return path


def beside(path: Path, ending: str) -> Path:
    """A hidden file's name, which is short enough even if the path's is as long as can be."""
    return path.with_name(f".{path.name[:50]}.{ending}")


@contextmanager
def exclusively(lock_file: Path, busy: str) -> Iterator[None]:
    """The system frees the lock with the process, so a killed one leaves nothing locked."""
    import filelock  # slow to import, and reading a table does not need it

    lock = filelock.FileLock(lock_file, blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InputError(busy) from None
    except OSError as error:
        raise InputError(f"cannot write in {lock_file.parent}: {error.strerror}") from error
    try:
        yield
    finally:
        lock.release()


@contextmanager
def refusing_bad_paths() -> Iterator[None]:
    """A path that the system will not even look for is bad input. This also decorates."""
    try:
        yield
    except OSError as error:
        if error.errno not in _BAD_PATH or error.filename is None:
            raise
        raise InputError(described(error)) from error


def described(error: OSError) -> str:
    """The file and the cause, with no error number."""
    cause, name = error.strerror or str(error), str(error.filename or "")
    if len(name) > 160:
        name = f"{name[:70]}...{name[-70:]}"
    return f"{name}: {cause}" if name else cause


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def read_users_text(path: Path, growth: float = _TEXT_GROWTH) -> str:
    """Text as editors and spreadsheets save it: UTF-8 or UTF-16, else the Windows code page."""
    try:
        check_room(path, growth)
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {described(error)}") from error
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
