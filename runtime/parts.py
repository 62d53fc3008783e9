"""Compile the parts of a kernel only as far as they need to go.

numba optimises every function, with all that it calls, and generates its machine code, even if it
is only ever linked into another. Kernels nest deeply, so that would be much of their compile time.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _PartLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """A private hook of numba's. Should it go, parts are compiled in full again."""
        self._shared_module = self._final_module.clone()  # what callers link
        for module, linkage in (
            (self._shared_module, "linkonce_odr"),
            (self._final_module, "available_externally"),  # which generates no code
        ):
            for function in module.functions:
                if not function.is_declaration:
                    function.linkage = linkage


class PartCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _: Any, *others: Any) -> None:
        library = _PartLibrary(target.codegen(), "part")
        library.enable_object_caching()
        super().__init__(typing, target, library, *others)
