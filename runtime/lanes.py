"""A cache line of numbers that a kernel treats as one: sixteen float32, or eight float64.

Arithmetic, `min` and `max` work lane by lane, and a plain number stands for copies of itself. A
comparison gives an integer with one bit a lane, so `if x > 0` means "in any lane". LLVM maps each
operation to the widest vector instructions that the processor has. Our rows are too short to repay
the set-up of the loops that its own vectoriser writes. Only `fused` may round otherwise on another
processor.
"""

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.containers import UniTuple
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

from bluffkit.runtime.aligned import DOUBLE_LANES, LANES

Lanes: TypeAlias = Any  # exists only inside kernels
FIELDS = 4  # of a record, for `gather_records`

_INDEX = ir.IntType(32)


class LanesType(types.Type):
    """numba's name for the type."""

    def __init__(self, number: Any, element: Any, count: int) -> None:
        super().__init__(f"Lanes({number})")
        self.number, self.vector = number, ir.VectorType(element, count)


_SINGLES = LanesType(types.float32, ir.FloatType(), LANES)
_DOUBLES = LanesType(types.float64, ir.DoubleType(), DOUBLE_LANES)


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, kind.vector)


def _kind_for(operands: Iterable[Any]) -> LanesType:
    """Float32, unless one of these is lanes or an array of float64."""
    is_double = (x == _DOUBLES or getattr(x, "dtype", None) == types.float64 for x in operands)
    return _DOUBLES if any(is_double) else _SINGLES


class _Call:
    """Writes the code of one call. Its operands are known by their positions."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context, self.builder, self.returns = context, builder, signature.return_type
        self.types, self.values = signature.args, values
        self.kind = _kind_for((*self.types, self.returns))
        self.count = self.kind.vector.count

    def cast(self, operand: int, to: Any = types.intp) -> Any:
        return self.context.cast(self.builder, self.values[operand], self.types[operand], to)

    def vector(self, operand: int) -> Any:
        if self.types[operand] == self.kind:
            return self.values[operand]
        number = self.cast(operand, self.kind.number)
        first = self.builder.insert_element(self.kind.vector(None), number, _INDEX(0))
        return self.shuffled([first], [0] * self.count)

    def shuffled(self, vectors: list[Any], places: Iterable[int]) -> Any:
        """These places of one vector, or of two end to end."""
        mask = ir.VectorType(_INDEX, len(order := list(places)))(order)
        return self.builder.shuffle_vector(vectors[0], vectors[-1], mask)

    def whole(self, vector: Any) -> Any:
        return self.builder.fptosi(vector, ir.VectorType(_INDEX, vector.type.count))

    def element(self, operand: int, *indices: Any, is_checked: bool = True) -> Any:
        """Its address."""
        context, builder, kind = self.context, self.builder, self.types[operand]
        array = context.make_array(kind)(context, builder, self.values[operand])
        checks = is_checked and context.enable_boundscheck
        return cgutils.get_item_pointer(context, builder, kind, array, indices, boundscheck=checks)

    def line(self) -> Any:
        """The address of the lanes that start at `array[indices]`, in `(array, *indices, ...)`."""
        *rows, column = map(self.cast, range(1, 1 + self.types[0].ndim))
        if self.context.enable_boundscheck:
            self.element(0, *rows, self.builder.add(column, column.type(self.count - 1)))
        return self.builder.bitcast(self.element(0, *rows, column), self.kind.vector.as_pointer())

    def scattered(self, lane: int) -> Any:
        """The address of `array[indices[start + lane]]`, in `(array, indices, start, ...)`."""
        place = self.builder.add(self.cast(2), cgutils.intp_t(lane))
        index = self.builder.load(self.element(1, place))
        return self.element(
            0, self.context.cast(self.builder, index, self.types[1].dtype, types.intp)
        )

    def function(self, name: str, returns: Any, *arguments: Any) -> Any:
        """Call one of LLVM's own."""
        signature = ir.FunctionType(returns, [argument.type for argument in arguments])
        found = cgutils.get_or_insert_function(self.builder.module, signature, f"llvm.{name}")
        return self.builder.call(found, arguments)


def _primitive(operands: int, returns: Any = None) -> Callable[[Callable[[_Call], Any]], Any]:
    """Unless it says otherwise, it returns lanes of its operands' kind."""

    def decorate(emit: Callable[[_Call], Any]) -> Any:
        def generate(*arguments: Any) -> Any:
            value = emit(call := _Call(*arguments))
            return call.context.get_dummy_value() if returns == types.none else value

        def typed(*given: Any) -> Any:
            kind = _kind_for(given)
            return (kind.number if returns is float else returns or kind)(*given), generate

        typers = (
            lambda _, a: typed(a),
            lambda _, a, b: typed(a, b),
            lambda _, a, b, c: typed(a, b, c),
            lambda _, a, b, c, d: typed(a, b, c, d),
        )
        return intrinsic(typers[operands - 1])

    return decorate


def _load(call: _Call) -> Any:
    return call.builder.load(call.line(), align=call.kind.number.bitwidth // 8)


def _store(call: _Call) -> None:
    call.builder.store(call.vector(-1), call.line(), align=call.kind.number.bitwidth // 8)


# load(rows, row, column) and store(rows, row, column, x); the flat ones take an array and a start.
load, load_flat = _primitive(3)(_load), _primitive(2)(_load)
store, store_flat = _primitive(4, types.none)(_store), _primitive(3, types.none)(_store)
# spread(x): x in every lane
spread, spread_double = (
    _primitive(1, kind)(lambda call: call.vector(0)) for kind in (_SINGLES, _DOUBLES)
)


@_primitive(3, types.none)
def prefetch(call: _Call) -> None:
    """As `load`, but only a hint, so any row is safe. It is to read, as far as the second cache."""
    address = call.element(0, call.cast(1), call.cast(2), is_checked=False)
    call.function("prefetch.p0", ir.VoidType(), address, _INDEX(0), _INDEX(2), _INDEX(1))


@_primitive(3)
def where(call: _Call) -> Any:
    """where(mask, yes, no)"""
    mask = call.cast(0, types.Integer.from_bitwidth(call.count, signed=False))
    flags = call.builder.bitcast(mask, ir.VectorType(ir.IntType(1), call.count))
    return call.builder.select(flags, call.vector(1), call.vector(2))


@_primitive(1, float)
def total(call: _Call) -> Any:
    """The sum of the lanes. A fixed order of additions gives the same on every processor."""
    value = call.vector(0)
    while half := value.type.count // 2:
        low, high = (call.shuffled([value], range(start, start + half)) for start in (0, half))
        value = call.builder.fadd(low, high)
    return call.builder.extract_element(value, _INDEX(0))


def _taken(call: _Call, table: Any, lanes: Any) -> Any:
    builder, indices = call.builder, call.whole(lanes)
    for lane in map(_INDEX, range(lanes.type.count)):
        element = builder.extract_element(table, builder.extract_element(indices, lane))
        lanes = builder.insert_element(lanes, element, lane)
    return lanes


@_primitive(2)
def take(call: _Call) -> Any:
    """take(table, lanes): table[lanes[i]] in lane i."""
    return _taken(call, *call.values)


@_primitive(2)
def take_low(call: _Call) -> Any:
    """The same for indices below 8, and far faster: LLVM makes one permutation of eight lanes."""
    halves = range(LANES // 2), range(LANES // 2, LANES)
    table = call.shuffled([call.vector(0)], halves[0])
    taken = [_taken(call, table, call.shuffled([call.vector(1)], half)) for half in halves]
    return call.shuffled(taken, range(LANES))


@_primitive(3)
def gather(call: _Call) -> Any:
    """gather(array, indices, start): array[indices[start + i]] in lane i."""
    taken = call.kind.vector(None)
    for lane in range(call.count):
        value = call.builder.load(call.scattered(lane))
        taken = call.builder.insert_element(taken, value, _INDEX(lane))
    return taken


@_primitive(4, types.none)
def add_at(call: _Call) -> None:
    """add_at(array, indices, start, x), whose indices may repeat."""
    builder, added = call.builder, call.vector(3)
    for lane in range(call.count):
        address, value = call.scattered(lane), builder.extract_element(added, _INDEX(lane))
        builder.store(builder.fadd(builder.load(address), value), address)


@_primitive(2, UniTuple(_SINGLES, FIELDS))
def gather_records(call: _Call) -> Any:
    """The fields of records[lanes[i]]. A load for each and some shuffles beat four gathers."""
    builder, rows, parts = call.builder, call.whole(call.vector(1)), []
    for lane in range(LANES):
        row = builder.zext(builder.extract_element(rows, _INDEX(lane)), cgutils.intp_t)
        if call.context.enable_boundscheck:
            call.element(0, row, row.type(FIELDS - 1))
        first = call.element(0, row.type(0), row.type(0))
        records = builder.bitcast(first, ir.VectorType(ir.FloatType(), FIELDS).as_pointer())
        parts.append(builder.load(builder.gep(records, [row]), align=4))
    while len(parts) > 2:
        both = range(2 * parts[0].type.count)
        parts = [call.shuffled(parts[at : at + 2], both) for at in range(0, len(parts), 2)]
    fields = [call.shuffled(parts, range(at, FIELDS * LANES, FIELDS)) for at in range(FIELDS)]
    return call.context.make_tuple(builder, call.returns, fields)


@_primitive(1)
def whole_part(call: _Call) -> Any:
    return call.builder.sitofp(call.whole(call.vector(0)), call.kind.vector)


@_primitive(1)
def sqrt(call: _Call) -> Any:
    return call.function(f"sqrt.v{LANES}f32", _SINGLES.vector, call.vector(0))


@_primitive(3)
def fused(call: _Call) -> Any:
    """fused(a, b, c): a * b + c, perhaps rounded only once."""
    return call.function(f"fmuladd.v{LANES}f32", _SINGLES.vector, *map(call.vector, range(3)))


@_primitive(1, types.int64)
def lowest_bit(call: _Call) -> Any:
    """A mask's first lane."""
    return call.builder.cttz(call.cast(0, types.int64), ir.IntType(1)(0))


def _exp2(call: _Call, degree: int) -> Any:
    """The whole part goes into a float's exponent, and Taylor's series gives the rest."""
    builder, x, floats = call.builder, call.vector(0), _SINGLES.vector
    whole = call.whole(builder.fadd(x, floats([127.5] * LANES)))
    rest = builder.fsub(x, builder.sitofp(builder.sub(whole, whole.type([127] * LANES)), floats))
    series = floats([0.0] * LANES)
    for power in range(degree, -1, -1):
        term = float(np.float32(math.log(2) ** power / math.factorial(power)))
        series = builder.fadd(builder.fmul(series, rest), floats([term] * LANES))
    scale = builder.bitcast(builder.shl(whole, whole.type([23] * LANES)), floats)
    return builder.fmul(series, scale)


# For x within 126 of 0: to four digits, and to all seven
exp2 = _primitive(1)(lambda call: _exp2(call, 4))
fine_exp2 = _primitive(1)(lambda call: _exp2(call, 6))


def _define(function: Any, instruction: str = "", symbol: str = "") -> None:
    """Arithmetic by an instruction, or by a symbol a comparison, `min` or `max`.

    It is typed and lowered directly, since an overload would be compiled anew in each process.
    """
    is_mask = bool(symbol) and function not in (min, max)

    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Any, _: Any) -> Any:
            if len(arguments) != 2 or not any(isinstance(x, LanesType) for x in arguments):
                return None
            return (types.uint16 if is_mask else _kind_for(arguments))(*arguments)

    def generate(*arguments: Any) -> Any:
        call = _Call(*arguments)
        builder, a, b = call.builder, call.vector(0), call.vector(1)
        if instruction:
            return getattr(builder, instruction)(a, b)
        flags = builder.fcmp_ordered(symbol, a, b)
        if is_mask:
            return builder.zext(builder.bitcast(flags, ir.IntType(call.count)), ir.IntType(16))
        return builder.select(flags, a, b)

    infer_global(function)(Template)
    lower_builtin(function, LanesType, LanesType)(generate)
    for plain in types.Number, types.Boolean:
        lower_builtin(function, LanesType, plain)(
            lower_builtin(function, plain, LanesType)(generate)
        )


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), _instruction)
    _define(getattr(operator, f"i{_name}"), _instruction)
for _name, _symbol in {"gt": ">", "ge": ">=", "lt": "<", "le": "<=", "eq": "=="}.items():
    _define(getattr(operator, _name), symbol=_symbol)
_define(max, symbol=">")
_define(min, symbol="<")


@infer_global(math.exp2)
class _Exp2Template(AbstractTemplate):  # type: ignore[misc]
    """So that one formula serves a single number and lanes."""

    def generic(self, arguments: Any, _: Any) -> Any:
        return _SINGLES(_SINGLES) if arguments == (_SINGLES,) else None


lower_builtin(math.exp2, LanesType)(lambda *arguments: _exp2(_Call(*arguments), 6))
