"""Our named tuples of arrays are passed by address, and read a field at a time.

numba would hand over every field of every array in each call, which makes for most of a kernel's
code. A tuple cannot change, so a value that was loaded from an address can stand for that address.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import default_manager
from numba.core.datamodel.models import TupleModel
from numba.core.pythonapi import NativeValue, PythonAPI
from numba.core.types.containers import BaseTuple, NamedTuple

_INDEX = ir.IntType(32)


def is_passed_by_address(numba_type: Any) -> bool:
    """Other people's tuples keep numba's own convention."""
    return (
        isinstance(numba_type, NamedTuple)
        and numba_type.instance_class.__module__.startswith("bluffkit.")
        and _holds_array(numba_type)
    )


def _holds_array(numba_type: Any) -> bool:
    if isinstance(numba_type, BaseTuple):
        return any(map(_holds_array, numba_type))
    return isinstance(numba_type, types.Array)


def _load_lasting(builder: Any, address: Any) -> Any:
    """From memory that stays as it is until the function returns."""
    value = builder.load(address)
    value.home = address
    return value


def _field(builder: Any, address: Any, index: int) -> Any:
    return builder.gep(address, [_INDEX(0), _INDEX(index)], inbounds=True)


class _AddressModel(TupleModel):  # type: ignore[misc]
    def get_argument_type(self) -> Any:
        return self.get_value_type().as_pointer()

    def as_argument(self, builder: Any, value: Any) -> Any:
        if hasattr(value, "home"):
            return value.home
        with builder.goto_entry_block():
            address = builder.alloca(value.type)
        builder.store(value, address)
        return address

    def from_argument(self, builder: Any, value: Any) -> Any:
        return _load_lasting(builder, value)


def promise_constant(context: Any, argument: Any) -> None:
    """Let LLVM keep such a tuple's fields in registers, and read them ahead of a loop."""
    argument.add_attribute("noalias")
    argument.add_attribute("captures(none)")
    set.add(argument.attributes, "readonly")  # llvmlite does not list this one
    argument.attributes.dereferenceable = context.get_abi_sizeof(argument.type.pointee)
    argument.attributes.align = context.get_abi_alignment(argument.type.pointee)


class FieldBuilder(ir.IRBuilder):  # type: ignore[misc]
    def extract_value(self, agg: Any, idx: Any, name: str = "") -> Any:
        if hasattr(agg, "home") and isinstance(idx, int):
            return _load_lasting(self, _field(self, agg.home, idx))
        return super().extract_value(agg, idx, name)


class Unboxer(PythonAPI):  # type: ignore[misc]
    """Writes what Python hands a kernel straight to the address that the kernel will read."""

    def to_native_value(self, typ: Any, obj: Any) -> Any:
        if not is_passed_by_address(typ):
            return super().to_native_value(typ, obj)
        with self.builder.goto_entry_block():
            address = self.builder.alloca(self.context.get_value_type(typ))
        failed = self._unbox_to(address, typ, obj)
        with cgutils.if_unlikely(self.builder, failed):
            self.err_set_string("PyExc_TypeError", f"cannot read a {typ.instance_class.__name__}")
        return NativeValue(_load_lasting(self.builder, address), is_error=failed)

    def _unbox_to(self, address: Any, typ: Any, obj: Any) -> Any:
        """Returns whether it failed."""
        builder = self.builder
        if isinstance(typ, types.Array):
            code = self.numba_array_adaptor(obj, builder.bitcast(address, self.voidptr))
            return cgutils.is_not_null(builder, code)
        if isinstance(typ, BaseTuple):
            failed = cgutils.false_bit
            for index, member in enumerate(typ):
                place, item = _field(builder, address, index), self.tuple_getitem(obj, index)
                failed = builder.or_(failed, self._unbox_to(place, member, item))
            return failed
        native = super().to_native_value(typ, obj)
        assert native.cleanup is None
        builder.store(native.value, address)
        return native.is_error


def _model_of(manager: Any, numba_type: Any) -> Any:
    return (_AddressModel if is_passed_by_address(numba_type) else TupleModel)(manager, numba_type)


default_manager.register(NamedTuple, _model_of)
