"""Keep tuples of integers in an array, whatever their shape, such as any game's states."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic
from numpy.typing import NDArray


class Cells(NamedTuple):
    example: Any  # which tells a kernel the type
    rows: NDArray[np.int64]  # [cell, field]


def new_cells(example: Any, count: int = 1) -> Cells:
    return Cells(example, np.zeros((count, len(_flat(example))), np.int64))


def cells_of(values: Sequence[Any]) -> Cells:
    return Cells(values[0], np.array(list(map(_flat, values)), np.int64))


def value_in(cells: Cells, index: int = 0) -> Any:
    """`get` for Python."""
    fields = iter(cells.rows[index].tolist())

    def shaped(like: Any) -> Any:
        if not isinstance(like, tuple):
            return next(fields)
        return getattr(like, "_make", tuple)(list(map(shaped, like)))

    return shaped(cells.example)


def _flat(value: Any) -> list[int]:
    return [n for part in value for n in _flat(part)] if isinstance(value, tuple) else [value]


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    (example, kind), index = signature.args[0], signature.args[1]
    rows = context.make_array(kind)(context, builder, builder.extract_value(values[0], 1))
    at = [context.cast(builder, values[1], index, types.intp), cgutils.intp_t(0)]
    first = cgutils.get_item_pointer(
        context, builder, kind, rows, at, boundscheck=context.enable_boundscheck
    )
    return builder.bitcast(first, context.get_data_type(example).as_pointer())


def _type_get(_: Any, cells: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, *call: Any) -> Any:
        return context.unpack_value(builder, cells[0], _address(context, builder, *call))

    return cells[0](cells, index), generate


def _type_put(_: Any, cells: Any, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        cast = context.cast(builder, values[2], value, cells[0])
        context.pack_value(builder, cells[0], cast, _address(context, builder, signature, values))
        return context.get_dummy_value()

    return types.none(cells, index, value), generate


get: Any = intrinsic(_type_get)  # get(cells, index)
put: Any = intrinsic(_type_put)  # put(cells, index, value)
