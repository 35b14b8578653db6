"""Questions about terrain, answered from bitboards. All of the simulator's bit tricks are here.

A box that travels vertically is on axis 0, and one that travels horizontally on axis 1. `along`
is its position on that axis and `across` the other coordinate. Masking a position with 255
changes nothing, but spares numba's test for a negative index.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tankarena.jit import (
    N,
    as_word,
    bit_length,
    each,
    inline,
    kernel,
    minimum,
    trailing_zeros,
    where,
)
from tankarena.maps.terrain import (
    BRICK,
    BUSH,
    GROUND,
    HALF_SQUARE,
    HARD,
    ICE,
    KINDS,
    PIECE,
    PIECES,
    SAND,
    STOPS_SHELLS,
    UNBREAKABLE,
    WALL,
    WATER,
    Grid,
    Mask,
)
from tankarena.sim.constants import (
    DAMAGE_PER_PIECE,
    DEEPEST_BLAST,
    DOWN,
    HULL,
    LAST_SPOT,
    LEFT,
    MUZZLE,
    RIGHT,
    SHELL,
    SIDESTEP,
    UP,
)
from tankarena.sim.state import CENSUS_CHANNELS, CENSUS_MARGIN, CENSUS_SIDE, Shell, Terrain

Word = np.uint64
_ONE = Word(1)

LARGEST_BLAST = (HULL // PIECE + 1) * DEEPEST_BLAST  # pieces

# What one piece of each kind adds to its square's census: brick, barrier and surface.
CENSUS_FULL = 32
_CENSUS = np.zeros((len(KINDS), CENSUS_CHANNELS), np.int8)
_CENSUS[BRICK, 0] = 2
_CENSUS[HARD, 1] = 2
_CENSUS[WATER, 1] = -2
_CENSUS[[BUSH, SAND, ICE], 2] = 2, -1, -2


def lay_terrain(terrain: Terrain, grid: Grid) -> None:
    """Fill a terrain record from a map's grid, or a view of many records from as many grids."""
    terrain.kinds[:] = grid
    terrain.solid[:] = _board(grid, STOPS_SHELLS).repeat(2, axis=-1)
    terrain.hard[:] = _board(grid, HARD)
    terrain.water[:] = _board(grid, (WATER,))
    terrain.floor[:] = _words(grid * (grid <= BUSH))
    margins = [(0, 0)] * (grid.ndim - 2) + [(2 * CENSUS_MARGIN, 2 * CENSUS_MARGIN)] * 2
    framed = np.pad(grid, margins, constant_values=WALL)
    quarters = (framed[..., y::2, x::2] for y, x in np.ndindex(2, 2))
    census = 4 * np.add.reduce([_CENSUS.take(q, axis=0) for q in quarters], dtype=np.int8)
    terrain.census[..., :-1] = census.reshape(*grid.shape[:-2], -1)


def _is_among(grid: Grid, kinds: tuple[int, ...]) -> Mask:
    among: Mask = np.logical_or.reduce([grid == kind for kind in kinds])
    return among


def _board(grid: Grid, kinds: tuple[int, ...]) -> NDArray[Word]:
    """Return a board of these kinds, with a lane for each half-square."""
    both_pieces = np.uint8(0b11) * _is_among(grid, kinds)
    return _words(np.stack([both_pieces.swapaxes(-1, -2), both_pieces], axis=-3))


def _words(pairs: Grid) -> NDArray[Word]:
    """Pack each row of two-bit numbers into a word."""
    packed = pairs[..., ::4] | pairs[..., 1::4] << 2 | pairs[..., 2::4] << 4 | pairs[..., 3::4] << 6
    return np.ascontiguousarray(packed).view("<u8")[..., 0]


def standing_pieces(terrain: Terrain) -> NDArray[np.bool_]:
    """Return which of the 64×64 pieces hold brick, steel or wall, indexed [y, x]."""
    bits = np.unpackbits(terrain.solid[1].astype("<u8").view(np.uint8), bitorder="little")
    return bits.view(np.bool_).reshape(PIECES, PIECES)


def show_standing(terrain: Terrain, pieces: NDArray[np.bool_]) -> None:
    """Set what `standing_pieces` gives. It is enough to draw and describe, but not to play on."""
    terrain.solid[1] = rows_of_pieces(pieces)


def rows_of_pieces(pieces: NDArray[np.bool_]) -> NDArray[Word]:
    """Pack a choice of the 64×64 pieces, indexed [y, x], into a word for each row."""
    return np.packbits(pieces, bitorder="little").view("<u8")


def pieces_by_half_square(terrain: Terrain) -> NDArray[np.uint8]:
    """Count the `standing_pieces` in each half-square, from 0 to 4, indexed [y, x]."""
    return _summed_in_fours(standing_pieces(terrain).view(np.uint8))


def destructible_pieces(terrain: Terrain) -> NDArray[np.uint8]:
    """Count the brick and steel pieces still standing in each square, indexed [y, x]."""
    return _summed_in_fours(pieces_by_half_square(terrain) * ~_is_among(terrain.kinds, UNBREAKABLE))


def _summed_in_fours(counts: NDArray[np.uint8]) -> NDArray[np.uint8]:
    pairs = counts[::2] + counts[1::2]
    return pairs[:, ::2] + pairs[:, 1::2]


@inline
def room_forward(obstacles: Any, along: N, size: int) -> N:
    """Return the cells from a box to the first obstacle, or the edge, to its right or below it."""
    beyond = obstacles & ~_ONE << as_word(along + size - 1 >> 2)
    room: N = trailing_zeros(beyond) * PIECE - along - size
    return room


@inline
def room_backward(obstacles: Any, along: N) -> N:
    """Return the cells from a box to the first obstacle, or the edge, to its left or above it."""
    before = obstacles & (_ONE << as_word(along >> 2)) - _ONE
    room: N = along - bit_length(before) * PIECE
    return room


@inline
def _room(obstacles: Word, facing: int, along: int, size: int) -> int:
    forward, backward = room_forward(obstacles, along, size), room_backward(obstacles, along)
    return where((facing == RIGHT) | (facing == DOWN), forward, backward)


@inline
def _axes(facing: int, x: int, y: int) -> tuple[int, int, int]:
    axis = facing & 1
    return axis, where(axis == 1, x, y) & 255, where(axis == 1, y, x) & 255


@inline
def _water_under_hull(terrain: Terrain, axis: int, across: int) -> Word:
    water, lane, last = terrain.water, across >> 3, across + HULL - 1 >> 3
    return Word(water[axis, lane] | water[axis, lane + 1] | water[axis, last])


@inline
def hull_obstacles(terrain: Terrain, axis: int, across: int, flying: bool) -> Word:
    """Return the pieces that stop a hull on this line."""
    solid, lane, last = terrain.solid, across >> 2, across + HULL - 1 >> 2
    obstacles = solid[axis, lane] | solid[axis, lane + 1] | solid[axis, lane + 2]
    obstacles |= solid[axis, lane + 3] | solid[axis, last]
    return Word(obstacles if flying else obstacles | _water_under_hull(terrain, axis, across))


@inline
def shell_obstacles(terrain: Terrain, axis: int, across: int) -> tuple[Word, Word]:
    """Return the pieces that stop a shell on this line, and those of them that are not brick."""
    first, last = across >> 2, across + SHELL - 1 >> 2
    left, right = terrain.solid[axis, first], terrain.solid[axis, last]
    hard = left & terrain.hard[axis, first >> 1] | right & terrain.hard[axis, last >> 1]
    return left | right, hard


@inline
def shell_room(terrain: Terrain, shell: Shell) -> int:
    """Return how many cells a shell can fly before terrain or the edge stops it."""
    axis, along, across = _axes(shell.facing, shell.x, shell.y)
    obstacles, _ = shell_obstacles(terrain, axis, across)
    return _room(obstacles, shell.facing, along, SHELL)


@inline
def gun_range(terrain: Terrain, facing: int, x: int, y: int) -> tuple[int, int]:
    """Return how far a hull's shot would fly: as things stand, and if all brick were gone."""
    axis, along, across = _axes(facing, x, y)
    obstacles, hard = shell_obstacles(terrain, axis, across + MUZZLE)
    return _room(obstacles, facing, along, HULL), _room(hard, facing, along, HULL)


@inline
def sidestep(terrain: Terrain, facing: int, x: int, y: int, flying: bool) -> tuple[int, int]:
    """For a hull against terrain, return the way and the cells to shift so that it can go on.

    The cells are 0 if no shift is in reach. Only one side can be, as the two shifts add up to more
    than a hull.
    """
    axis, along, across = _axes(facing, x, y)
    front = where((facing == RIGHT) | (facing == DOWN), along + HULL, along - 1) & 255
    row = terrain.solid[1 - axis, front >> 2]
    if not flying:
        row |= terrain.water[1 - axis, front >> 3]
    touching = row & _under_hull(across)
    past_high = bit_length(touching) * PIECE - across
    past_low = across + HULL - trailing_zeros(touching) * PIECE
    side = where(past_high < past_low, where(axis == 0, RIGHT, DOWN), where(axis == 0, LEFT, UP))
    shift = minimum(past_high, past_low)
    # Both the hull and the row before it must be clear as far as the shift goes.
    room = _room(row | hull_obstacles(terrain, 1 - axis, along, flying), side, across, HULL)
    return side, where(shift <= minimum(SIDESTEP, room), shift, 0)


@inline
def _under_hull(position: int) -> Word:
    """Return the bits of a lane that a hull covers."""
    return Word(where(position % PIECE == 0, 0b1111, 0b11111)) << Word(position >> 2)


@kernel
def touches_water(terrain: Terrain, x: int, y: int) -> bool:
    """Tell whether any part of a hull is over water."""
    return bool(_water_under_hull(terrain, 0, x) & _under_hull(y))


@inline
def hull_fits(terrain: Terrain, x: int, y: int) -> bool:
    """Tell whether a hull would be inside the field, and clear of obstacles."""
    inside = min(x, y) >= 0 and max(x, y) <= LAST_SPOT
    return inside and not hull_obstacles(terrain, 0, x, False) & _under_hull(y)


@inline
def blocked_half_squares(terrain: Terrain, row: int) -> tuple[int, int]:
    """Return a bit for each half-square in a row that stops a hull: now, and were brick gone."""
    solid = terrain.solid[1, 2 * row] | terrain.solid[1, 2 * row + 1]
    water = terrain.water[1, row]
    return _pair_up(solid | water), _pair_up(solid & terrain.hard[1, row] | water)


@inline
def _pair_up(pieces: Word) -> int:
    """Squeeze 64 bits into 32, each set if either of two neighbours was."""
    bits = (pieces | pieces >> _ONE) & Word(0x5555555555555555)
    bits = (bits | bits >> Word(1)) & Word(0x3333333333333333)
    bits = (bits | bits >> Word(2)) & Word(0x0F0F0F0F0F0F0F0F)
    bits = (bits | bits >> Word(4)) & Word(0x00FF00FF00FF00FF)
    bits = (bits | bits >> Word(8)) & Word(0x0000FFFF0000FFFF)
    return int(np.int64((bits | bits >> Word(16)) & Word(0xFFFFFFFF)))


def _floor_widths() -> NDArray[np.int32]:
    """Tabulate a hull's width over each kind, in ten bits each, by three floor kinds and x % 8."""
    widths = np.zeros((64, HALF_SQUARE), np.int32)
    for kinds, offset in np.ndindex(widths.shape):
        for place, width in enumerate((HALF_SQUARE - offset, HALF_SQUARE, offset)):
            widths[kinds, offset] += width << 10 * (kinds >> 2 * place & 3) >> 10
    return widths


_FLOOR_WIDTHS = _floor_widths()


@inline
def _floor_row(terrain: Terrain, x: int, row: int) -> int:
    kinds = terrain.floor[row & 31] >> Word(x >> 3 << 1 & 63) & Word(63)
    return int(_FLOOR_WIDTHS[kinds, x & 7])


@inline
def floor_areas(terrain: Terrain, x: int, y: int) -> int:
    """Return how many of a hull's cells are on each kind of floor, packed for `footing`."""
    row, offset = y >> 3, y & 7
    return (
        _floor_row(terrain, x, row) * (HALF_SQUARE - offset)
        + _floor_row(terrain, x, row + 1) * HALF_SQUARE
        + _floor_row(terrain, x, row + 2) * offset
    )


@inline
def footing(areas: N) -> N:
    """Return SAND or ICE if over half of a hull is on it, BUSH if all is under it, else GROUND."""
    sand, ice, bush, whole = areas & 1023, areas >> 10 & 1023, areas >> 20, HULL * HULL
    mostly = where(sand > whole // 2, SAND, where(ice > whole // 2, ICE, GROUND))
    return where(bush >= whole, BUSH, mostly)


@kernel
def list_blast(terrain: Terrain, shell: Shell, pieces: NDArray[np.int16], count: int) -> int:
    """Add to `pieces[:count]` those that a shell touching terrain clears. Return the new count."""
    axis, along, across = _axes(shell.facing, shell.x, shell.y)
    forward = shell.facing == RIGHT or shell.facing == DOWN
    face, step = ((along + SHELL) >> 2, 1) if forward else ((along >> 2) - 1, -1)
    depth = min(shell.damage // DAMAGE_PER_PIECE, PIECES - face if forward else face + 1)
    for lane in range((across - MUZZLE) >> 2, ((across - MUZZLE + HULL - 1) >> 2) + 1):
        for layer in each(depth):
            row = face + step * layer
            if terrain.solid[axis, lane] >> Word(row) & _ONE:
                x, y = (row, lane) if axis else (lane, row)
                kind = terrain.kinds[y >> 1, x >> 1]
                if kind in UNBREAKABLE or (kind in HARD and not shell.breaks_steel):
                    break
                pieces[count] = y * PIECES + x
                count += 1
    return count


@kernel
def remove_piece(terrain: Terrain, piece: int) -> None:
    """Clear a piece from `list_blast`, if it still stands."""
    x, y = piece & 63, piece >> 6 & 63
    if terrain.solid[0, x] >> Word(y) & _ONE:
        terrain.solid[0, x] ^= _ONE << Word(y)
        terrain.solid[1, y] ^= _ONE << Word(x)
        square = census_index(x >> 2, y >> 2)
        for channel in range(CENSUS_CHANNELS):
            terrain.census[square + channel] -= _CENSUS[terrain.kinds[y >> 1, x >> 1], channel]


@inline
def census_index(column: int, row: int) -> int:
    """Return where a square's channels start in `terrain.census`."""
    return ((row + CENSUS_MARGIN) * CENSUS_SIDE + column + CENSUS_MARGIN) * CENSUS_CHANNELS
