"""Sets of places on the field as Python ints, on which a flood fill takes microseconds.

Bit `32 * y + x` stands for a half-square, or for a *spot*: a hull with its top-left corner there.
No spot lies in the last column, so a shift by one never carries a spot into another row.
"""

import functools
import itertools

import numpy as np

from tankarena.maps.schema import Point, half_squares
from tankarena.maps.terrain import HALF_SQUARES, SQUARES, Grid, Mask

Bits = int

_ROW = HALF_SQUARES
_LAST = HALF_SQUARES - 2  # a spot's highest x or y
_SQUARE_POINTS = [(float(x), float(y)) for y in range(SQUARES) for x in range(SQUARES)]

TOUCHING = 0.5  # the reach, in squares, within which two hulls overlap


def spots_between(first: Point, last: Point) -> Bits:
    """Return the spots from a top-left point to a bottom-right one, as far as the field goes."""
    (left, top), (right, bottom) = half_squares(first), half_squares(last)
    row = (2 << min(right, _LAST)) - (1 << max(left, 0))
    return sum(row << y * _ROW for y in range(max(top, 0), min(bottom, _LAST) + 1))


ALL_SPOTS = spots_between((0, 0), (SQUARES - 1, SQUARES - 1))


def spots_at(*points: Point, reach: float = 0) -> Bits:
    """Return the spots at `points`, or within `reach` squares of one in both x and y."""
    spots = 0
    for point in points:
        spots |= _spots_near(point, reach)
    return spots


def half_squares_of(grid: Grid, kinds: tuple[int, ...]) -> Bits:
    """Find the half-squares that are one of `kinds`."""
    return int(grid.tobytes().translate(_binary_digits(kinds))[::-1], 2)


def spots_clear_of(grid: Grid, kinds: tuple[int, ...]) -> Bits:
    """Find the spots where a hull touches none of `kinds`."""
    touching = half_squares_of(grid, kinds)
    touching |= touching >> 1
    return ALL_SPOTS & ~(touching | touching >> _ROW)


def under_hulls(spots: Bits) -> Bits:
    """Return the half-squares that hulls at `spots` cover."""
    spots |= spots << 1
    return spots | spots << _ROW


def flood(start: Bits, passable: Bits) -> Bits:
    """Find the `passable` spots that a hull can drive to from any spot of `start`."""
    reached = start & passable
    while (grown := _spread(reached) & passable) != reached:
        reached = grown
    return reached


def with_elbow_room(spots: Bits) -> Bits:
    """Keep the spots that have a neighbour both across and down the field: none in a corridor."""
    return spots & (spots << 1 | spots >> 1) & (spots << _ROW | spots >> _ROW)


def nearest(point: Point, spots: Bits) -> Point | None:
    """Find the one of `spots`, if any, that is fewest steps from `point`, whatever lies between."""
    if not spots:
        return None
    around = spots_at(point)
    while not around & spots:
        around = _spread(around) & ALL_SPOTS
    y, x = divmod((around & spots).bit_length() - 1, _ROW)
    return x / 2, y / 2


def to_mask(bits: Bits) -> Mask:
    """Unpack a set into an array, indexed [y, x]."""
    packed = np.frombuffer(bits.to_bytes(_ROW * _ROW // 8, "little"), np.uint8)
    return np.unpackbits(packed, bitorder="little").view(np.bool_).reshape(_ROW, _ROW)


def whole_squares(spots: Bits) -> tuple[Point, ...]:
    """List the spots that are whole squares, row by row."""
    return tuple(itertools.compress(_SQUARE_POINTS, to_mask(spots)[::2, ::2].tobytes()))


@functools.cache
def _spots_near(point: Point, reach: float) -> Bits:
    x, y = point
    return spots_between((x - reach, y - reach), (x + reach, y + reach))


def _spread(spots: Bits) -> Bits:
    return spots | spots << 1 | spots >> 1 | spots << _ROW | spots >> _ROW


@functools.cache
def _binary_digits(kinds: tuple[int, ...]) -> bytes:
    return bytes(b"01"[kind in kinds] for kind in range(256))
