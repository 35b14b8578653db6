"""Whether a well-formed map can be played."""

import itertools

import numpy as np
from numpy.typing import NDArray

from tankarena.maps.schema import MapFile, Point, half_squares
from tankarena.maps.terrain import KINDS, STEEL, STOPS_TANKS, WALL, WATER, Grid

Spots = NDArray[np.bool_]  # [y, x] of a hull's top-left corner, in half-squares


def check_playable(file: MapFile, grid: Grid) -> None:
    """Raise a ValueError unless the points lie apart on free ground, all within a hull's reach."""
    if not file.spawns.red and not file.spawns.blue:
        raise ValueError("spawns: There must be at least one spawn point.")
    points = file.points()
    for place, point in points.items():
        y, x = _spot(point)
        for kind in grid[y : y + 2, x : x + 2].flat:
            if kind in STOPS_TANKS:
                raise ValueError(f"{place}: {_show(point)} lies on {KINDS[kind]}.")

    homes = [item for item in points.items() if item[0].startswith(("spawns", "bases"))]
    for (other_place, other), (place, point) in itertools.combinations(homes, 2):
        if abs(point[0] - other[0]) < 1 and abs(point[1] - other[1]) < 1:
            raise ValueError(f"{place}: {_show(point)} overlaps {other_place}.")

    first_place, first = homes[0]
    reached = reachable(grid, first)
    for place, point in points.items():
        if not reached[_spot(point)]:
            raise ValueError(
                f"{place}: No tank can get to {_show(point)} from {first_place}, "
                "even by shooting through brick."
            )


def clear_of(grid: Grid, kinds: tuple[int, ...]) -> Spots:
    """Find the spots where a hull touches none of `kinds`."""
    clear = ~np.isin(grid, kinds)
    return clear[:-1, :-1] & clear[:-1, 1:] & clear[1:, :-1] & clear[1:, 1:]


def reachable(grid: Grid, start: Point) -> Spots:
    """Find the spots that a hull can get to from `start`, counting brick as breakable."""
    passable = clear_of(grid, (WATER, STEEL, WALL))
    reached = np.zeros_like(passable)
    reached[_spot(start)] = True
    while True:
        grown = reached.copy()
        grown[1:] |= reached[:-1]
        grown[:-1] |= reached[1:]
        grown[:, 1:] |= reached[:, :-1]
        grown[:, :-1] |= reached[:, 1:]
        grown &= passable
        if np.array_equal(grown, reached):
            return reached
        reached = grown


def _spot(point: Point) -> tuple[int, int]:
    x, y = half_squares(point)
    return y, x


def _show(point: Point) -> str:
    return f"[{point[0]:g}, {point[1]:g}]"
