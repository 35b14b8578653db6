"""The part of the field that a viewer's picture takes in, and the terrain there.

A picture is a square of tiles, as the viewer sees the field. The tiles keep their places on the
field as the viewer drives, so terrain does not shimmer.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from tankarena.envs.observations.choice import MAX_SIZE
from tankarena.envs.observations.viewers import Viewers
from tankarena.jit import BLOCK, Ints, Mask, Record, as_word, inline, load, where
from tankarena.maps.terrain import BRICK, FIELD, GROUND, HALF_SQUARES, PIECE, WALL
from tankarena.sim.constants import HULL
from tankarena.sim.state import Tank, Terrain

RUN = BLOCK  # tiles that are looked up at once; they never cross more half-squares than that
_OUTSIDE = -1
_FRACTION = 16  # bits, in fixed-point numbers


class Window(Record):
    """One viewer's picture of one battle."""

    size: int
    zoom: int  # tiles a cell, in fixed point
    turned: bool
    coarse: bool  # a tile is wider than a piece
    left: int  # tiles from the field's corner
    top: int
    # The piece under the middle of each row and column of tiles, or _OUTSIDE.
    rows: Annotated[NDArray[np.int32], MAX_SIZE]
    columns: Annotated[NDArray[np.int32], MAX_SIZE]


@inline
def open_window(window: Window, viewers: Viewers, viewer: Tank) -> None:
    """Settle what a viewer's picture takes in."""
    size, span = viewers.size, viewers.span
    window.size, window.zoom = size, (size << _FRACTION) // span
    window.turned, window.coarse = viewers.signs[viewer.seat] < 0, span > size * PIECE
    window.left = _first_tile(window, viewer.x, HULL, size) if viewers.centred else 0
    window.top = _first_tile(window, viewer.y, HULL, size) if viewers.centred else 0
    half_tile = (span << _FRACTION - 1) // size
    _list_pieces(window.columns, size, window.left, half_tile, window.turned)
    _list_pieces(window.rows, size, window.top, half_tile, window.turned)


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
def standing_in_row(window: Window, terrain: Terrain, row: int) -> np.uint64:
    """Return the pieces that show. Coarse tiles show a half-square while any of it stands."""
    piece = max(window.rows[row], 0)
    pieces = terrain.solid[1, piece]
    if window.coarse:
        pieces |= terrain.solid[1, piece ^ 1]
        pieces = (pieces | pieces >> np.uint64(1)) & np.uint64(0x5555555555555555)
        pieces *= np.uint64(0b11)
    return np.uint64(pieces)


@inline
def kinds_in_run(
    window: Window, terrain: Terrain, row: int, column: int, standing: np.uint64
) -> Ints:
    """Return the terrain in RUN tiles of a row. Beyond the field lies wall."""
    pieces, y = load(window.columns, column, RUN), window.rows[row]
    lowest = window.columns[column + (RUN - 1) * window.turned]
    if lowest == _OUTSIDE:  # so the run, if it meets the field at all, does at its edge
        lowest = 0
    first = min(lowest >> 1, HALF_SQUARES - RUN)
    offsets = pieces - 2 * first & 2 * RUN - 1
    kinds = load(terrain.kinds[y >> 1 & HALF_SQUARES - 1], first, RUN)[offsets >> 1]
    fallen = np.int32(standing >> as_word(2 * first)) >> offsets & 1 == 0
    kinds = where(fallen & (kinds >= BRICK), GROUND, kinds)
    outside: Mask = (pieces == _OUTSIDE) | (y == _OUTSIDE)
    return where(outside, WALL, kinds)
