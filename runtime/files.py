"""File writes that happen whole or not at all, and reads that forgive how text was saved."""

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bluffkit.runtime.errors import InputError
from bluffkit.runtime.memory import check_room

_TEXT_GROWTH = 10  # bytes of memory for each on disk


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a draft to write, which takes the path's place once it is safely on disk."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def read_users_text(path: Path) -> str:
    """Text as editors and spreadsheets save it: UTF-8 or UTF-16, else the Windows code page."""
    try:
        check_room(path, _TEXT_GROWTH)
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
