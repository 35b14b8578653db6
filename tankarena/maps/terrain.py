"""The field's measures and the kinds of terrain."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tankarena.art.images import enlarged

# Lengths in cells.
PIECE = 4
HALF_SQUARE = 8
SQUARE = 16
FIELD = 256

# Counts along one side of the field.
PIECES = FIELD // PIECE
HALF_SQUARES = FIELD // HALF_SQUARE
SQUARES = FIELD // SQUARE

# Map ids and replays hold a kind's number, so a new kind goes last.
KINDS = ("ground", "sand", "ice", "bush", "water", "brick", "steel", "wall")
GLYPHS = ".:-%~#@X"
GROUND, SAND, ICE, BUSH, WATER, BRICK, STEEL, WALL = range(len(KINDS))

UNBREAKABLE = (WALL,)
HARD = (STEEL, *UNBREAKABLE)  # what an ordinary shell cannot break
STOPS_SHELLS = (BRICK, *HARD)
STOPS_TANKS = (WATER, *STOPS_SHELLS)
BARRIERS = (WATER, *HARD)  # what stops a tank that may shoot its way through brick

Grid = NDArray[np.uint8]  # a kind for each half-square, indexed [y, x]
Mask = NDArray[np.bool_]  # a choice of half-squares, indexed [y, x]

_TO_KINDS = bytes.maketrans(GLYPHS.encode(), bytes(range(len(KINDS))))
_TO_GLYPHS = bytes.maketrans(bytes(range(len(KINDS))), GLYPHS.encode())


def to_kinds(rows: Sequence[str]) -> Grid:
    """Turn equally long rows of glyphs into an array with a kind for each glyph."""
    kinds = "".join(rows).encode().translate(_TO_KINDS)
    return np.frombuffer(kinds, np.uint8).reshape(len(rows), -1)


def to_grid(rows: Sequence[str]) -> Grid:
    """Turn rows of glyphs, for squares or half-squares, into a grid."""
    return enlarged(to_kinds(rows), HALF_SQUARES // len(rows))


def to_rows(grid: Grid) -> list[str]:
    """Turn a grid into rows of glyphs: for whole squares, if that loses nothing."""
    squares = grid[::2, ::2]
    return to_glyphs(squares if np.array_equal(enlarged(squares, 2), grid) else grid)


def to_glyphs(kinds: Grid) -> list[str]:
    """Turn a square array of kinds into rows with a glyph for each."""
    glyphs, side = kinds.tobytes().translate(_TO_GLYPHS).decode(), len(kinds)
    return [glyphs[start : start + side] for start in range(0, len(glyphs), side)]
