"""Firing lanes, which would let a team win a siege without leaving home."""

from tankarena.maps.map import Map
from tankarena.maps.schema import Point, half_squares


def firing_lane(field: Map, cover: tuple[int, ...]) -> tuple[Point, Point] | None:
    """Find a spawn or base with a line to the other team's base that no kind of `cover` breaks."""
    spawns, bases = field.spawns, field.bases
    red_homes, blue_homes = (*spawns.red, bases.red), (*spawns.blue, bases.blue)
    for homes, target in ((red_homes, bases.blue), (blue_homes, bases.red)):
        for home in homes:
            if home and target and _in_line(field, home, target, cover):
                return home, target
    return None


def _in_line(field: Map, gun: Point, target: Point, cover: tuple[int, ...]) -> bool:
    (x, y), (target_x, target_y) = half_squares(gun), half_squares(target)
    if abs(x - target_x) <= 1:
        between = field.terrain[min(y, target_y) + 2 : max(y, target_y), x : x + 2]
    elif abs(y - target_y) <= 1:
        between = field.terrain[y : y + 2, min(x, target_x) + 2 : max(x, target_x)]
    else:
        return False
    return set(between.tobytes()).isdisjoint(cover)
