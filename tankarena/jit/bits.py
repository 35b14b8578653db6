"""Bit scans, and loops over the bits of a word."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model

from tankarena.jit.lanes import LanesType, Mask, bits_of, pack_mask
from tankarena.jit.primitives import compiles_to


def trailing_zeros(word: np.uint64 | int) -> int:
    """Count the zeros below the lowest set bit: 64 for an empty word."""
    bits = int(word)
    return (bits & -bits).bit_length() - 1 if bits else 64


def leading_zeros(word: np.uint64) -> int:
    """Count the zeros above the highest set bit: 64 for an empty word."""
    return 64 - int(word).bit_length()


def members(chosen: Mask | int) -> Iterator[int]:
    """Go through the true lanes of a mask, or the set bits of an integer, from the lowest."""
    bits = bits_of(chosen) if isinstance(chosen, np.ndarray) else int(chosen)
    return (index for index in range(bits.bit_length()) if bits >> index & 1)


def each(count: int) -> Iterator[int]:
    """Like `range`, for a count under 64. LLVM keeps the loop as written, and so small."""
    return iter(range(count))


@compiles_to(trailing_zeros, lambda word: types.int64 if word.bitwidth == 64 else None)
def _trailing_zeros(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.cttz(values[0], cgutils.false_bit)


@compiles_to(leading_zeros, lambda word: types.int64 if word.bitwidth == 64 else None)
def _leading_zeros(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.ctlz(values[0], cgutils.false_bit)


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
