"""numba's pipeline, with our lowering and libraries."""

from typing import Any

from numba.core import types
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.typed_passes import NativeLowering
from numba.core.types.containers import BaseTuple
from numba.core.types.misc import unliteral

from bluffkit.runtime.compiler.libraries import KernelLibrary, PartLibrary
from bluffkit.runtime.compiler.lowering import LeanLower

_PLAIN = (types.Number, types.Boolean, types.Array, BaseTuple)


class _Typing:
    """numba's typing context, which would try every template afresh for each `+` and `[]`."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self._signatures: dict[Any, Any] = {}
        self._attributes: dict[Any, Any] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        if keywords or not all(isinstance(argument, _PLAIN) for argument in arguments):
            return self._context.resolve_function_type(function, arguments, keywords)
        call = function, *arguments
        if self._signatures.get(call) is None:
            self._signatures[call] = self._context.resolve_function_type(function, arguments, {})
        return self._signatures[call]

    def resolve_getattr(self, owner: Any, name: str) -> Any:
        if self._attributes.get((owner, name)) is None:
            self._attributes[owner, name] = self._context.resolve_getattr(owner, name)
        return self._attributes[owner, name]


_TYPING = _Typing(cpu_target.typing_context)  # only one, since numba keeps overloads by context


@register_pass(mutates_CFG=True, analysis_only=False)
class _LeanLowering(NativeLowering):  # type: ignore[misc]
    _name = "bluffkit_lowering"
    lowering_class = LeanLower


class KernelCompiler(CompilerBase):  # type: ignore[misc]
    library_class: Any = KernelLibrary

    def __init__(self, typing: Any, target: Any, _: Any, *others: Any) -> None:
        super().__init__(typing, target, self.library_class(target.codegen(), "kernel"), *others)
        self.state.typingctx = self.state.targetctx.typing_context = _TYPING

    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_LeanLowering if stage is NativeLowering else stage, description)
            for stage, description in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


class PartCompiler(KernelCompiler):
    library_class = PartLibrary


class StepDispatcher(CPUDispatcher):  # type: ignore[misc]
    """A step is inlined, so it gains nothing from being compiled for each constant argument."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(
            [unliteral(argument) for argument in args],
            {name: unliteral(argument) for name, argument in dict(kws).items()},
        )
