"""Methods on named tuples, so that one kernel can serve several games and policies.

The method is chosen when the kernel is compiled. Unlike a function passed as an argument, that
costs nothing at run time, and the kernel can still be cached.
"""

import inspect
from collections.abc import Iterator, Mapping
from typing import Any

from numba.core.types.containers import BaseNamedTuple, BaseTuple
from numba.core.typing.templates import infer_getattr, make_overload_method_template
from numba.extending import overload

_classes: set[type] = set()
_arities: dict[str, int] = {}


def compile_methods(cls: type, options: Mapping[str, Any]) -> None:
    _classes.add(cls)
    for name, member in vars(cls).items():
        if inspect.isfunction(member) and not name.startswith("_"):
            arity = len(inspect.signature(member).parameters)
            if name not in _arities:
                _dispatch(name, arity, options)
            if _arities.setdefault(name, arity) != arity:
                raise TypeError(f"every method called {name} must take as many arguments")


def modules_behind(numba_type: Any) -> Iterator[str]:
    """Those whose methods a kernel compiles into itself when it is given this type."""
    if getattr(numba_type, "instance_class", None) in _classes:
        yield numba_type.instance_class.__module__
    for part in numba_type if isinstance(numba_type, BaseTuple) else ():
        yield from modules_behind(part)


def _dispatch(name: str, arity: int, options: Mapping[str, Any]) -> None:
    def choose(self: Any, *arguments: Any) -> Any:
        return vars(self.instance_class)[name]

    # numba binds a call's arguments by this signature.
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    vars(choose)["__signature__"] = inspect.Signature(
        [inspect.Parameter(f"argument_{place}", kind) for place in range(arity)]
    )
    for_any_tuple: Any = make_overload_method_template(BaseNamedTuple, name, choose, inline="never")

    class ForOurTuples(for_any_tuple):  # type: ignore[misc]
        """Another tuple, such as a user's own, may well have a field of this name."""

        def _resolve(self, owner: Any, attribute: str) -> Any:
            cls = owner.instance_class
            has_method = cls in _classes and inspect.isfunction(vars(cls).get(attribute))
            return super()._resolve(owner, attribute) if has_method else None

    infer_getattr(ForOurTuples)
    overload(choose, strict=False, jit_options=dict(options))(choose)
