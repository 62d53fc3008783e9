"""Look up a different record of four numbers for each lane."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.containers import UniTuple
from numba.extending import intrinsic

from bluffkit.runtime.aligned import LANES

FIELDS = 4

_INDEX = ir.IntType(32)
_RECORD = ir.VectorType(ir.FloatType(), FIELDS)


def _shuffled(builder: Any, pair: list[Any], places: range) -> Any:
    return builder.shuffle_vector(*pair, ir.VectorType(_INDEX, len(places))(list(places)))


def _type_gather(_: Any, records: Any, lanes: Any) -> Any:
    # One load a record and a few shuffles beat four of the processor's own gathers.
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        array = context.make_array(records)(context, builder, values[0])
        first = builder.bitcast(array.data, _RECORD.as_pointer())
        rows, parts = builder.fptosi(values[1], ir.VectorType(_INDEX, LANES)), []
        for lane in range(LANES):
            row = builder.zext(builder.extract_element(rows, _INDEX(lane)), cgutils.intp_t)
            if context.enable_boundscheck:
                cgutils.do_boundscheck(context, builder, row, builder.extract_value(array.shape, 0))
            parts.append(builder.load(builder.gep(first, [row]), align=4))
        while len(parts) > 2:
            both = range(2 * parts[0].type.count)
            parts = [_shuffled(builder, parts[at : at + 2], both) for at in range(0, len(parts), 2)]
        fields = [
            _shuffled(builder, parts, range(at, FIELDS * LANES, FIELDS)) for at in range(FIELDS)
        ]
        return context.make_tuple(builder, signature.return_type, fields)

    if records != types.Array(types.float32, 2, "C"):
        return None
    return UniTuple(lanes, FIELDS)(records, lanes), generate


def _type_whole_part(_: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        whole = builder.fptosi(values[0], ir.VectorType(_INDEX, LANES))
        return builder.sitofp(whole, values[0].type)

    return lanes(lanes), generate


gather: Any = intrinsic(_type_gather)  # gather(records, lanes): the fields of records[lanes[i]]
whole_part: Any = intrinsic(_type_whole_part)
