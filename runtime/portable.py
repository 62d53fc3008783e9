"""Mark plain Python that kernels may call too, without importing numba."""

import inspect
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)
Buffer: TypeAlias = Any  # a list in Python, an array in a kernel

_waiting: list[Callable[..., Any]] = []
_register: Callable[[Callable[..., Any]], object] = _waiting.append


def portable(function: Function) -> Function:
    """Leave the function as it is for Python, and let kernels compile it into themselves."""
    _register(function)
    return function


def shared(function: Function) -> Function:
    """As `portable`, for a function that is too large to be inlined wherever it is called."""
    function.is_large = True  # type: ignore[attr-defined]
    return portable(function)


def twinned(module: str) -> Callable[[Function], Function]:
    """For a function in NumPy. Kernels call the one of the same name in this module instead."""

    def decorate(function: Function) -> Function:
        function.twins_module = module  # type: ignore[attr-defined]
        return portable(function)

    return decorate


def with_defaults(interface: type) -> Callable[[Class], Class]:
    """Give a class the methods that the interface has written. A named tuple cannot inherit."""

    def decorate(cls: Class) -> Class:
        for name, method in inspect.getmembers(interface, inspect.isfunction):
            if not name.startswith("_") and name not in vars(cls):
                if getattr(method, "__isabstractmethod__", False):
                    raise TypeError(f"{cls.__name__} lacks {interface.__name__}.{name}")
                setattr(cls, name, method)
        return cls

    return decorate


def implements(interface: type) -> Callable[[Class], Class]:
    """Also let kernels call a named tuple's methods, so that one kernel serves every such tuple."""
    return lambda cls: portable(with_defaults(interface)(cls))


def connect_compiler(register: Callable[[Callable[..., Any]], object]) -> None:
    """Hand every portable function and class, past and future, to the compiler."""
    global _register
    _register = register
    while _waiting:
        register(_waiting.pop())
