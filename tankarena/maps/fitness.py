"""Whether a valid map is also fair and fits every scenario, as named and generated maps must."""

import itertools
import math

import numpy as np

from tankarena.maps.map import Map
from tankarena.maps.schema import Point
from tankarena.maps.shapes import span
from tankarena.maps.sightlines import firing_lane
from tankarena.maps.spots import (
    TOUCHING,
    Bits,
    flood,
    half_squares_of,
    spots_at,
    spots_between,
    spots_clear_of,
    to_mask,
    under_hulls,
)
from tankarena.maps.symmetry import HALF_TURN
from tankarena.maps.terrain import (
    BARRIERS,
    BUSH,
    GROUND,
    HARD,
    ICE,
    SAND,
    SQUARES,
    STOPS_SHELLS,
    STOPS_TANKS,
    Grid,
)

_MIN_SPAWNS = 4  # a side
_MIN_SPAWN_GAP = 2  # squares
_MIN_FLAG_DISTANCE = 5  # squares from a base
_MIN_SQUARES_IN_VIEW = 40  # for stationary targets
_COVER_REACH = 1.5  # squares from a base's edge

_LAST = SQUARES - 1
_LEFT_HALF = spots_between((0, 0), (SQUARES / 2 - 1, _LAST))


def shortcoming(field: Map) -> str | None:
    """Name the first way in which a map is unfair or unfit for some scenario, if there is one."""
    red, blue = field.bases.red, field.bases.blue
    if not red or not blue:
        return "Each team needs a base."
    return (
        _asymmetry(field, red, blue)
        or _misplaced_points(field, red, blue)
        or _poor_routes(field, red, blue)
        or _poor_siege(field, red, blue)
    )


def out_of_reach(grid: Grid, start: Point) -> Bits:
    """Find free half-squares that no hull from `start` covers unless it shoots: pockets, slits."""
    reached = flood(spots_at(start), spots_clear_of(grid, STOPS_TANKS))
    return half_squares_of(grid, (GROUND, SAND, ICE, BUSH)) & ~under_hulls(reached)


def _asymmetry(field: Map, red: Point, blue: Point) -> str | None:
    grid = field.terrain
    if not np.array_equal(grid, HALF_TURN.of_array(grid)):
        return "The terrain is not the same after a half turn."
    pairs = [
        (field.spawns.red, field.spawns.blue),
        ((red,), (blue,)),
        (field.flags, field.flags),
        (field.bonus_points, field.bonus_points),
    ]
    if any(set(map(HALF_TURN.of_point, points)) != set(images) for points, images in pairs):
        return "The points are not the same after a half turn."
    return None


# From here on the map is symmetric, so what holds for red holds for blue.


def _misplaced_points(field: Map, red: Point, blue: Point) -> str | None:
    spawns = field.spawns.red
    if len(spawns) < _MIN_SPAWNS:
        return f"Each team needs {_MIN_SPAWNS} spawn points."
    if any(math.dist(*pair) < _MIN_SPAWN_GAP for pair in itertools.combinations(spawns, 2)):
        return "The spawn points are bunched."
    if any(y <= SQUARES / 2 for _, y in (*spawns, red)):
        return "Red's home must be at the bottom."
    if not 1 <= len(field.flags) <= 3:
        return "There must be 1 to 3 flag points."
    if any(math.dist(flag, red) < _MIN_FLAG_DISTANCE for flag in field.flags):
        return "A flag point is near a base."
    if not 4 <= len(field.bonus_points) <= 8:
        return "There must be 4 to 8 bonus points."
    if spots_at(*field.bonus_points) & spots_at(red, blue, reach=TOUCHING):
        return "A bonus point is on a base."
    return None


def _poor_routes(field: Map, red: Point, blue: Point) -> str | None:
    grid, spawns = field.terrain, field.spawns
    if out_of_reach(grid, red):
        return "Some free ground is sealed off, or too narrow for a hull."
    start, unblocked = spots_at(spawns.red[0]), spots_clear_of(grid, STOPS_TANKS)
    if spots_at(red, blue) & ~flood(start, unblocked):
        return "A flag carrier cannot drive onto a base."
    free = flood(start, unblocked & ~spots_at(red, blue, reach=TOUCHING))
    if spots_at(*spawns.red, *spawns.blue, *field.flags, *field.bonus_points) & ~free:
        return "A point is cut off while the bases are solid."
    # The half turn of a route in the left half is a second one that never touches it.
    if not flood(spots_at(*spawns.red), free & _LEFT_HALF) & spots_at(*spawns.blue):
        return "The teams need a route on each side of the field."
    in_view = to_mask(free & spots_clear_of(grid, (BUSH,)))[::2, ::2]
    if np.count_nonzero(in_view) < _MIN_SQUARES_IN_VIEW:
        return f"There must be {_MIN_SQUARES_IN_VIEW} free squares that are not under bush."
    return None


def _poor_siege(field: Map, red: Point, blue: Point) -> str | None:
    grid, (x, y) = field.terrain, red
    passable = spots_clear_of(grid, BARRIERS) & ~spots_at(red, blue, reach=TOUCHING)
    reached = flood(spots_at(*field.spawns.blue), passable)
    sides = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
    sides = [side for side in sides if min(side) >= 0 and max(side) <= _LAST]
    if (reached & spots_at(*sides)).bit_count() < 2:
        return "A base must be open to attack from two sides."
    yard = 1 + 2 * _COVER_REACH
    around = grid[span(y - _COVER_REACH, yard), span(x - _COVER_REACH, yard)]
    if set(around.tobytes()).isdisjoint(STOPS_SHELLS):
        return "A base needs cover."
    if firing_lane(field, HARD):
        return "There is a firing lane from one home to the other's base."
    return None
