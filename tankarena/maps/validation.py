"""Whether a well-formed map can be played."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tankarena.maps.schema import MapFile, Point, half_squares
from tankarena.maps.spots import TOUCHING, Bits, flood, spots_at, spots_clear_of, whole_squares
from tankarena.maps.terrain import BARRIERS, KINDS, STOPS_TANKS, Grid


class Problem(NamedTuple):
    """Why a map cannot be played, and the points at fault."""

    message: str
    points: tuple[Point, ...] = ()


def check_playable(file: MapFile, grid: Grid) -> None:
    """Raise the first of a map's `problems` as a ValueError."""
    if problem := next(problems(file, grid), None):
        raise ValueError(problem.message)


def problems(file: MapFile, grid: Grid) -> Iterator[Problem]:
    """Yield nothing if the points lie apart on free ground, all within a hull's reach."""
    if not file.spawns.red and not file.spawns.blue:
        yield Problem("spawns: There must be at least one spawn point.")
    free, standing = spots_clear_of(grid, STOPS_TANKS), {}
    for place, point in file.points().items():
        if free & spots_at(point):
            standing[place] = point
        else:
            x, y = half_squares(point)
            kind = next(kind for kind in grid[y : y + 2, x : x + 2].flat if kind in STOPS_TANKS)
            yield Problem(f"{place}: {_show(point)} lies on {KINDS[kind]}.", (point,))

    homes = [item for item in standing.items() if item[0].startswith(("spawns", "bases"))]
    for (other_place, other), (place, point) in itertools.combinations(homes, 2):
        if abs(point[0] - other[0]) < 1 and abs(point[1] - other[1]) < 1:
            yield Problem(f"{place}: {_show(point)} overlaps {other_place}.", (point, other))

    for first_place, first in homes[:1]:
        reached = _within_reach(grid, first)
        for place, point in standing.items():
            if not reached & spots_at(point):
                cause = f"No tank can get to {_show(point)} from {first_place}"
                yield Problem(f"{place}: {cause}, even by shooting through brick.", (point,))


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
