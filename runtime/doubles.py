"""Eight float64 values that a kernel treats as one number, as `lanes` does for float32.

Arithmetic, `min` and `max` work lane by lane, and a plain number stands for eight copies of itself.
Nothing is fused or reordered, so every processor gives the same result.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model
from numpy.typing import NDArray

WIDTH = 8
Doubles: TypeAlias = Any  # exists only inside kernels
Vector: TypeAlias = NDArray[np.float64]

_VECTOR, _INDEX = ir.VectorType(ir.DoubleType(), WIDTH), ir.IntType(32)


def aligned(size: int) -> Vector:
    """Room that starts on a cache line, so that no load straddles two. It is not cleared."""
    spare = np.empty(size + WIDTH)
    start = -spare.ctypes.data // spare.itemsize % WIDTH
    return spare[start : start + size]


class DoublesType(types.Type):
    """numba's name for the type."""


_doubles = DoublesType("Doubles")


@register_model(DoublesType)
class _DoublesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


class _Call:
    """Writes the code of one call. Its operands are known by their positions."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context, self.builder = context, builder
        self._types, self._values = signature.args, values

    def vector(self, operand: int) -> Any:
        if self._types[operand] == _doubles:
            return self._values[operand]
        first = self.builder.insert_element(
            _VECTOR(None), self._cast(operand, types.float64), _INDEX(0)
        )
        return self.builder.shuffle_vector(first, first, ir.VectorType(_INDEX, WIDTH)(None))

    def row(self) -> Any:
        """The address of `array[start : start + WIDTH]`, in a call of `(array, start, ...)`."""
        start = self._cast(1, types.intp)
        self._element(0, self.builder.add(start, start.type(WIDTH - 1)))  # for its bounds check
        return self.builder.bitcast(self._element(0, start), _VECTOR.as_pointer())

    def scattered(self, lane: int) -> Any:
        """The address of `array[indices[start + lane]]`, in a call of `(array, indices, start)`."""
        start = self._cast(2, types.intp)
        index = self.builder.load(self._element(1, self.builder.add(start, start.type(lane))))
        return self._element(
            0, self.context.cast(self.builder, index, self._types[1].dtype, types.intp)
        )

    def above(self, a: Any, b: Any, yes: Any, no: Any) -> Any:
        return self.builder.select(self.builder.fcmp_ordered(">", a, b), yes, no)

    def _cast(self, operand: int, to: Any) -> Any:
        return self.context.cast(self.builder, self._values[operand], self._types[operand], to)

    def _element(self, operand: int, index: Any) -> Any:
        context, builder, kind = self.context, self.builder, self._types[operand]
        array = context.make_array(kind)(context, builder, self._values[operand])
        return cgutils.get_item_pointer(
            context, builder, kind, array, [index], boundscheck=context.enable_boundscheck
        )


def _primitive(returns: Any, operands: int, emit: Callable[[_Call], Any]) -> Any:
    def generate(*arguments: Any) -> Any:
        return emit(_Call(*arguments))

    typers = (
        lambda _, a: (returns(a), generate),
        lambda _, a, b: (returns(a, b), generate),
        lambda _, a, b, c: (returns(a, b, c), generate),
        lambda _, a, b, c, d: (returns(a, b, c, d), generate),
    )
    return intrinsic(typers[operands - 1])


def _emit_store(call: _Call) -> Any:
    call.builder.store(call.vector(2), call.row(), align=8)
    return call.context.get_dummy_value()


def _emit_gather(call: _Call) -> Any:
    taken = _VECTOR(None)
    for lane in range(WIDTH):
        value = call.builder.load(call.scattered(lane))
        taken = call.builder.insert_element(taken, value, _INDEX(lane))
    return taken


def _emit_add_at(call: _Call) -> Any:
    builder, added = call.builder, call.vector(3)
    for lane in range(WIDTH):
        address, value = call.scattered(lane), builder.extract_element(added, _INDEX(lane))
        builder.store(builder.fadd(builder.load(address), value), address)
    return call.context.get_dummy_value()


def _emit_total(call: _Call) -> Any:
    total = ir.DoubleType()(0)
    for lane in range(WIDTH):
        total = call.builder.fadd(total, call.builder.extract_element(call.vector(0), _INDEX(lane)))
    return total


spread = _primitive(_doubles, 1, lambda call: call.vector(0))  # spread(x): x in every lane
total = _primitive(types.float64, 1, _emit_total)  # total(x): the sum of the lanes
# load(array, start) and store(array, start, x)
load = _primitive(_doubles, 2, lambda call: call.builder.load(call.row(), align=8))
store = _primitive(types.none, 3, _emit_store)
# gather(array, indices, start) and add_at(array, indices, start, x), whose indices may repeat
gather = _primitive(_doubles, 3, _emit_gather)
add_at = _primitive(types.none, 4, _emit_add_at)
# if_above(a, b, yes, no)
if_above = _primitive(_doubles, 4, lambda call: call.above(*map(call.vector, range(4))))


def _define(function: Any, emit: Callable[[_Call, Any, Any], Any]) -> None:
    """Typed and lowered directly: an overload would be compiled anew in each process."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Any, _: Any) -> Any:
            return _doubles(*arguments) if len(arguments) == 2 and _doubles in arguments else None

    def generate(*arguments: Any) -> Any:
        call = _Call(*arguments)
        return emit(call, call.vector(0), call.vector(1))

    infer_global(function)(Template)
    for pair in (_doubles, _doubles), (_doubles, types.Number), (types.Number, _doubles):
        lower_builtin(function, *pair)(generate)


def _arithmetic(instruction: str) -> Callable[[_Call, Any, Any], Any]:
    return lambda call, a, b: getattr(call.builder, instruction)(a, b)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), _arithmetic(_instruction))
_define(operator.iadd, _arithmetic("fadd"))
_define(max, lambda call, a, b: call.above(a, b, a, b))
_define(min, lambda call, a, b: call.above(b, a, a, b))
