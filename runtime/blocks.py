"""Loop over some of a row's vectors. A set of them is an integer, with a bit for each."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.types.common import SimpleIteratorType
from numba.extending import intrinsic, lower_builtin, models, register_model

from bluffkit.runtime.aligned import LANES

Blocks: TypeAlias = int


class _BlocksType(SimpleIteratorType):
    """Its value is the address of the bits that are left."""


_BLOCKS = _BlocksType("blocks", types.int64)


@register_model(_BlocksType)
class _BlocksModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _BlocksType) -> None:
        super().__init__(manager, kind, cgutils.intp_t.as_pointer())


def _type_blocks_in(_: Any, blocks: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return cgutils.alloca_once_value(builder, values[0])

    return _BLOCKS(types.int64), generate


def _type_count_of(_: Any, blocks: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(values[0])


def _next(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    left = builder.load(values[0])
    result.set_valid(cgutils.is_true(builder, left))
    result.yield_(builder.mul(builder.cttz(left, cgutils.false_bit), left.type(LANES)))
    builder.store(builder.and_(left, builder.sub(left, left.type(1))), values[0])


lower_builtin("iternext", _BLOCKS)(iternext_impl(RefType.UNTRACKED)(_next))
blocks_in: Callable[[Blocks], Iterable[int]] = intrinsic(_type_blocks_in)  # each one's first column
count_of: Callable[[Blocks], int] = intrinsic(_type_count_of)
