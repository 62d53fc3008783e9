"""The decorators that compile every kernel, and the cache that they share."""

import functools
import hashlib
import importlib.util
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
import platformdirs
from numba.core import event
from numba.extending import register_jitable

from bluffkit.runtime.parts import PartCompiler
from bluffkit.runtime.portable import Function, connect_compiler
from bluffkit.runtime.progress import COMPILING, Progress

# Kernels work in arrays that Python hands them and allocate nothing. That lets them drop
# reference counting, which otherwise costs more than the arithmetic in a recursive walk.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_PART = _OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": PartCompiler}
INLINED = _PART | {"forceinline": True}
_IMPORT = re.compile(r"^from (bluffkit[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)

# Widens an index, or makes a literal an ordinary integer, so that a recursion keeps one signature.
as_index = cast(Callable[[Any], int], np.int64)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    folder = cache_folder(function.__module__)
    if folder is not None and not numba.config.DISABLE_JIT:
        # The setting is global, and the user's own numba code should not inherit it.
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            compiled.enable_caching()
        finally:
            numba.config.CACHE_DIR = users_folder
    return cast(Function, compiled)


def step(function: Function) -> Function:
    """Compile a part of a kernel, to be inlined wherever it is called."""
    return cast(Function, numba.njit(**INLINED)(function))


def routine(function: Function) -> Function:
    """Compile a part of a kernel that is too large to inline, or that calls itself.

    One that calls itself must do so with the argument types it was given: numba's cache
    crashes on a recursion between two signatures.
    """
    # Left unset, the option would be inherited from a step that calls it.
    return cast(Function, numba.njit(**_PART, forceinline=False)(function))


@contextmanager
def announce_compiling(progress: Progress) -> Iterator[None]:
    """Report whenever a kernel has to be compiled rather than loaded from the cache."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: Any) -> None:
            progress(COMPILING, "", None)

        def on_end(self, _: Any) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield


@functools.cache
def cache_folder(module: str) -> Path | None:
    """A folder named after the module's source and all of ours that it imports.

    numba checks only the kernel's own file, so it would miss a change to a callee.
    """
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    sources: dict[str, str] = {}
    _gather_sources(module, sources)
    for name in sorted(sources):
        digest.update(sources[name].encode())
    root = os.environ.get("BLUFFKIT_CACHE") or platformdirs.user_cache_dir("bluffkit")
    folder = Path(root, digest.hexdigest()[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def _gather_sources(module: str, sources: dict[str, str]) -> None:
    spec = None if module in sources else importlib.util.find_spec(module)
    if spec is None or spec.origin is None:
        return
    sources[module] = Path(spec.origin).read_text(encoding="utf-8")
    for parent, names in _IMPORT.findall(sources[module]):
        parent_spec = importlib.util.find_spec(parent)
        if parent_spec is not None and parent_spec.submodule_search_locations is not None:
            for name in re.findall(r"\w+", names):
                _gather_sources(f"{parent}.{name}", sources)
        else:
            _gather_sources(parent, sources)


connect_compiler(register_jitable(**INLINED))
