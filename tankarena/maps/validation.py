"""Whether a well-formed map can be played."""

import itertools
from collections.abc import Sequence

from tankarena.maps.schema import MapFile, Point, half_squares
from tankarena.maps.spots import TOUCHING, Bits, flood, spots_at, spots_clear_of, whole_squares
from tankarena.maps.terrain import BARRIERS, KINDS, STOPS_TANKS, Grid


def check_playable(file: MapFile, grid: Grid) -> None:
    """Raise a ValueError unless the points lie apart on free ground, all within a hull's reach."""
    if not file.spawns.red and not file.spawns.blue:
        raise ValueError("spawns: There must be at least one spawn point.")
    points = file.points()
    free = spots_clear_of(grid, STOPS_TANKS)
    for place, point in points.items():
        if not free & spots_at(point):
            x, y = half_squares(point)
            kind = next(kind for kind in grid[y : y + 2, x : x + 2].flat if kind in STOPS_TANKS)
            raise ValueError(f"{place}: {_show(point)} lies on {KINDS[kind]}.")

    homes = [item for item in points.items() if item[0].startswith(("spawns", "bases"))]
    for (other_place, other), (place, point) in itertools.combinations(homes, 2):
        if abs(point[0] - other[0]) < 1 and abs(point[1] - other[1]) < 1:
            raise ValueError(f"{place}: {_show(point)} overlaps {other_place}.")

    first_place, first = homes[0]
    reached = _within_reach(grid, first)
    for place, point in points.items():
        if not reached & spots_at(point):
            raise ValueError(
                f"{place}: No tank can get to {_show(point)} from {first_place}, "
                "even by shooting through brick."
            )


def free_squares(grid: Grid, start: Point, avoiding: tuple[int, ...] = ()) -> tuple[Point, ...]:
    """List the whole squares that a hull can stand on, and get to from `start` through brick."""
    clear = spots_clear_of(grid, STOPS_TANKS + avoiding)
    return whole_squares(_within_reach(grid, start) & clear)


def walled_off(grid: Grid, points: Sequence[Point], walls: Sequence[Point]) -> Point | None:
    """Find a point that squares of wall at `walls` would cut off from the first."""
    passable = spots_clear_of(grid, BARRIERS) & ~spots_at(*walls, reach=TOUCHING)
    reached = flood(spots_at(points[0]), passable)
    return next((point for point in points if not reached & spots_at(point)), None)


def _within_reach(grid: Grid, start: Point) -> Bits:
    return flood(spots_at(start), spots_clear_of(grid, BARRIERS))


def _show(point: Point) -> str:
    return f"[{point[0]:g}, {point[1]:g}]"
