"""Moves lanes to and from flat arrays."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.np.numpy_support import as_dtype
from numpy.typing import NDArray

from tankarena.jit.lanes import Ints, LanesType, shuffle
from tankarena.jit.primitives import compiles_to
from tankarena.jit.records import CACHE_LINE

BLOCK = 16  # lanes in the widest vector
_ROWS = 8
# An 8×8 transposition in three rounds of cheap shuffles, which runs in both halves of a block. Each
# round mixes the vectors that lie this far apart, and the rows come out in _ROW_ORDER.
_TRANSPOSITION = {
    1: ((0, 8, 1, 9, 4, 12, 5, 13), (2, 10, 3, 11, 6, 14, 7, 15)),
    2: ((0, 1, 8, 9, 4, 5, 12, 13), (2, 3, 10, 11, 6, 7, 14, 15)),
    4: ((0, 1, 2, 3, 8, 9, 10, 11), (4, 5, 6, 7, 12, 13, 14, 15)),
}
_ROW_ORDER = (0, 2, 1, 3, 4, 6, 5, 7)
_KEPT = (np.float32, np.uint64)  # every other kind of lane is an int32


def load(array: NDArray[Any], start: int, width: int) -> Ints:
    """Read a constant number of items as lanes."""
    return array[start : start + width].astype(array.dtype if array.dtype in _KEPT else int)


def store(array: NDArray[Any], start: int, lanes: NDArray[Any]) -> None:
    """Write lanes into an array of int32 or float32."""
    array[start : start + len(lanes)] = lanes


def store_past_cache(array: NDArray[Any], start: int, lanes: NDArray[Any]) -> None:
    """Like `store`, for one whole cache line, which goes to memory without being read first."""
    store(array, start, lanes)


def store_bytes(array: NDArray[np.uint8], start: int, lanes: NDArray[Any], each: int) -> None:
    """Write the lowest bytes of the lanes, a constant number of `each`, one after another."""
    store(array, start, lanes.astype("<i4").view(np.uint8).reshape(-1, 4)[:, :each].ravel())


def load_rows(cells: NDArray[np.int32], first_column: int) -> tuple[NDArray[Any], ...]:
    """Read BLOCK columns of an eight-row table, and return them as eight rows."""
    return tuple(cells.reshape(-1, _ROWS)[first_column : first_column + BLOCK].T)


def _address(context: Any, builder: Any, signature: Any, values: Any, step: int, width: int) -> Any:
    """Point at `width` items of the first argument, from the second argument times `step`."""
    array = context.make_array(signature.args[0])(context, builder, values[0])
    start = context.cast(builder, values[1], signature.args[1], types.intp)
    start = builder.mul(start, start.type(step))
    if context.enable_boundscheck:
        for index in (start, builder.add(start, start.type(width - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    vector = ir.VectorType(context.get_data_type(signature.args[0].dtype), width)
    return builder.bitcast(builder.gep(array.data, [start], inbounds=True), vector.as_pointer())


def _load_type(array: Any, start: Any, width: Any) -> Any:
    if array.layout != "C" or not isinstance(width, types.IntegerLiteral):
        return None
    item = array.dtype if as_dtype(array.dtype) in _KEPT else types.int32
    return LanesType(item, width.literal_value)


@compiles_to(load, _load_type)
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    item, lanes = signature.args[0].dtype, signature.return_type
    data = builder.load(_address(context, builder, signature, values, 1, lanes.width), align=1)
    if item == lanes.dtype:
        return data
    extend = builder.sext if item.signed else builder.zext
    return extend(data, context.get_value_type(lanes))


def _store_type(array: Any, start: Any, lanes: Any) -> Any:
    return types.none if array.layout == "C" else None


def _emit_store(context: Any, builder: Any, signature: Any, values: Any, align: int) -> Any:
    array, _, lanes = signature.args
    data = context.cast(builder, values[2], lanes, LanesType(array.dtype, lanes.width))
    return builder.store(data, _address(context, builder, signature, values, 1, lanes.width), align)


@compiles_to(store, _store_type)
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    _emit_store(context, builder, signature, values, 1)
    return context.get_dummy_value()


@compiles_to(store_past_cache, _store_type)
def _store_past_cache(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    instruction = _emit_store(context, builder, signature, values, CACHE_LINE)
    instruction.set_metadata("nontemporal", builder.module.add_metadata([cgutils.int32_t(1)]))
    return context.get_dummy_value()


def _store_bytes_type(array: Any, start: Any, lanes: Any, each: Any) -> Any:
    return _store_type(array, start, lanes) if isinstance(each, types.IntegerLiteral) else None


@compiles_to(store_bytes, _store_bytes_type)
def _store_bytes(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    _, _, lanes, each = signature.args
    words = context.cast(builder, values[2], lanes, LanesType(types.int32, lanes.width))
    data = builder.bitcast(words, ir.VectorType(cgutils.int8_t, 4 * lanes.width))
    kept = [index for index in range(4 * lanes.width) if index % 4 < each.literal_value]
    address = _address(context, builder, signature, values, 1, len(kept))
    builder.store(shuffle(builder, data, data, kept), address, 1)
    return context.get_dummy_value()


@compiles_to(load_rows, lambda *_: types.UniTuple(LanesType(types.int32, BLOCK), _ROWS))
def _load_rows(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    whole = _address(context, builder, signature, values, _ROWS, _ROWS * BLOCK)
    first = builder.bitcast(whole, ir.VectorType(cgutils.int32_t, _ROWS).as_pointer())
    columns = [builder.load(builder.gep(first, [cgutils.intp_t(i)]), align=1) for i in range(BLOCK)]
    halves = zip(columns[:_ROWS], columns[_ROWS:], strict=True)
    parts = [shuffle(builder, left, right, [*range(BLOCK)]) for left, right in halves]
    for distance, patterns in _TRANSPOSITION.items():
        low, high = ([half + p + p // 8 * 8 for half in (0, 8) for p in one] for one in patterns)
        for i in (i for i in range(_ROWS) if not i & distance):
            pair = parts[i], parts[i + distance]
            parts[i], parts[i + distance] = (
                shuffle(builder, *pair, low),
                shuffle(builder, *pair, high),
            )
    return context.make_tuple(builder, signature.return_type, [parts[i] for i in _ROW_ORDER])
