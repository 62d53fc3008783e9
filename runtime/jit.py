"""The decorators that compile every kernel."""

import importlib
import inspect
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

import numba
import numpy as np
from numba.core import event, types
from numba.core.typing.templates import infer_global
from numba.extending import overload

from bluffkit.runtime.cache import KernelCache
from bluffkit.runtime.compiler.pipeline import KernelCompiler, PartCompiler, StepDispatcher
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.methods import compile_methods
from bluffkit.runtime.portable import Function, connect_compiler
from bluffkit.runtime.progress import COMPILING, Progress

if numba.config.DISABLE_JIT:
    raise InputError(
        "NUMBA_DISABLE_JIT is set, and our kernels use vector instructions that Python cannot run; "
        "unset it"
    )

# Kernels work in arrays that Python hands them and allocate nothing. That lets them drop
# reference counting, which otherwise costs more than the arithmetic in a recursive walk.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_PART = _OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": PartCompiler}
INLINED = _PART | {"forceinline": True}
_CALLED = _PART | {"forceinline": False}  # left unset, it would be inherited from a calling step
_portables: list[Any] = []  # numba refers to them only weakly
_compiling = event.TimingListener()
event.register("numba:compiler_lock", _compiling)

# Widens an index, or makes a literal an ordinary integer, so that a recursion keeps one signature.
as_index = cast(Callable[[Any], int], np.int64)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    compiled = numba.njit(nogil=True, pipeline_class=KernelCompiler, **_OPTIONS)(function)
    compiled._cache = KernelCache(function)  # noqa: SLF001 (numba has no hook for it)
    return cast(Function, compiled)


def step(function: Function) -> Function:
    """Compile a part of a kernel, to be inlined wherever it is called."""
    return cast(Function, _part(function, INLINED))


def routine(function: Function) -> Function:
    """Compile a part of a kernel that is too large to inline, or that calls itself.

    One that calls itself must do so with the argument types it was given: numba's cache
    crashes on a recursion between two signatures.
    """
    return cast(Function, numba.njit(**_CALLED)(function))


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


def working_seconds() -> float:
    """A clock that leaves out the time spent compiling kernels and loading them."""
    return time.perf_counter() - (_compiling.duration if _compiling.done else 0.0)


def _part(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    flags = options | {"nopython": True}
    return StepDispatcher(function, {}, flags, flags.pop("pipeline_class"))


def _connect_twin(function: Callable[..., Any], module: str) -> None:
    def choose(*_: Any) -> Any:
        return getattr(importlib.import_module(module), function.__name__)

    vars(choose)["__signature__"] = inspect.signature(function)
    overload(function, strict=False, jit_options=dict(INLINED))(choose)


def _make_compilable(portable: Callable[..., Any]) -> None:
    if isinstance(portable, type):
        compile_methods(portable, INLINED)
    elif hasattr(portable, "twins_module"):
        _connect_twin(portable, portable.twins_module)
    else:
        compiled = _part(portable, _CALLED if hasattr(portable, "is_large") else INLINED)
        _portables.append(compiled)
        infer_global(portable, types.Dispatcher(compiled))


connect_compiler(_make_compilable)
