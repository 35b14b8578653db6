"""Islands: land in water, with beaches, joined by fords and bridges."""

from tankarena.maps.fitness import out_of_reach
from tankarena.maps.generators.dice import Dice
from tankarena.maps.generators.homes import shelter_base
from tankarena.maps.generators.sketch import CENTRE, MIDDLE, Layout, Motif, Sketch
from tankarena.maps.shapes import grown, oval, stroke
from tankarena.maps.spots import to_mask
from tankarena.maps.terrain import GROUND, SAND, WATER

_HUTS: tuple[Motif, ...] = (("##", "##"), ("@#", "##"), ("###",), ("@@", "@@"), ("##", "# "))
_PALMS: tuple[Motif, ...] = (("%%", "%%"), ("%%%", "%%%"), ("%%%", "%%%", "%% "))

Crossing = tuple[float, float, float, float]  # from one point to another


def _archipelago(sketch: Sketch, dice: Dice) -> None:
    """A long home island for each team, and three small ones between them."""
    sketch.formal = dice.chance(0.4)
    sketch.fill("water")
    flank, shore = dice.half(2, 2.5), dice.half(12, 12.5)
    _island(sketch, MIDDLE, 15, dice.whole(14, 16), 2 * (15 - shore))
    _island(sketch, flank, dice.half(7.5, 8.5), dice.half(3.5, 4.5), dice.half(4, 5))
    _island(sketch, MIDDLE, MIDDLE, dice.whole(4, 5), dice.whole(4, 5))
    near, far = dice.half(2, 2.5), dice.half(12, 12.5)
    inland = (flank, CENTRE, CENTRE, CENTRE) if dice.chance(0.5) else (CENTRE, 8, CENTRE, 12)
    _settle(sketch, dice, [(far, 8, far, 13.5), (near, 8, near, 13.5), inland], CENTRE)


def _strait(sketch: Sketch, dice: Dice) -> None:
    """Two shores with bays and capes, and an island in the water between."""
    sketch.fill("water")
    _island(sketch, dice.half(2.5, 3.5), 13.5, dice.half(5, 6.5), dice.half(6.5, 8))
    _island(sketch, dice.half(12, 13), 14.5, dice.half(5, 6), dice.half(4.5, 6))
    _island(sketch, MIDDLE, 15.5, 13, dice.whole(4, 6))
    _island(sketch, MIDDLE, MIDDLE, dice.whole(4, 6), dice.whole(3, 5))
    x, inland = dice.half(2, 3), dice.half(CENTRE, 8.5)
    spoke = dice.pick(((inland, 8, inland, 13), (7, 8, 3.5, 11.5)))
    _settle(sketch, dice, [(x, 2, x, 12), spoke], dice.pick((3.5, CENTRE, CENTRE)))


def _atoll(sketch: Sketch, dice: Dice) -> None:
    """A ring of land round a lagoon, broken by channels, with an islet in the middle."""
    sketch.formal = dice.chance(0.4)
    sketch.fill("water")
    _island(sketch, MIDDLE, MIDDLE, dice.whole(16, 17), dice.whole(17, 19))
    width, height = dice.whole(9, 10), dice.whole(8, 9)
    sketch.oval("water", MIDDLE - width / 2, MIDDLE - height / 2, width, height)
    _island(sketch, MIDDLE, MIDDLE, dice.whole(3, 5), dice.whole(3, 4))
    sketch.rectangle("water", 0, dice.half(6, 8.5), 4.5, dice.half(1.5, 2))
    spoke = dice.pick(((CENTRE, 8, CENTRE, 12), (7, 8, 3.5, 11.5)))
    _settle(sketch, dice, [(1, 5, 1, 10), spoke], CENTRE)


def _quarters(sketch: Sketch, dice: Dice) -> None:
    """Four islands in a ring, with a base on one of each team's two."""
    sketch.fill("water")
    width, other_width = dice.half(7, 8), dice.half(5, 6)
    _island(sketch, width / 2, 13, width, dice.half(6.5, 7.5))
    _island(sketch, 15.5 - other_width / 2, dice.half(12, 12.5), other_width, dice.half(5, 6.5))
    x, y = dice.half(2, 3.5), dice.half(11.5, 12.5)
    crossings: list[Crossing] = [(x, 3, x, 11), (width - 2, y, 12, y)]
    if dice.chance(0.7):
        _island(sketch, MIDDLE, MIDDLE, dice.whole(3, 4), dice.whole(3, 4))
        crossings.append(dice.pick(((7, 8, 4.5, 10.5), (8, 8, 11, 11))))
    _settle(sketch, dice, crossings, dice.half(3, 3.5), 14)


def _sandbanks(sketch: Sketch, dice: Dice) -> None:
    """Three long islands that run from home to home."""
    sketch.formal = dice.chance(0.4)
    sketch.fill("water")
    _island(sketch, dice.half(1.5, 2), dice.half(7.5, 8.5), dice.half(3.5, 4), dice.whole(14, 16))
    _island(sketch, MIDDLE, MIDDLE, dice.whole(3, 5), dice.whole(8, 12))
    _island(sketch, MIDDLE, 14.5, dice.whole(6, 7), dice.whole(5, 6))
    near, far = dice.pick((CENTRE, 12, 12.5)), dice.half(12, 13)
    crossings = [(CENTRE, 8, CENTRE, 12), (9, far, 13.5, far), (1.5, near, 6.5, near)]
    _settle(sketch, dice, crossings, CENTRE)


def _stepping_stones(sketch: Sketch, dice: Dice) -> None:
    """Small islands, three for each team and two between, in a chain of crossings."""
    sketch.formal = dice.chance(0.4)
    sketch.fill("water")
    x, y = dice.half(3, 4), dice.half(13, 13.5)
    _island(sketch, MIDDLE, 14.5, 6, dice.whole(5, 7))
    for side in (14, 2):
        _island(sketch, side, dice.half(13.5, 14), dice.half(3.5, 4), dice.half(3.5, 4.5))
    _island(sketch, x, MIDDLE, dice.half(5, 6), dice.half(4, 5))
    near, far = dice.half(1.5, 2), dice.half(12.5, 13)
    crossings = [(far, 8, far, 13), (near, 8, near, 13), (1.5, y, 13, y), (x, CENTRE, 8, CENTRE)]
    _settle(sketch, dice, crossings[: dice.whole(3, 4)], CENTRE)


def _island(sketch: Sketch, x: float, y: float, width: float, height: float) -> None:
    """Raise an oval of land whose middle is at `x, y`."""
    sketch.paint("ground", oval(x - width / 2, y - height / 2, width, height))


def _settle(
    sketch: Sketch, dice: Dice, crossings: list[Crossing], base_x: float, base_y: float = 15
) -> None:
    """Give the land its beaches, crossings, base and cover."""
    sketch.reflect()
    water = sketch.terrain == WATER
    sketch.paint("sand", grown(water) & ~water)
    for x, y, end_x, end_y in crossings:
        is_straight = x == end_x or y == end_y
        if is_straight and dice.chance(0.5):
            _bridge(sketch, (x, y, end_x, end_y))
        else:
            width = 1 if is_straight and CENTRE in (x, y) else 1.5  # 1 keeps it on the axis
            sketch.paint("sand", stroke(x, y, end_x, end_y, width) & water)
    shelter_base(sketch, dice, base_x, base_y)
    sketch.scatter([dice.pick(_HUTS)], 2, on=(GROUND, SAND))
    sketch.scatter(_PALMS, 3, on=(GROUND, SAND), margin=0.5)
    sketch.paint("water", to_mask(out_of_reach(sketch.terrain, sketch.home)))


def _bridge(sketch: Sketch, crossing: Crossing) -> None:
    """Lay a firm road, with a brick parapet wherever it has water beside it."""
    road = stroke(*crossing, 1)
    sketch.paint("brick", grown(road) & (sketch.terrain == WATER)).paint("ground", road)


LAYOUTS: tuple[Layout, ...] = (
    _archipelago,
    _strait,
    _atoll,
    _quarters,
    _sandbanks,
    _stepping_stones,
)
