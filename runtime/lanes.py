"""Sixteen float32 values that a kernel treats as one number.

Arithmetic, `min` and `max` work lane by lane, and a plain number stands for sixteen copies of
itself. A comparison gives an integer with one bit a lane, so `if x > 0` means "in any lane".
LLVM maps each operation to the widest vector instructions that the processor has. Our rows are
too short to repay the set-up of the loops that its own vectoriser writes.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, overload, register_model

from bluffkit.runtime.aligned import LANES

Lanes: TypeAlias = Any  # exists only inside kernels

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_FLAGS = ir.VectorType(ir.IntType(1), LANES)
_INDEX = ir.IntType(32)
_HALF = LANES // 2


class LanesType(types.Type):
    """numba's name for the type."""


_lanes = LanesType("Lanes")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _primitive(returns: Any, emit: Callable[..., Any]) -> Any:
    """A function of up to four arguments whose code is `emit(context, builder, *operands)`.

    Each operand is a pair of an LLVM value and its numba type.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(context, builder, *zip(values, signature.args, strict=True))

    typers = (
        lambda _, a: (returns(a), generate),
        lambda _, a, b: (returns(a, b), generate),
        lambda _, a, b, c: (returns(a, b, c), generate),
        lambda _, a, b, c, d: (returns(a, b, c, d), generate),
    )
    return intrinsic(typers[emit.__code__.co_argcount - 3])


def _vector(context: Any, builder: Any, operand: Any) -> Any:
    value, numba_type = operand
    if numba_type == _lanes:
        return value
    number = context.cast(builder, value, numba_type, types.float32)
    first = builder.insert_element(_VECTOR(None), number, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))


def _address(context: Any, builder: Any, rows: Any, row: Any, column: Any) -> Any:
    array = context.make_array(rows[1])(context, builder, rows[0])
    first = [context.cast(builder, *index, types.intp) for index in (row, column)]
    if context.enable_boundscheck:
        last = [first[0], builder.add(first[1], first[1].type(LANES - 1))]
        cgutils.get_item_pointer(context, builder, rows[1], array, last, boundscheck=True)
    pointer = cgutils.get_item_pointer(context, builder, rows[1], array, first)
    return builder.bitcast(pointer, _VECTOR.as_pointer())


def _emit_load(context: Any, builder: Any, rows: Any, row: Any, column: Any) -> Any:
    return builder.load(_address(context, builder, rows, row, column), align=4)


def _emit_store(context: Any, builder: Any, rows: Any, row: Any, column: Any, x: Any) -> Any:
    address = _address(context, builder, rows, row, column)
    builder.store(_vector(context, builder, x), address, align=4)
    return context.get_dummy_value()


def _emit_prefetch(context: Any, builder: Any, rows: Any, row: Any, column: Any) -> Any:
    array = context.make_array(rows[1])(context, builder, rows[0])
    indices = [context.cast(builder, *index, types.intp) for index in (row, column)]
    pointer = cgutils.get_item_pointer(context, builder, rows[1], array, indices)
    signature = ir.FunctionType(ir.VoidType(), [pointer.type, _INDEX, _INDEX, _INDEX])
    fetch = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    builder.call(fetch, [pointer, _INDEX(0), _INDEX(2), _INDEX(1)])  # to read, as far as L2, data
    return context.get_dummy_value()


def _emit_where(context: Any, builder: Any, mask: Any, yes: Any, no: Any) -> Any:
    flags = builder.bitcast(context.cast(builder, *mask, types.uint16), _FLAGS)
    return builder.select(flags, _vector(context, builder, yes), _vector(context, builder, no))


def _emit_total(context: Any, builder: Any, x: Any) -> Any:
    # A fixed order of additions gives the same sum on every processor.
    value, width = x[0], LANES
    while width > 1:
        width //= 2
        low, high = (
            builder.shuffle_vector(
                value, value, ir.VectorType(_INDEX, width)(list(range(start, start + width)))
            )
            for start in (0, width)
        )
        value = builder.fadd(low, high)
    return builder.extract_element(value, _INDEX(0))


def _emit_take(context: Any, builder: Any, table: Any, lanes: Any) -> Any:
    indices = builder.fptosi(lanes[0], ir.VectorType(_INDEX, LANES))
    taken = _VECTOR(None)
    for lane in map(_INDEX, range(LANES)):
        element = builder.extract_element(table[0], builder.extract_element(indices, lane))
        taken = builder.insert_element(taken, element, lane)
    return taken


def _emit_take_low(context: Any, builder: Any, table: Any, lanes: Any) -> Any:
    # By halves, since only for eight lanes does LLVM make one permutation of this.
    def lanes_of(pair: tuple[Any, Any], places: range) -> Any:
        return builder.shuffle_vector(*pair, ir.VectorType(_INDEX, len(places))(list(places)))

    entries, halves = lanes_of((table[0], table[0]), range(_HALF)), []
    for start in (0, _HALF):
        half = lanes_of((lanes[0], lanes[0]), range(start, start + _HALF))
        indices = builder.fptosi(half, ir.VectorType(_INDEX, _HALF))
        for lane in map(_INDEX, range(_HALF)):
            element = builder.extract_element(entries, builder.extract_element(indices, lane))
            half = builder.insert_element(half, element, lane)
        halves.append(half)
    return lanes_of((halves[0], halves[1]), range(LANES))


def _emit_sqrt(context: Any, builder: Any, x: Any) -> Any:
    signature = ir.FunctionType(_VECTOR, [_VECTOR])
    root = cgutils.get_or_insert_function(builder.module, signature, f"llvm.sqrt.v{LANES}f32")
    return builder.call(root, [x[0]])


def _emit_fused(context: Any, builder: Any, a: Any, b: Any, c: Any) -> Any:
    signature = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
    call = cgutils.get_or_insert_function(builder.module, signature, f"llvm.fmuladd.v{LANES}f32")
    return builder.call(call, [_vector(context, builder, x) for x in (a, b, c)])


def _emit_exp2(builder: Any, x: Any, degree: int) -> Any:
    # The whole part goes into a float's exponent, and Taylor's series gives the rest.
    integers = ir.VectorType(_INDEX, LANES)
    whole = builder.fptosi(builder.fadd(x[0], _VECTOR([127.5] * LANES)), integers)
    rest = builder.fsub(x[0], builder.sitofp(builder.sub(whole, integers([127] * LANES)), _VECTOR))
    series = _VECTOR([0.0] * LANES)
    for power in range(degree, -1, -1):
        term = float(np.float32(math.log(2) ** power / math.factorial(power)))
        series = builder.fadd(builder.fmul(series, rest), _VECTOR([term] * LANES))
    return builder.fmul(
        series, builder.bitcast(builder.shl(whole, integers([23] * LANES)), _VECTOR)
    )


def _emit_lowest_bit(context: Any, builder: Any, mask: Any) -> Any:
    return builder.cttz(context.cast(builder, *mask, types.int64), ir.IntType(1)(0))


spread = _primitive(_lanes, _vector)  # spread(x): x in every lane
load = _primitive(_lanes, _emit_load)  # load(rows, row, column)
store = _primitive(types.none, _emit_store)  # store(rows, row, column, x)
prefetch = _primitive(types.none, _emit_prefetch)  # as load, but only a hint, so any row is safe
where = _primitive(_lanes, _emit_where)  # where(mask, yes, no)
total = _primitive(types.float32, _emit_total)  # total(x): the sum of the lanes
take = _primitive(_lanes, _emit_take)  # take(table, lanes): table[lanes[i]] in lane i
take_low = _primitive(_lanes, _emit_take_low)  # the same, far faster, for indices below 8
sqrt = _primitive(_lanes, _emit_sqrt)
fused = _primitive(_lanes, _emit_fused)  # fused(a, b, c): a * b + c, perhaps rounded only once
# exp2(x), for x within 126 of 0: to four digits, and to all seven
exp2 = _primitive(_lanes, lambda _, builder, x: _emit_exp2(builder, x, 4))
fine_exp2 = _primitive(_lanes, lambda _, builder, x: _emit_exp2(builder, x, 6))
lowest_bit = _primitive(types.int64, _emit_lowest_bit)  # lowest_bit(mask): its first lane


def _define(function: Any, returns: Any, emit: Callable[[Any, Any, Any], Any]) -> None:
    primitive = _primitive(
        returns,
        lambda context, builder, a, b: emit(
            builder, _vector(context, builder, a), _vector(context, builder, b)
        ),
    )
    overload(function, jit_options={"forceinline": True})(
        lambda a, b: (lambda a, b: primitive(a, b)) if _lanes in (a, b) else None
    )


def _arithmetic(instruction: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, a, b: getattr(builder, instruction)(a, b)


def _comparison(symbol: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, a, b: builder.bitcast(
        builder.fcmp_ordered(symbol, a, b), ir.IntType(LANES)
    )


def _extreme(symbol: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(symbol, a, b), a, b)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), _lanes, _arithmetic(_instruction))
    _define(getattr(operator, f"i{_name}"), _lanes, _arithmetic(_instruction))
for _name, _symbol in {"gt": ">", "ge": ">=", "lt": "<", "le": "<=", "eq": "=="}.items():
    _define(getattr(operator, _name), types.uint16, _comparison(_symbol))
_define(max, _lanes, _extreme(">"))
_define(min, _lanes, _extreme("<"))
