"""What the simulator's caches must hold, worked out afresh from a position."""

import functools

import numpy as np

from tests.sim.position import BRICK, BUSH, GROUND, ICE, SAND, STEEL, STOPS_SHELLS, WALL, WATER

# What one piece adds to its square's brick, barrier and surface counts.
CENSUS = {
    BRICK: (2, 0, 0),
    STEEL: (0, 2, 0),
    WALL: (0, 2, 0),
    WATER: (0, -2, 0),
    BUSH: (0, 0, 2),
    SAND: (0, 0, -1),
    ICE: (0, 0, -2),
}
CENSUS_MARGIN = 2  # squares of wall around the field


@functools.lru_cache(maxsize=8)
def piece_glyphs(glyphs, broken=frozenset()):
    """Return what each piece holds, indexed [row, column]."""
    pieces = np.array([list(row) for row in glyphs]).repeat(2, axis=0).repeat(2, axis=1)
    for column, row in broken:
        pieces[row, column] = GROUND
    return pieces


@functools.lru_cache(maxsize=8)
def pieces_of(kinds, glyphs, broken=frozenset()):
    return np.isin(piece_glyphs(glyphs, broken), list(kinds))


@functools.lru_cache(maxsize=8)
def cells_of(kinds, glyphs, broken):
    return pieces_of(kinds, glyphs, broken).repeat(4, axis=0).repeat(4, axis=1)


@functools.lru_cache(maxsize=8)
def census(glyphs, broken):
    framed = np.pad(piece_glyphs(glyphs, broken), 4 * CENSUS_MARGIN, constant_values=WALL)
    side = len(framed) // 4
    return sum(
        (framed == glyph).reshape(side, 4, side, 4).sum(axis=(1, 3))[..., None] * counts
        for glyph, counts in CENSUS.items()
    )


def room(position, box, direction, obstacles):
    """Count the cells from a box to the first obstacle, or the edge, in one direction."""
    blocked = cells_of(obstacles, position.arena.glyphs, position.broken)
    x, y, side = box
    if direction in ("up", "down"):
        blocked, x, y = blocked.T, y, x
    lane = blocked[y : y + side].any(axis=0).tolist()
    ahead = lane[x + side :] if direction in ("down", "right") else lane[:x][::-1]
    return [*ahead, True].index(True)


def tank_room(position, tank, direction):
    obstacles = STOPS_SHELLS if tank.flight else STOPS_SHELLS + WATER
    return room(position, tank.box, direction, obstacles)


def shell_room(position, shell):
    return room(position, shell.box, shell.facing, STOPS_SHELLS)


def footing(position, tank):
    glyphs, broken = position.arena.glyphs, position.broken
    for glyph, least in ((SAND, 129), (ICE, 129), (BUSH, 256)):
        hull = cells_of(glyph, glyphs, broken)[tank.y : tank.y + 16, tank.x : tank.x + 16]
        if np.count_nonzero(hull) >= least:
            return glyph
    return GROUND
