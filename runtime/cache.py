"""Compiled kernels on disk, in folders named after the source that went into them."""

import functools
import hashlib
import importlib.util
import os
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import filelock
import numba
import platformdirs
from numba.core.caching import FunctionCache, NullCache

from bluffkit.runtime.methods import modules_behind

_PATIENCE = 60  # seconds; the other process may have been suspended
_IMPORT = re.compile(r"^from (bluffkit[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_PARTS = re.compile(r'="(bluffkit\.[\w.]+)')
_TWINS = re.compile(r'^@twinned\("([\w.]+)"\)', re.MULTILINE)


class KernelCache(NullCache):  # type: ignore[misc]
    """A kernel holds the methods of the games and policies that it is given, wherever they are
    written, so its folder depends on its arguments' types.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._claims: dict[str, filelock.BaseFileLock] = {}  # by folder

    def load_overload(self, signature: Any, context: Any) -> Any:
        """If another process is compiling the kernel, this waits for that one's."""
        cache = self._cache_for(signature)
        found = _load(cache, signature, context)
        if found is None and isinstance(cache, FunctionCache):
            path = Path(cache.cache_path, f".{self._function.__name__}.lock")
            claim = self._claims.setdefault(cache.cache_path, filelock.FileLock(path))
            with suppress(OSError):  # which a timeout is too
                claim.acquire(_PATIENCE)
            if (found := _load(cache, signature, context)) is not None:
                claim.release(force=True)
        return found

    def save_overload(self, signature: Any, compiled: Any) -> None:
        cache = self._cache_for(signature)
        if isinstance(cache, FunctionCache):
            # Unlocked, two processes could give one file's name to two signatures.
            with suppress(OSError), filelock.FileLock(Path(cache.cache_path, ".lock")):
                cache.save_overload(signature, compiled)
            if cache.cache_path in self._claims:
                self._claims[cache.cache_path].release(force=True)

    def _cache_for(self, signature: Any) -> Any:
        arguments = getattr(signature, "args", signature)
        modules = {module for argument in arguments for module in modules_behind(argument)}
        folder = cache_folder(self._function.__module__, *sorted(modules))
        if folder is None:
            return NullCache()
        # The setting is global, and the user's own numba code should not inherit it.
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            return FunctionCache(self._function)
        finally:
            numba.config.CACHE_DIR = users_folder


def _load(cache: Any, signature: Any, context: Any) -> Any:
    """numba's own call would first import all that it can compile, SciPy included."""
    if not isinstance(cache, FunctionCache):
        return None
    try:
        return cache._load_overload(signature, context)  # noqa: SLF001
    except Exception:  # unpickling a damaged file can raise anything
        with suppress(OSError):
            cache.flush()
        return None


@functools.cache
def cache_folder(*modules: str) -> Path | None:
    """numba checks only the kernel's own file, so it would miss a change to a callee."""
    root = os.environ.get("BLUFFKIT_CACHE") or platformdirs.user_cache_dir("bluffkit")
    folder = Path(root, source_digest(*modules) + "-checked" * bool(numba.config.BOUNDSCHECK))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe = folder / secrets.token_hex(8)  # on Windows, tempfile would retry for hours
        probe.touch()
        probe.unlink()
    except OSError:
        return None
    return folder


@functools.cache
def source_digest(*modules: str, with_parts: bool = False) -> str:
    """Of numba's version, these modules' source, and all of ours that they import.

    With parts, that includes what a `GameSpec` would import.
    """
    digest, sources = hashlib.sha256(f"{numba.__version__} {modules}".encode()), dict[str, str]()
    for module in modules:
        _gather_sources(module, sources, with_parts)
    for name in sorted(sources):
        digest.update(sources[name].encode())
    return digest.hexdigest()[:16]


def _gather_sources(module: str, sources: dict[str, str], with_parts: bool) -> None:
    source, imported = _read_module(module)
    sources[module] = source
    for name in imported + (_PARTS.findall(source) if with_parts else []):
        if name not in sources:
            _gather_sources(name, sources, with_parts)


@functools.cache
def _read_module(module: str) -> tuple[str, list[str]]:
    """Its source, and the modules of ours that it imports."""
    spec = importlib.util.find_spec(module)
    if spec is None or spec.origin is None:
        return "", []
    source = Path(spec.origin).read_text(encoding="utf-8")
    imported = _TWINS.findall(source)
    for parent, names in _IMPORT.findall(source):
        imported.append(parent)
        parent_spec = importlib.util.find_spec(parent)
        if parent_spec is not None and parent_spec.submodule_search_locations is not None:
            imported += [f"{parent}.{name}" for name in re.findall(r"\w+", names)]
    return source, imported
