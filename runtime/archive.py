"""The container of tables and checkpoints: safetensors, with a JSON header and a checksum."""

import gzip
import hashlib
import itertools
import json
import stat
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors
from numpy.typing import NDArray
from safetensors.numpy import load, save_file

from bluffkit.runtime.errors import InputError
from bluffkit.runtime.figures import in_bytes
from bluffkit.runtime.files import replacing
from bluffkit.runtime.memory import check_room, memory_at_hand

Arrays = dict[str, NDArray[Any]]
_HEADER, _CHECKSUM = "bluffkit", "sha256"
PACKED = ".gz"
_GZIP = b"\x1f\x8b\x08"  # no plain file begins so, since its header's length is a multiple of 8
_GROWTH = 2  # bytes of memory for each on disk


class Format(NamedTuple):
    name: str
    version: int

    def check(self, header: Mapping[str, Any], path: Path) -> None:
        if header["format"] != self.name:
            raise InputError(f"{path} is a bluffkit {header['format']!s:.20}, not a {self.name}")
        if header["version"] > self.version:
            raise InputError(
                f"{path} has {self.name} format {header['version']}, and this bluffkit reads up "
                f"to {self.version}; upgrade bluffkit"
            )

    def stamp(self, header: Mapping[str, Any]) -> dict[str, Any]:
        return {"format": self.name, "version": self.version, **header}


def write_archive(
    path: Path, form: Format, header: Mapping[str, Any], arrays: Arrays, pack: bool = False
) -> None:
    """It is also packed if its name says so."""
    text = json.dumps(form.stamp(header), allow_nan=False)
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    checksum = np.frombuffer(_digest(text, arrays), np.uint8)
    with replacing(path) as draft:
        draft.touch()
        usual_mode = stat.S_IMODE(draft.stat().st_mode)  # safetensors would make it private
        try:
            save_file(arrays | {_CHECKSUM: checksum}, draft, {_HEADER: text})
        except safetensors.SafetensorError as error:
            cause = str(error).rpartition(": ")[2].partition(" (os error")[0]
            raise OSError(cause) from error
        if pack or path.suffix == PACKED:
            draft.write_bytes(gzip.compress(draft.read_bytes(), mtime=0))
        draft.chmod(usual_mode)


def read_archive(path: Path, form: Format) -> tuple[dict[str, Any], Arrays]:
    if not path.is_file():
        raise InputError(f"there is no {form.name} at {path}")
    with reading(path, form):
        check_room(path, _GROWTH)
        text, arrays = _read_packed(path) if is_packed(path) else _read_plain(path)
        header = json.loads(text)
        form.check(header, path)
        if arrays.pop(_CHECKSUM).tobytes() != _digest(text, arrays):
            raise InputError(f"{path} is damaged: its checksum does not match")
    return header, arrays


def is_packed(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_GZIP)) == _GZIP


def format_of(path: Path) -> str | None:
    """The name of the format that an unpacked archive claims, if this is one."""
    if not path.is_file():
        return None
    try:
        with reading(path, Format("file", 0)), safetensors.safe_open(path, "numpy") as file:
            return str(json.loads(file.metadata()[_HEADER])["format"])
    except InputError:
        return None


def _read_plain(path: Path) -> tuple[str, Arrays]:
    with safetensors.safe_open(path, "numpy") as file:
        names = file.keys()
        return file.metadata()[_HEADER], {name: file.get_tensor(name) for name in names}


def _read_packed(path: Path) -> tuple[str, Arrays]:
    unpacker, most = zlib.decompressobj(wbits=31), memory_at_hand() // (2 * _GROWTH) + 1  # gzip
    data = unpacker.decompress(path.read_bytes(), most)
    if len(data) == most:
        raise InputError(
            f"{path} is too large: it unpacks to over {in_bytes(most)}, which is all that "
            "the free memory can read"
        )
    require(unpacker.eof)
    layout = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    return layout["__metadata__"][_HEADER], load(data)


@contextmanager
def reading(path: Path, form: Format) -> Iterator[None]:
    """Turn whatever a malformed file causes into one line that names the file."""
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from error
    except MemoryError as error:
        raise InputError(f"{path} is too large for the memory that is free") from error
    except json.JSONDecodeError as error:
        place = f" at line {error.lineno}, column {error.colno}" * ("\n" in error.doc)
        if error.doc.startswith(("/", "#"), error.pos):
            raise InputError(
                f"{path} has a comment{place}: JSON allows none, so delete it"
            ) from None
        raise InputError(f"{path} is damaged{place}: {error.msg.removesuffix(' at')}") from error
    except (
        safetensors.SafetensorError,
        zlib.error,
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        cause = f": it lacks {error!s:.60}" * isinstance(error, KeyError)
        raise InputError(f"{path} is damaged, or is not a bluffkit {form.name}{cause}") from error


def require(*conditions: object) -> None:
    """For use inside `reading`: kernels trust their arrays, so files are checked first."""
    if not all(np.all(np.asarray(condition)) for condition in conditions):
        raise ValueError("inconsistent arrays")


def is_index(starts: NDArray[np.integer], items: int) -> bool:
    """Whether these are the bounds of consecutive slices that cover that many items."""
    return bool(starts[0] == 0 and starts[-1] == items and np.all(starts[1:] >= starts[:-1]))


def vector(arrays: Arrays, name: str, dtype: type[np.generic]) -> NDArray[Any]:
    require(arrays[name].dtype == dtype, arrays[name].ndim == 1)
    return arrays[name]


def pack_texts(texts: Iterable[str]) -> Arrays:
    encoded = [text.encode() for text in texts]
    return {
        "key_bytes": np.frombuffer(b"".join(encoded), np.uint8),
        "first_byte": np.cumsum([0, *map(len, encoded)]),
    }


def unpack_texts(arrays: Arrays) -> list[str]:
    text = vector(arrays, "key_bytes", np.uint8).tobytes()
    first_byte = vector(arrays, "first_byte", np.int64)
    require(is_index(first_byte, len(text)))
    return [text[start:end].decode() for start, end in itertools.pairwise(first_byte.tolist())]


def under(prefix: str, arrays: Mapping[str, NDArray[Any]]) -> Arrays:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def within(prefix: str, arrays: Arrays) -> Arrays:
    """The reverse of `under`."""
    start = f"{prefix}/"
    return {name[len(start) :]: array for name, array in arrays.items() if name.startswith(start)}


def _digest(header: str, arrays: Arrays) -> bytes:
    digest = hashlib.sha256(header.encode())
    for name in sorted(arrays):
        digest.update(name.encode())
        digest.update(arrays[name].reshape(-1).view(np.uint8).data)
    return digest.digest()
