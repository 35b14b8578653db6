"""Sets a classic stage of 13×13 squares in the field, and adds the points that it implies."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tankarena.maps.schema import Point
from tankarena.maps.stages.places import check_stage
from tankarena.maps.terrain import GROUND, SQUARES, WALL, Grid, to_rows

STAGE_SQUARES = 13
STAGE_HALF_SQUARES = 2 * STAGE_SQUARES

Square = tuple[int, int]  # x and y within the stage

BASE = (6, 12)
_DEFENDERS = ((4, 12), (8, 12))
_ATTACKERS = ((0, 0), (6, 0), (12, 0))
_MARGIN = (SQUARES - STAGE_SQUARES) / 2  # in squares


def frame(stage: Grid, place_of: Callable[[int, int], str], base: Square = BASE) -> dict[str, Any]:
    """Make a map of 26×26 half-squares. `place_of(x, y)` says where a square is in the file."""
    cleared = stage.copy()
    for x, y in (base, *_DEFENDERS, *_ATTACKERS):
        # The arcade game clears what a tank appears on. It has no wall, so wall there is a fault.
        under = cleared[2 * y : 2 * y + 2, 2 * x : 2 * x + 2]
        under[under != WALL] = GROUND
    data = {
        "terrain": to_rows(np.pad(cleared, round(2 * _MARGIN), constant_values=WALL)),
        "spawns": {"red": [*map(_in_field, _DEFENDERS)], "blue": [*map(_in_field, _ATTACKERS)]},
        "bases": {"red": _in_field(base)},
    }
    check_stage(data, lambda point: place_of(*_in_stage(point)))
    return data


def _in_field(square: Square) -> Point:
    return square[0] + _MARGIN, square[1] + _MARGIN


def _in_stage(point: Point) -> Square:
    return round(point[0] - _MARGIN), round(point[1] - _MARGIN)
