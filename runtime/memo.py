"""Remember a function's answers for no longer than the thing that they are about."""

import functools
import weakref
from collections.abc import Callable
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def kept_with_first(most: int = 1) -> Callable[[Function], Function]:
    """As `lru_cache`, for each first argument, which a plain cache would keep alive."""

    def decorate(function: Function) -> Function:
        caches = weakref.WeakKeyDictionary[Any, Callable[..., Any]]()

        @functools.wraps(function)
        def remembering(first: Any, *others: Any) -> Any:
            if first not in caches:
                alive = weakref.ref(first)
                caches[first] = functools.lru_cache(most)(lambda *rest: function(alive(), *rest))
            return caches[first](*others)

        return cast(Function, remembering)

    return decorate
