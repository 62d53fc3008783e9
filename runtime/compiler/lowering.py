"""Write little code for LLVM to tidy.

numba keeps each variable, and a copy of each array that it indexes, in a stack slot of its own.
That serves reference counting, which kernels do without.
"""

import operator
from collections import defaultdict
from typing import Any

from numba.core import cgutils, ir, lowering, types
from numba.core.analysis import compute_cfg_from_blocks, compute_use_defs, must_use_alloca
from numba.core.types.containers import BaseTuple

from bluffkit.runtime.compiler.addresses import (
    FieldBuilder,
    Unboxer,
    is_passed_by_address,
    promise_constant,
)


class LeanLower(lowering.Lower):  # type: ignore[misc]
    def setup_function(self, fndesc: Any) -> None:
        super().setup_function(fndesc)
        self.builder = FieldBuilder(self.entry_block)

    def extract_function_arguments(self) -> Any:
        values = super().extract_function_arguments()
        for value, numba_type in zip(values, self.fndesc.argtypes, strict=True):
            if is_passed_by_address(numba_type):
                promise_constant(self.context, value.home)
        return values

    def create_cpython_wrapper(self, release_gil: bool = False) -> None:
        context = self.context.subtarget()
        context.get_python_api = lambda builder: Unboxer(context, builder)
        context.create_cpython_wrapper(
            self.library, self.fndesc, self.env, self.call_helper, release_gil
        )

    def _find_singly_assigned_variable(self) -> None:
        """A variable needs no slot if its one assignment comes before every use."""
        blocks = self.func_ir.blocks
        dominators, in_slots = compute_cfg_from_blocks(blocks).dominators(), must_use_alloca(blocks)
        assigned, used = defaultdict(list), defaultdict(list)
        for label, names in compute_use_defs(blocks).usemap.items():
            for name in names:
                used[name].append(label)
            for assignment in blocks[label].find_insts(ir.Assign):
                assigned[assignment.target.name].append(label)
        self._blk_local_varmap: dict[str, Any] = {}
        self._singly_assigned_vars = {
            name
            for name, (first, *others) in assigned.items()
            if not others and name not in in_slots
            # Blocks are lowered in the order of their labels.
            if all(first < label and first in dominators.get(label, ()) for label in used[name])
        }

    def delvar(self, name: str) -> None:
        """There is no reference to give up."""

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        """Of numbers, only a power gains from the search for code that suits a constant."""
        signature = self.fndesc.calltypes[expr]
        if op is operator.pow or not all(isinstance(a, types.Number) for a in signature.args):
            return super().lower_binop(resty, expr, op)
        typing = self.context.typing_context
        function = typing.resolve_value_type(op)
        emit = self.context.get_function(
            function, typing.resolve_function_type(function, signature.args, {})
        )
        operands = list(map(self._cast_var, (expr.lhs, expr.rhs), signature.args))
        result = emit(self.builder, operands)
        return self.context.cast(self.builder, result, signature.return_type, resty)

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        address = self._address_of_item(value, index)
        if address is None:
            return super().lower_getitem(resty, expr, value, index, signature)
        dtype = self.typeof(value.name).dtype
        item = self.context.unpack_value(self.builder, dtype, address)
        return self.context.cast(self.builder, item, dtype, resty)

    def lower_setitem(self, target_var: Any, index_var: Any, value_var: Any, signature: Any) -> Any:
        address = self._address_of_item(target_var, index_var)
        if address is None:
            return super().lower_setitem(target_var, index_var, value_var, signature)
        dtype = self.typeof(target_var.name).dtype
        return self.context.pack_value(
            self.builder, dtype, self._cast_var(value_var, dtype), address
        )

    def _address_of_item(self, array: Any, index: Any) -> Any:
        """None unless the index is an integer for each axis of a plain array."""
        context, builder = self.context, self.builder
        array_type, index_type = self.typeof(array.name), self.typeof(index.name)
        is_tuple = isinstance(index_type, BaseTuple)
        kinds = list(index_type) if is_tuple else [index_type]
        if not (
            isinstance(array_type, types.Array)
            and isinstance(array_type.dtype, types.Number | types.Boolean)
            and (array_type.layout, array_type.aligned, array_type.ndim) == ("C", True, len(kinds))
            and all(isinstance(kind, types.Integer) for kind in kinds)
        ):
            return None
        position_of = context.data_model_manager[array_type].get_field_position
        whole, given = self.loadvar(array.name), self.loadvar(index.name)
        data, shape = (builder.extract_value(whole, position_of(f)) for f in ("data", "shape"))
        offset = None
        for axis, kind in enumerate(kinds):
            size = builder.extract_value(shape, axis)
            at = builder.extract_value(given, axis) if is_tuple else given
            at = context.cast(builder, at, kind, types.intp)
            if kind.signed:
                at = builder.select(cgutils.is_neg_int(builder, at), builder.add(at, size), at)
            if context.enable_boundscheck:
                cgutils.do_boundscheck(context, builder, at, size, axis)
            offset = at if offset is None else builder.add(builder.mul(offset, size), at)
        return builder.gep(data, [offset])
