"""The part of the field that a viewer's picture takes in, and the terrain there.

A picture is a square of tiles, as the viewer sees the field. The tiles keep their places on the
field as the viewer drives, so terrain does not shimmer.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tankarena.envs.observations.choice import MAX_SIZE
from tankarena.envs.observations.viewers import Viewers
from tankarena.jit import BLOCK, Ints, Mask, Record, as_word, inline, load, where
from tankarena.maps.terrain import BRICK, FIELD, GROUND, HALF_SQUARES, PIECE, PIECES, WALL
from tankarena.sim.constants import HULL
from tankarena.sim.state import Tank, Terrain

STRIP = BLOCK  # columns that are looked up at once; they never cross more half-squares than that
_OUTSIDE = -1
_FRACTION = 16  # bits, in fixed-point numbers


class Window(Record):
    """One viewer's picture of one battle."""

    size: int
    zoom: int  # tiles a cell, in fixed point
    turned: bool
    left: int  # tiles from the field's corner
    top: int
    # The piece under the middle of each row and column of tiles, or _OUTSIDE.
    rows: Annotated[NDArray[np.int32], MAX_SIZE]
    columns: Annotated[NDArray[np.int32], MAX_SIZE]
    standing: Annotated[NDArray[np.uint64], MAX_SIZE]  # the pieces that show in each row
    is_new: Annotated[NDArray[np.uint8], MAX_SIZE]  # the row may differ from the one above


class Strip(NamedTuple):
    """Some neighbouring columns of tiles."""

    column: int  # the first
    first: int  # the leftmost of the half-squares that they lie on
    offsets: Ints  # in pieces, from there
    outside: Mask


@inline
def open_window(window: Window, viewers: Viewers, viewer: Tank, terrain: Terrain) -> None:
    """Settle what a viewer's picture takes in."""
    size, span = viewers.size, viewers.span
    window.size, window.zoom = size, (size << _FRACTION) // span
    window.turned = viewers.signs[viewer.seat] < 0
    window.left = _first_tile(window, viewer.x, HULL, size) if viewers.centred else 0
    window.top = _first_tile(window, viewer.y, HULL, size) if viewers.centred else 0
    half_tile = (span << _FRACTION - 1) // size
    _list_pieces(window.columns, size, window.left, half_tile, window.turned)
    _list_pieces(window.rows, size, window.top, half_tile, window.turned)
    above, standing_above = PIECES, np.uint64(0)
    for row in range(size):
        y = window.rows[row]
        standing = _standing(terrain, y & PIECES - 1, span > size * PIECE)
        window.standing[row] = standing
        window.is_new[row] = (y >> 1 != above) | (standing != standing_above)
        above, standing_above = y >> 1, standing


@inline
def _list_pieces(
    pieces: NDArray[np.int32], count: int, first: int, half_tile: int, turned: bool
) -> None:
    for tile in range(count):
        cell = (2 * (first + tile) + 1) * half_tile >> _FRACTION
        piece = (FIELD - 1 - cell if turned else cell) >> 2
        pieces[tile] = piece if 0 <= cell < FIELD else _OUTSIDE


@inline
def _first_tile(window: Window, position: int, cells: int, tiles: int) -> int:
    """Return where a stretch of tiles starts, if it is centred on a stretch of cells."""
    start = FIELD - cells - position if window.turned else position
    return (2 * start + cells) * window.zoom - (tiles - 1 << _FRACTION) >> _FRACTION + 1


@inline
def tiles_of(window: Window, x: int, y: int, side: int) -> tuple[int, int, int]:
    """Return the left, top and side of a square on the field. It covers one tile at the least."""
    tiles = max(1, side * window.zoom + (1 << _FRACTION - 1) >> _FRACTION)
    left, top = _first_tile(window, x, side, tiles), _first_tile(window, y, side, tiles)
    return left - window.left, top - window.top, tiles


@inline
def _standing(terrain: Terrain, row: int, coarse: bool) -> np.uint64:
    """Return a row's pieces. Coarse tiles show a half-square while any of it stands."""
    pieces = terrain.solid[1, row]
    if coarse:
        pieces |= terrain.solid[1, row ^ 1]
        pieces = (pieces | pieces >> np.uint64(1)) & np.uint64(0x5555555555555555)
        pieces *= np.uint64(0b11)
    return np.uint64(pieces)


@inline
def strip_from(window: Window, start: int) -> Strip:
    """Return the STRIP columns from one on. The last strip steps back to fit."""
    column = min(start, window.size - STRIP)
    pieces = load(window.columns, column, STRIP)
    # If the leftmost is outside, the strip meets the field at its left edge or not at all.
    leftmost = max(window.columns[column + (STRIP - 1) * window.turned], 0)
    first = min(leftmost >> 1, HALF_SQUARES - STRIP)
    return Strip(column, first, pieces - 2 * first & 2 * STRIP - 1, pieces == _OUTSIDE)


@inline
def kinds_in(strip: Strip, window: Window, terrain: Terrain, row: int) -> Ints:
    """Return the terrain in one row of a strip. Beyond the field lies wall."""
    y = window.rows[row]
    kinds = load(terrain.kinds[y >> 1 & HALF_SQUARES - 1], strip.first, STRIP)[strip.offsets >> 1]
    fallen = np.int32(window.standing[row] >> as_word(2 * strip.first)) >> strip.offsets & 1 == 0
    kinds = where(fallen & (kinds >= BRICK), GROUND, kinds)  # from brick on, all are solid
    outside: Mask = strip.outside | (y == _OUTSIDE)
    return where(outside, WALL, kinds)
