"""The sprites that show a battle, in drawing order. Pixels here and in a browser come from it."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from tankarena.jit import Record, kernel
from tankarena.render.sprites import SHEETS
from tankarena.sim.constants import MAX_TANKS

COLUMNS = ("sheet", "frame", "x", "y", "under_leaves", "mover")
STILL = -1  # a mover is a seat, or FIRST_SHELL + a shell's row
FIRST_SHELL = MAX_TANKS

_MOST = 160  # 12 for each tank, 3 for each flag and base, and every shell and bonus make 145


class SpriteList(Record):
    """A list that is being made."""

    count: int
    mover: int  # what the next sprites move with
    frame_counts: Annotated[NDArray[np.int32], len(SHEETS)]
    rows: Annotated[NDArray[np.int32], _MOST, len(COLUMNS)]


@kernel
def show(shown: SpriteList, sheet: int, frame: int, x: int, y: int, under_leaves: bool) -> None:
    """Add a sprite for the thing at (x, y)."""
    row = shown.rows[shown.count]
    row[0], row[1], row[2], row[3], row[4], row[5] = sheet, frame, x, y, under_leaves, shown.mover
    shown.count += 1
