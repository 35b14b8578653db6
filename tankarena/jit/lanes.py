"""Lanes: a few numbers that one machine instruction works on together.

In Python they are small NumPy arrays, and mean just what NumPy means. In a kernel they are LLVM
vectors, which live in registers. They take + - * // & | ^ ~ << >> abs and comparisons, mix with
scalars, and are indexed by a number or by other lanes.
"""

import operator
from typing import Any, TypeAlias, overload

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_cast, models, register_model
from numpy.typing import NDArray

from tankarena.jit.primitives import compiles_to

Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Mask: TypeAlias = NDArray[np.bool_]


@overload
def where(condition: bool, yes: int, no: int) -> int: ...
@overload
def where(condition: bool, yes: Ints, no: Ints) -> Ints: ...
@overload
def where(condition: Mask, yes: Any, no: Any) -> Ints: ...
def where(condition: Any, yes: Any, no: Any) -> Any:
    """Choose lane by lane. For scalars, choose without a branch."""
    if isinstance(condition, np.ndarray):
        return np.where(condition, yes, no)
    return yes if condition else no


def minimum(a: Any, b: Any) -> Any:
    """Take the smaller, lane by lane."""
    return where(a < b, a, b)


def maximum(a: Any, b: Any) -> Any:
    """Take the larger, lane by lane."""
    return where(a > b, a, b)


def reordered(lanes: Ints, order: tuple[int, ...]) -> Ints:
    """Return `lanes[order]`, for an order that is a global constant."""
    return lanes[list(order)]


def smallest(lanes: Ints) -> int:
    """Return the least of the lanes."""
    return int(lanes.min())


def bits_of(mask: Mask) -> int:
    """Pack a mask into an integer, with lane 0 as the lowest bit."""
    return sum(1 << int(lane) for lane in np.flatnonzero(mask))


def low_bytes(lanes: Ints) -> np.uint64:
    """Pack the lowest byte of each of eight lanes into a word."""
    return np.uint64(lanes.astype(np.uint8).view("<u8")[0])


def any_of(mask: Mask) -> bool:
    """Tell whether any lane is true."""
    return bool(mask.any())


class LanesType(types.Type):  # type: ignore[misc]
    """numba's type for lanes of int32, uint64, float32 or boolean."""

    def __init__(self, dtype: Any, width: int) -> None:
        self.dtype, self.width = dtype, width
        super().__init__(f"Lanes({dtype}, {width})")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    """In memory a mask takes 32 bits a lane."""

    def __init__(self, manager: Any, lanes: LanesType) -> None:
        self.is_mask = lanes.dtype == types.boolean
        item = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(item, lanes.width))

    def get_data_type(self) -> Any:
        return ir.VectorType(cgutils.int32_t, self.be_type.count) if self.is_mask else self.be_type

    def as_data(self, builder: Any, value: Any) -> Any:
        return builder.zext(value, self.get_data_type()) if self.is_mask else value

    def from_data(self, builder: Any, data: Any) -> Any:
        return builder.icmp_signed("!=", data, data.type(None)) if self.is_mask else data


def shuffle(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    """Emit a fixed choice of lanes from two vectors laid end to end."""
    return builder.shuffle_vector(first, second, ir.VectorType(cgutils.int32_t, len(order))(order))


@lower_cast(types.Number, LanesType)  # type: ignore[untyped-decorator]
@lower_cast(types.Boolean, LanesType)  # type: ignore[untyped-decorator]
def _broadcast(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    blank = context.get_value_type(target)(ir.Undefined)
    item = context.cast(builder, value, source, target.dtype)
    first = builder.insert_element(blank, item, cgutils.int32_t(0))
    return shuffle(builder, first, blank, [0] * target.width)


@lower_cast(LanesType, LanesType)  # type: ignore[untyped-decorator]
def _widen(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    if source.width != target.width or target.dtype == types.boolean:
        raise TypeError(f"Cannot convert {source} to {target}.")
    if source.dtype == types.boolean:
        value = builder.zext(value, ir.VectorType(cgutils.int32_t, target.width))
    if target.dtype != types.int32:
        convert = builder.sitofp if target.dtype == types.float32 else builder.zext
        value = convert(value, context.get_value_type(target))
    return value


def _common(*operands: Any) -> Any:
    """Return the lanes type in which these operands combine, or None if none of them is lanes."""
    widths = {operand.width for operand in operands if isinstance(operand, LanesType)}
    if len(widths) != 1:
        return None
    items = [types.unliteral(getattr(operand, "dtype", operand)) for operand in operands]
    if all(item == types.boolean for item in items):
        return LanesType(types.boolean, *widths)
    if any(isinstance(item, types.Float) for item in items):
        return LanesType(types.float32, *widths)
    return LanesType(types.uint64 if types.uint64 in items else types.int32, *widths)


def _cast(context: Any, builder: Any, values: Any, sources: Any, target: Any) -> list[Any]:
    return [context.cast(builder, *pair, target) for pair in zip(values, sources, strict=True)]


def _define(functions: list[Any], emit: Any, *, floats: bool = False, mask: bool = False) -> None:
    """Define operators on lanes, where `emit(builder, *vectors)` gives the result."""

    def returns(*operands: Any) -> Any:
        common = _common(*operands)
        if common is None or (common.dtype == types.float32 and not floats):
            return None
        return LanesType(types.boolean, common.width) if mask else common

    def emitter(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        common = _common(*signature.args)
        return emit(builder, *_cast(context, builder, values, signature.args, common))

    scalars = (types.Number, types.Boolean)
    patterns: list[tuple[Any, ...]] = [(LanesType,), (LanesType, LanesType)]
    patterns += [pair for item in scalars for pair in ((LanesType, item), (item, LanesType))]
    for function in functions:
        compiles_to(function, returns, *patterns)(emitter)


def _add(builder: Any, a: Any, b: Any) -> Any:
    return builder.fadd(a, b) if a.type.element == ir.FloatType() else builder.add(a, b)


def _multiply(builder: Any, a: Any, b: Any) -> Any:
    return builder.fmul(a, b) if a.type.element == ir.FloatType() else builder.mul(a, b)


def _floor_divide(builder: Any, a: Any, b: Any) -> Any:
    """For a positive divisor: flipping a negative dividend's bits makes the quotient round down."""
    sign = builder.ashr(a, a.type([31] * a.type.count))
    return builder.xor(builder.udiv(builder.xor(a, sign), b), sign)


def _shift_right(builder: Any, a: Any, b: Any) -> Any:
    return builder.ashr(a, b) if a.type.element == cgutils.int32_t else builder.lshr(a, b)


def _negate(builder: Any, a: Any) -> Any:
    return builder.sub(a.type(None), a)


def _absolute(builder: Any, a: Any) -> Any:
    return builder.select(builder.icmp_signed("<", a, a.type(None)), _negate(builder, a), a)


def _comparison(symbol: str) -> Any:
    return lambda builder, a, b: builder.icmp_signed(symbol, a, b)


_define([operator.add, operator.iadd], _add, floats=True)
_define([operator.sub, operator.isub], ir.IRBuilder.sub)
_define([operator.mul, operator.imul], _multiply, floats=True)
_define([operator.floordiv], _floor_divide)
_define([operator.and_, operator.iand], ir.IRBuilder.and_)
_define([operator.or_, operator.ior], ir.IRBuilder.or_)
_define([operator.xor], ir.IRBuilder.xor)
_define([operator.lshift], ir.IRBuilder.shl)
_define([operator.rshift], _shift_right)
_define([operator.invert], ir.IRBuilder.not_)
_define([operator.neg], _negate)
_define([abs], _absolute)
for _name, _symbol in {
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "eq": "==",
    "ne": "!=",
}.items():
    _define([getattr(operator, _name)], _comparison(_symbol), mask=True)


def _choice_type(*operands: Any) -> Any:
    return _common(*operands) or types.int64


@compiles_to(where, _choice_type)
def _where(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    yes, no = _cast(context, builder, values[1:], signature.args[1:], signature.return_type)
    choice = builder.select(values[0], yes, no)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


def _extreme(symbol: str) -> Any:
    def emitter(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b = _cast(context, builder, values, signature.args, signature.return_type)
        return builder.select(builder.icmp_signed(symbol, a, b), a, b)

    return emitter


compiles_to(minimum, _choice_type)(_extreme("<"))
compiles_to(maximum, _choice_type)(_extreme(">"))


@compiles_to(smallest, lambda lanes: types.int32)
def _smallest(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = ir.FunctionType(cgutils.int32_t, [values[0].type])
    name = f"llvm.vector.reduce.smin.v{signature.args[0].width}i32"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def pack_mask(builder: Any, mask: Any) -> Any:
    """Emit `bits_of(mask)`."""
    return builder.zext(builder.bitcast(mask, ir.IntType(mask.type.count)), cgutils.intp_t)


@compiles_to(bits_of, lambda mask: types.int64)
def _bits_of(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return pack_mask(builder, values[0])


@compiles_to(low_bytes, lambda lanes: types.uint64)
def _low_bytes(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.bitcast(
        builder.trunc(values[0], ir.VectorType(cgutils.int8_t, 8)), ir.IntType(64)
    )


@compiles_to(any_of, lambda mask: types.boolean)
def _any_of(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return cgutils.is_not_null(builder, pack_mask(builder, values[0]))


def _indexed_type(lanes: Any, index: Any) -> Any:
    if not isinstance(lanes, LanesType):
        return None
    return LanesType(lanes.dtype, index.width) if isinstance(index, LanesType) else lanes.dtype


@compiles_to(operator.getitem, _indexed_type, (LanesType, types.Integer), (LanesType, LanesType))
def _index(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    lanes, index = signature.args
    model = context.data_model_manager[lanes]
    data = model.as_data(builder, values[0])
    if not isinstance(index, LanesType):
        item = builder.extract_element(data, values[1])
        return cgutils.is_not_null(builder, item) if model.is_mask else item
    features = context.codegen().magic_tuple()[2].split(",")
    if "+avx512f" in features and index.width == lanes.width == 16:
        wide = _call(builder, "llvm.x86.avx512.permvar.si.512", data, values[1])
        return model.from_data(builder, wide)
    if "+avx2" in features and {index.width, lanes.width} <= {8, 16}:
        halves = [_permute_eight(builder, data, half) for half in _halves(builder, values[1])]
        whole = shuffle(builder, halves[0], halves[-1], [*range(index.width)])
        return model.from_data(builder, whole)
    indices = [builder.extract_element(values[1], cgutils.int32_t(i)) for i in range(index.width)]
    return model.from_data(builder, _permute(builder, data, indices))


@compiles_to(reordered, lambda lanes, order: LanesType(lanes.dtype, len(order)))
def _reordered(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _permute(builder, values[0], cgutils.unpack_tuple(builder, values[1]))


def _permute(builder: Any, data: Any, indices: list[Any]) -> Any:
    """One instruction if the indices are constants; else LLVM goes through memory."""
    picked = ir.VectorType(data.type.element, len(indices))(ir.Undefined)
    for lane, index in enumerate(indices):
        item = builder.extract_element(data, index)
        picked = builder.insert_element(picked, item, cgutils.int32_t(lane))
    return picked


def _call(builder: Any, intrinsic: str, *vectors: Any) -> Any:
    kind = ir.FunctionType(vectors[0].type, [vector.type for vector in vectors])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, intrinsic), vectors)


def _halves(builder: Any, data: Any) -> list[Any]:
    starts = range(0, data.type.count, 8)
    return [shuffle(builder, data, data, [*range(start, start + 8)]) for start in starts]


def _permute_eight(builder: Any, data: Any, indices: Any) -> Any:
    halves = [
        _call(builder, "llvm.x86.avx2.permd", half, indices) for half in _halves(builder, data)
    ]
    in_first = builder.icmp_signed("<", indices, indices.type([8] * 8))
    return builder.select(in_first, halves[0], halves[-1])
