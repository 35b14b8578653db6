"""What kernels need of memory, beyond reading and writing fields."""

from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.np.arrayobj import populate_array
from numpy.typing import NDArray

from tankarena.jit.primitives import compiles_to
from tankarena.jit.record_types import RecordType
from tankarena.jit.records import CACHE_LINE, Record, Records

R = TypeVar("R", bound=Record)
Scalar = TypeVar("Scalar", bound=np.generic)


def typed(array: NDArray[Any], kind: type[R]) -> Records[R]:
    """View an array from `kind.zeros` as records."""
    return Records(kind, array)


def cells(record: Record) -> NDArray[np.int32]:
    """View a table, or a record of tables, as its bare numbers: column after column."""
    return record._data.reshape(1).view(np.int32)


def flat(array: NDArray[Scalar]) -> NDArray[Scalar]:
    """View a contiguous array as one-dimensional."""
    return array.reshape(-1)


def local(kind: type[R]) -> R:
    """Make an uninitialized record on the stack. It lasts until the calling kernel returns."""
    return kind(kind.zeros())


def scratch(length: int, dtype: type[Scalar]) -> NDArray[Scalar]:
    """Make an array of zeros on the stack, like `local`. `length` must be a constant."""
    return np.zeros(length, dtype)


def copy_record(target: R, source: R) -> None:
    """Overwrite one record with another."""
    target._data[...] = source._data


def clear(record: Record) -> None:
    """Set all of a record to zero."""
    record._data[...] = np.zeros((), record.dtype)


def prefetch(memory: Record | NDArray[Any], start: int, lines: int) -> None:
    """Hint that a constant number of cache lines, from byte `start` on, will be needed soon."""


def _typed_type(array: Any, kind: Any) -> Any:
    matches = array.dtype.size == kind.instance_type.size
    return array.copy(dtype=kind.instance_type) if matches else None


@compiles_to(typed, _typed_type)
def _typed(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return values[0]


def _flat_array(context: Any, builder: Any, kind: Any, data: Any, length: Any) -> Any:
    item = context.get_data_type(kind.dtype)
    itemsize = context.get_abi_sizeof(item)
    array = context.make_array(kind)(context, builder)
    shape, strides = [length], [cgutils.intp_t(itemsize)]
    populate_array(array, builder.bitcast(data, item.as_pointer()), shape, strides, itemsize, None)
    return array._getvalue()


def _on_stack(builder: Any, item: Any, length: int) -> Any:
    with builder.goto_entry_block():
        memory = builder.alloca(item, length)
    memory.align = CACHE_LINE
    return memory


@compiles_to(cells, lambda record: types.int32[::1])
def _cells(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    length = cgutils.intp_t(signature.args[0].size // 4)
    return _flat_array(context, builder, signature.return_type, values[0], length)


@compiles_to(flat, lambda array: array.dtype[::1] if array.layout == "C" else None)
def _flat(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    return _flat_array(context, builder, signature.return_type, array.data, array.nitems)


@compiles_to(local, lambda kind: kind.instance_type)
def _local(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _on_stack(builder, context.get_data_type(signature.return_type), 1)


def _scratch_type(length: Any, dtype: Any) -> Any:
    return dtype.instance_type[::1] if isinstance(length, types.IntegerLiteral) else None


@compiles_to(scratch, _scratch_type)
def _scratch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, length = signature.return_type, signature.args[0].literal_value
    memory = _on_stack(builder, context.get_data_type(kind.dtype), length)
    cgutils.memset(builder, memory, cgutils.intp_t(length * kind.dtype.bitwidth // 8), 0)
    return _flat_array(context, builder, kind, memory, cgutils.intp_t(length))


def _copy_type(target: Any, source: Any) -> Any:
    return types.none if isinstance(target, RecordType) and target == source else None


@compiles_to(copy_record, _copy_type)
def _copy_record(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    cgutils.raw_memcpy(builder, *values, cgutils.intp_t(signature.args[0].size), 1)
    return context.get_dummy_value()


@compiles_to(clear, lambda record: types.none)
def _clear(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    cgutils.memset(builder, values[0], cgutils.intp_t(signature.args[0].size), 0)
    return context.get_dummy_value()


def _prefetch_type(memory: Any, start: Any, lines: Any) -> Any:
    return types.none if isinstance(lines, types.IntegerLiteral) else None


@compiles_to(prefetch, _prefetch_type)
def _prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, memory = signature.args[0], values[0]
    if isinstance(kind, types.Array):
        memory = context.make_array(kind)(context, builder, memory).data
    first = builder.gep(builder.bitcast(memory, cgutils.voidptr_t), [values[1]])
    flags = [cgutils.int32_t(flag) for flag in (1, 3, 1)]  # to write; into every cache; as data
    prototype = ir.FunctionType(ir.VoidType(), [first.type, *(flag.type for flag in flags)])
    hint = cgutils.get_or_insert_function(builder.module, prototype, "llvm.prefetch.p0")
    for line in range(signature.args[2].literal_value):
        builder.call(hint, [builder.gep(first, [cgutils.intp_t(line * CACHE_LINE)]), *flags])
    return context.get_dummy_value()
