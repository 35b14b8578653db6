"""The field's measures and the kinds of terrain."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

# Lengths in cells.
PIECE = 4
HALF_SQUARE = 8
SQUARE = 16
FIELD = 256

# Counts along one side of the field.
PIECES = FIELD // PIECE
HALF_SQUARES = FIELD // HALF_SQUARE
SQUARES = FIELD // SQUARE

KINDS = ("ground", "sand", "ice", "bush", "water", "brick", "steel", "wall")
GLYPHS = ".:-%~#@X"
GROUND, SAND, ICE, BUSH, WATER, BRICK, STEEL, WALL = range(len(KINDS))

STOPS_SHELLS = (BRICK, STEEL, WALL)
STOPS_TANKS = (WATER, *STOPS_SHELLS)

Grid = NDArray[np.uint8]  # a kind for each half-square, indexed [y, x]


def to_grid(rows: Sequence[str]) -> Grid:
    """Turn rows of glyphs, for squares or half-squares, into a grid."""
    kinds = np.array([[GLYPHS.index(glyph) for glyph in row] for row in rows], np.uint8)
    scale = HALF_SQUARES // len(rows)
    return kinds.repeat(scale, axis=0).repeat(scale, axis=1)


def to_rows(grid: Grid) -> list[str]:
    """Turn a grid into rows of glyphs: for whole squares, if that loses nothing."""
    squares = grid[::2, ::2]
    whole = np.array_equal(squares.repeat(2, axis=0).repeat(2, axis=1), grid)
    return ["".join(GLYPHS[kind] for kind in row) for row in (squares if whole else grid)]
