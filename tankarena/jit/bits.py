"""Bit scans, and loops over the bits of a word."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model

from tankarena.jit.lanes import LanesType, Mask, bits_of, pack_mask
from tankarena.jit.primitives import compiles_to


def as_word(number: Any) -> Any:
    """Make a 64-bit word, or lanes of them, of what is not negative."""
    return np.uint64(number)


def trailing_zeros(word: Any) -> Any:
    """Count the zeros below the lowest set bit of a word, or of each: 64 for an empty one."""
    if isinstance(word, np.ndarray):
        return np.array([trailing_zeros(one) for one in word])
    bits = int(word)
    return (bits & -bits).bit_length() - 1 if bits else 64


def bit_length(word: Any) -> Any:
    """Count the bits up to the highest set one of a word, or of each."""
    if isinstance(word, np.ndarray):
        return np.array([bit_length(one) for one in word])
    return int(word).bit_length()


def members(chosen: Mask | int) -> Iterator[int]:
    """Go through the true lanes of a mask, or the set bits of an integer, from the lowest."""
    bits = bits_of(chosen) if isinstance(chosen, np.ndarray) else int(chosen)
    return (index for index in range(bits.bit_length()) if bits >> index & 1)


def each(count: int) -> Iterator[int]:
    """Like `range`, for a count under 64. LLVM keeps the loop as written, and so small."""
    return iter(range(count))


def _like(operand: Any, lane_item: Any, scalar: Any) -> Any:
    return LanesType(lane_item, operand.width) if isinstance(operand, LanesType) else scalar


@compiles_to(as_word, lambda number: _like(number, types.uint64, types.uint64))
def _as_word(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return context.cast(builder, values[0], signature.args[0], signature.return_type)


def _count_zeros(instruction: str, context: Any, builder: Any, signature: Any, values: Any) -> Any:
    source = signature.args[0]
    word = context.cast(builder, values[0], source, _like(source, types.uint64, types.uint64))
    lanes = f"v{source.width}" if isinstance(source, LanesType) else ""
    kind = ir.FunctionType(word.type, [word.type, cgutils.bool_t])
    count = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{instruction}.{lanes}i64")
    zeros = builder.call(count, [word, cgutils.false_bit])
    return builder.trunc(zeros, context.get_value_type(signature.return_type))


@compiles_to(trailing_zeros, lambda word: _like(word, types.int32, types.int64))
def _trailing_zeros(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _count_zeros("cttz", context, builder, signature, values)


@compiles_to(bit_length, lambda word: _like(word, types.int32, types.int64))
def _bit_length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    all_bits = context.cast(builder, cgutils.intp_t(64), types.int64, signature.return_type)
    return builder.sub(all_bits, _count_zeros("ctlz", context, builder, signature, values))


class _MembersType(types.SimpleIteratorType):  # type: ignore[misc]
    """The iterator is a pointer to the bits that are left."""

    def __init__(self) -> None:
        super().__init__("members", types.int64)


@register_model(_MembersType)
class _MembersModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, iterator: _MembersType) -> None:
        super().__init__(manager, iterator, cgutils.intp_t.as_pointer())


@compiles_to(members, lambda chosen: _MembersType())
def _members(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    if isinstance(signature.args[0], LanesType):
        bits = pack_mask(builder, values[0])
    else:
        bits = context.cast(builder, values[0], signature.args[0], types.int64)
    return cgutils.alloca_once_value(builder, bits)


@compiles_to(each, lambda count: _MembersType())
def _each(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    count, one = context.cast(builder, values[0], signature.args[0], types.int64), cgutils.intp_t(1)
    return cgutils.alloca_once_value(builder, builder.sub(builder.shl(one, count), one))


@lower_builtin("iternext", _MembersType)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next_member(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    bits = builder.load(values[0])
    result.set_valid(cgutils.is_not_null(builder, bits))
    result.yield_(builder.cttz(bits, cgutils.false_bit))
    builder.store(builder.and_(bits, builder.sub(bits, bits.type(1))), values[0])
