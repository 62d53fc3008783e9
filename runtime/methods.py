"""Methods on named tuples, so that one kernel can serve several games.

The method is chosen when the kernel is compiled. Unlike a function passed as an argument, that
costs nothing at run time, and the kernel can still be cached.
"""

import functools
import inspect
from typing import Any, TypeVar

from numba.core.types.containers import BaseNamedTuple
from numba.extending import overload_method

from bluffkit.runtime.jit import INLINED

Class = TypeVar("Class", bound=type)


def compiled_methods(cls: Class) -> Class:
    """Let kernels call the public methods of this named tuple."""
    for name, member in vars(cls).items():
        if inspect.isfunction(member) and not name.startswith("_"):
            _dispatch(name, tuple(inspect.signature(member).parameters))
    return cls


@functools.cache
def _dispatch(name: str, parameters: tuple[str, ...]) -> None:
    def choose(self: Any, *arguments: Any) -> Any:
        return getattr(self.instance_class, name, None)

    # numba binds a call's arguments by this signature.
    vars(choose)["__signature__"] = inspect.Signature(
        [inspect.Parameter(each, inspect.Parameter.POSITIONAL_OR_KEYWORD) for each in parameters]
    )
    overload_method(BaseNamedTuple, name, strict=False, jit_options=INLINED)(choose)
