"""Mark plain Python functions that kernels may call too, without importing numba."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

_waiting: list[Callable[..., Any]] = []
_register: Callable[[Callable[..., Any]], object] = _waiting.append


def portable(function: Function) -> Function:
    """Leave the function as it is for Python, and let kernels compile it into themselves."""
    _register(function)
    return function


def connect_compiler(register: Callable[[Callable[..., Any]], object]) -> None:
    """Hand every portable function, past and future, to the compiler."""
    global _register
    _register = register
    while _waiting:
        register(_waiting.pop())
