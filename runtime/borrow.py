"""Pass a large tuple to a routine by address. numba would copy it, field by field, in each call."""

from typing import Any, Generic, Protocol, TypeVar

from numba.core import cgutils
from numba.core.types.misc import CPointer
from numba.extending import intrinsic

Value = TypeVar("Value")


class Borrowed(Generic[Value]):
    """An address that holds for as long as the kernel that borrowed it runs."""


class _Borrow(Protocol):
    def __call__(self, value: Value, /) -> Borrowed[Value]: ...


class _ValueAt(Protocol):
    def __call__(self, address: Borrowed[Value], /) -> Value: ...


def _type_borrow(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = cgutils.alloca_once(builder, context.get_data_type(value))
        context.pack_value(builder, value, values[0], address)
        return address

    return CPointer(value)(value), generate


def _type_value_at(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.unpack_value(builder, address.dtype, values[0])

    return address.dtype(address), generate


borrow: _Borrow = intrinsic(_type_borrow)
value_at: _ValueAt = intrinsic(_type_value_at)
