"""Link and optimise a kernel once, with all of its parts.

numba would optimise every function together with all that it calls, and generate its machine code,
even if it is only ever linked into another. Kernels nest deeply, so that is most of its work.
"""

import functools
import re
from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary, RuntimeLinker

# LLVM's time grows faster than a function's length, and a call costs little beside so much code.
_LONGEST_INLINED = 16000  # lines of LLVM's code, with the parts inlined in them
_CALLEE = re.compile(r'call [^@\n]*@"?([\w.$]+)')
_inlined_lengths: dict[str, int] = {}  # by function


@functools.cache
def _tidying() -> Any:
    """The few passes that rid a function of its stack slots and dead loads."""
    passes = llvm.create_new_module_pass_manager()
    passes.add_dead_code_elimination_pass()
    passes.add_sroa_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    return passes


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.enable_object_caching()

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout
        _tidying().run(ll_module, self._codegen._pass_builder())

    def _link_into(self, module: Any) -> list["PartLibrary"]:
        """Everything that this calls, at any depth, once each. Returns the parts among that."""
        linked: dict[Any, None] = {}  # a set in a repeatable order
        waiting = list(self._linking_libraries)
        while waiting:
            library = waiting.pop()
            if library in linked:
                continue
            linked[library] = None
            if isinstance(library, PartLibrary):
                module.link_in(library._final_module, preserve=True)
                waiting += library._linking_libraries
        parts = [library for library in linked if isinstance(library, PartLibrary)]
        # These give only the functions that are wanted by then, so they come last.
        for library in linked:
            if not isinstance(library, PartLibrary):
                self._reload_init.update(library._reload_init)
                module.link_in(library._get_module_for_linking(), preserve=True)
        return parts


class PartLibrary(_Library):
    """It holds one function's own code, and generates no machine code."""

    def add_ir_module(self, ir_module: Any) -> None:
        defined = [function for function in ir_module.functions if not function.is_declaration]
        steps = {function.name for function in defined if "alwaysinline" in function.attributes}
        for function in defined:
            function.attributes.discard("alwaysinline")
        super().add_ir_module(ir_module)
        for name in (function.name for function in defined):
            function = self._final_module.get_function(name)
            code = str(function)
            length = code.count("\n")
            length += sum(_inlined_lengths.get(callee, 0) for callee in _CALLEE.findall(code))
            if length > _LONGEST_INLINED:
                function.add_function_attribute("noinline")
            elif name in steps:
                function.add_function_attribute("alwaysinline")
                _inlined_lengths[name] = length

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    @property
    def codegen(self) -> "PartLibrary":
        """numba asks for it only to set the environment, which has no address as yet."""
        return self

    def set_env(self, name: str, environment: Any) -> None:
        self.environment = name, environment

    def _get_module_for_linking(self) -> Any:
        """For a caller that numba compiles in its own way."""
        module = self._final_module.clone()
        self._link_into(module)
        for function in module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = "linkonce_odr"
        return module


class KernelLibrary(_Library):
    def finalize(self) -> None:
        self._codegen._check_llvm_bugs()
        module = self._final_module
        wanted = {function.name for function in module.functions if not function.is_declaration}
        parts = self._link_into(module)
        # Functions that call each other do so by name, through numba's own linker.
        wanted |= {name.name.removeprefix(RuntimeLinker.PREFIX) for name in module.global_variables}
        for function in module.functions:
            if not function.is_declaration and function.name not in wanted:
                # An internal one would keep its name, and the loader would give it, with its
                # arguments optimised away, to any later caller that numba compiles in its own way.
                function.linkage = "private"
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_unrolling = False  # our loops are short, so it would only multiply the code
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(module, builder)
        module.verify()
        self._finalize_final_module()
        for part in parts:
            self._codegen.set_env(*part.environment)
