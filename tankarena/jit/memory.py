"""What kernels need of memory, beyond reading and writing fields."""

from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.np.arrayobj import populate_array
from numpy.typing import NDArray

from tankarena.jit.primitives import compiles_to
from tankarena.jit.records import Record

Scalar = TypeVar("Scalar", bound=np.generic)
CACHE_LINE = 64  # bytes


def scratch(length: int, dtype: type[Scalar]) -> NDArray[Scalar]:
    """Make an uninitialized array on the stack. It lasts until the calling kernel returns.

    `length` must be a constant.
    """
    return np.empty(length, dtype)


def copy_record(target: Any, source: Any) -> None:
    """Overwrite one record with another of its kind."""
    for name in source.dtype.names:
        target[name] = source[name]


def prefetch(record: Record, start: int, stop: int) -> None:
    """Hint that bytes `start` to `stop` of a record will be needed soon."""


def _scratch_type(length: Any, dtype: Any) -> Any:
    if isinstance(length, types.IntegerLiteral):
        return types.Array(dtype.instance_type, 1, "C")
    return None


@compiles_to(scratch, _scratch_type)
def _scratch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    length = signature.args[0].literal_value
    item = context.get_data_type(signature.return_type.dtype)
    data = cgutils.alloca_once(builder, item, size=length)
    data.align = CACHE_LINE
    itemsize = context.get_abi_sizeof(item)
    array = context.make_array(signature.return_type)(context, builder)
    shape, strides = [cgutils.intp_t(length)], [cgutils.intp_t(itemsize)]
    populate_array(array, data, shape, strides, itemsize, meminfo=None)
    return array._getvalue()


@compiles_to(copy_record, lambda target, source: types.none if target == source else None)
def _copy_record(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    cgutils.raw_memcpy(builder, *values, cgutils.intp_t(signature.args[0].size), 1)
    return context.get_dummy_value()


@compiles_to(prefetch, lambda record, start, stop: types.none)
def _prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    record, start, stop = values
    flags = [cgutils.int32_t(flag) for flag in (0, 3, 1)]  # to read; into every cache; as data
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *(flag.type for flag in flags)])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    with cgutils.for_range_slice(builder, start, stop, start.type(CACHE_LINE)) as (offset, _):
        builder.call(hint, [builder.gep(builder.bitcast(record, cgutils.voidptr_t), [offset]), *flags])
    return context.get_dummy_value()
