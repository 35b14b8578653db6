"""Places spawns, flags and bonus points on finished terrain."""

from tankarena.maps.generators.dice import Dice
from tankarena.maps.generators.sketch import CENTRE, Sketch
from tankarena.maps.schema import Point
from tankarena.maps.spots import (
    Bits,
    nearest,
    spots_at,
    spots_between,
    spots_clear_of,
    with_elbow_room,
)
from tankarena.maps.symmetry import HALF_TURN
from tankarena.maps.terrain import BUSH, ICE, STOPS_TANKS

# Where red's spawns would be on an empty field.
_FORMATIONS = (
    ((0, 15), (15, 15), (4, 15), (11, 15)),
    ((1, 15), (14, 15), (5, 15), (10, 15)),
    ((0, 12), (15, 12), (3, 15), (12, 15)),
    ((1, 13), (14, 13), (4, 15), (11, 15)),
    ((0, 15), (15, 15), (4, 13), (11, 13)),
)
_HOME_ROWS = spots_between((0, 11), (15, 15))
_FLAG_ROWS = spots_between((0, 6), (5, 9))
_BONUS_ROWS = spots_between((0, 8.5), (15, 13))
_BONUS_COLUMNS = ((0, 4), (11, 15), (5, 10))  # one pair of points for each range


def place_points(sketch: Sketch, dice: Dice) -> None:
    """Add all points but the bases, each on the free spot nearest to where it would be best."""
    grid, bases = sketch.terrain, (sketch.home, HALF_TURN.of_point(sketch.home))
    free = spots_clear_of(grid, STOPS_TANKS) & ~spots_at(*bases, reach=1.5)
    _place_spawns(sketch, dice, with_elbow_room(free) & spots_clear_of(grid, (BUSH, ICE)))
    _place_flags(sketch, dice, free & ~spots_at(*bases, reach=4.5))
    sketch.mirror()
    _place_bonuses(sketch, dice, free & ~spots_at(*sketch.spawns.red, *sketch.flags, reach=1.5))
    sketch.mirror()


def _place_spawns(sketch: Sketch, dice: Dice, free: Bits) -> None:
    target_x, _ = HALF_TURN.of_point(sketch.home)
    free &= _HOME_ROWS & ~spots_between((target_x - 0.5, 0), (target_x + 0.5, 15))
    for point in _spaced(dice.pick(_FORMATIONS), free):
        sketch.spawn("red", *point)


def _place_flags(sketch: Sketch, dice: Dice, free: Bits) -> None:
    if free & spots_at((CENTRE, CENTRE)) and dice.chance(0.75):
        sketch.flag(CENTRE, CENTRE)
    if not sketch.flags or dice.chance(0.4):
        for point in _spaced(((dice.half(0.5, 3), CENTRE),), free & _FLAG_ROWS):
            sketch.flag(*point)


def _place_bonuses(sketch: Sketch, dice: Dice, free: Bits) -> None:
    if free & spots_at((CENTRE, CENTRE)):
        sketch.bonus(CENTRE, CENTRE)
    ranges = _BONUS_COLUMNS[: dice.whole(2, 3)]
    wishes = tuple((dice.whole(*columns), dice.whole(9, 12)) for columns in ranges)
    for point in _spaced(wishes, free & _BONUS_ROWS & ~spots_at((CENTRE, CENTRE), reach=1.5)):
        sketch.bonus(*point)


def _spaced(wishes: tuple[Point, ...], free: Bits) -> list[Point]:
    """Grant each wish as nearly as can be, keeping the points 2.5 squares apart."""
    points = []
    for wish in wishes:
        if point := nearest(wish, free):
            points.append(point)
            free &= ~spots_at(point, reach=2)
    return points
