"""Open: a wide field with ice rinks, dunes and a few formal pieces of cover."""

from tankarena.maps.generators.dice import Dice
from tankarena.maps.generators.homes import shelter_base_anywhere
from tankarena.maps.generators.sketch import CENTRE, MIDDLE, Layout, Motif, Sketch
from tankarena.maps.shapes import box, oval
from tankarena.maps.terrain import GROUND, ICE, SAND

_COVER: tuple[Motif, ...] = (
    ("##", "##"),
    ("@@", "@@"),
    ("####", "####"),
    ("#@@#", "#@@#"),
    ("@##", "#  ", "#  "),
    (" ## ", "#@@#", "#@@#", " ## "),
    ("###", "#@#", "###"),
    ("@##@",),
)
_TREES: tuple[Motif, ...] = (("%%", "%%"), ("%%%", "%%%", "%%%"))
_MONUMENTS: tuple[Motif, ...] = (
    ("@@", "@@"),
    (" ## ", "#@@#", "#@@#", " ## "),
    ("~~~~",) * 4,
    ("----",) * 4,
    ("  ", "  "),  # nothing
)


def _rink(sketch: Sketch, dice: Dice) -> None:
    """One great sheet of ice, with a board at each corner."""
    sketch.formal = dice.chance(0.6)
    width, height = dice.whole(7, 12), dice.whole(5, 8)
    x, y = MIDDLE - width / 2, MIDDLE - height / 2
    paint = dice.pick((sketch.oval, sketch.rectangle))
    if dice.chance(0.4):
        paint("sand", x - 0.5, y - 0.5, width + 1, height + 1)
    paint("ice", x, y, width, height)
    post, edge = dice.pick("#@"), "#" * dice.whole(1, 3)
    board = ["#" + " " * len(edge)] * len(edge) + [post + edge]
    sketch.stamp(board, x - 0.5, y + height - len(edge) / 2, 0.5)
    sketch.centrepiece(dice.pick(_MONUMENTS))
    _furnish(sketch, dice)


def _dunes(sketch: Sketch, dice: Dice) -> None:
    """Crescents of sand that the wind has blown one way, and perhaps an oasis."""
    drift_x, drift_y = dice.pick(((0, 1.5), (1, 1), (-1, 1), (0, -1.5), (1.5, 0)))
    for x, y in ((dice.half(-1, 1), dice.half(7, 10)), (dice.half(8, 10), dice.half(9, 10.5))):
        width, height = dice.half(6, 8), dice.half(4, 5.5)
        lee = oval(x + 1.5 * drift_x, y + 1.5 * drift_y, width, height)
        sketch.paint("sand", oval(x, y, width, height) & ~lee)
    if dice.chance(0.5):
        sketch.oval("sand", 6, 6, 4, 4).rectangle("water", 7, 7, 2, 2)
    _furnish(sketch, dice)


def _colonnade(sketch: Sketch, dice: Dice) -> None:
    """An avenue between two rows of pillars."""
    sketch.formal = dice.chance(0.5)
    upright, floor = dice.chance(0.5), dice.pick(("sand", "ice"))
    half_width, pitch = dice.half(1, 2), dice.whole(2, 3)
    start, kinds = dice.half(0, 2.5), dice.pick(("@@", "##", "@#", "#@"))
    avenue = box(MIDDLE - half_width, start, 2 * half_width, 16 - 2 * start)
    sketch.paint(floor, avenue if upright else avenue.T)
    for side in (MIDDLE + half_width + 0.5, MIDDLE - half_width - 1.5):
        for row, kind in enumerate(kinds):
            pillar = box(side, CENTRE + (row + 0.5) * pitch, 1, 1)
            sketch.paint(kind, pillar if upright else pillar.T)
    _furnish(sketch, dice)


def _crossroads(sketch: Sketch, dice: Dice) -> None:
    """Sand roads that meet in a square."""
    sketch.formal = dice.chance(0.5)
    if dice.chance(0.5):
        inset, thickness = dice.half(0, 2), dice.half(1, 1.5)
        for x in (inset, 16 - inset - thickness):
            sketch.line("sand", x, 16 - inset - thickness, 16 - thickness - x, inset, thickness)
    else:
        width = dice.whole(1, 2)
        sketch.rectangle("sand", 0, MIDDLE - width / 2, 16, width)
        sketch.rectangle("sand", MIDDLE - width / 2, 3, width, 10)
    size = dice.whole(4, 7)
    corner = MIDDLE - size / 2
    paint = dice.pick((sketch.oval, sketch.rectangle))
    paint("sand", corner, corner, size, size)
    paint(dice.pick(("ice", "ground")), corner + 1, corner + 1, size - 2, size - 2)
    sketch.centrepiece(dice.pick(_MONUMENTS))
    _furnish(sketch, dice)


def _frozen_ponds(sketch: Sketch, dice: Dice) -> None:
    """A rink on each flank, with firm ground between."""
    sketch.formal = dice.chance(0.4)
    width, height = dice.half(3.5, 5), dice.half(4, 7)
    x, y = dice.half(1, 2), dice.half(5, 12.5 - height)
    paint = dice.pick((sketch.oval, sketch.rectangle))
    if dice.chance(0.5):
        paint("sand", x - 0.5, y - 0.5, width + 1, height + 1)
    paint("ice", x, y, width, height)
    sketch.centrepiece(dice.pick(_MONUMENTS))
    _furnish(sketch, dice)


def _circuit(sketch: Sketch, dice: Dice) -> None:
    """An oval track of sand or ice round an infield."""
    sketch.formal = dice.chance(0.5)
    x, y, track = dice.half(0.5, 2.5), dice.half(2.5, 4), dice.half(1.5, 2)
    sketch.oval(dice.pick(("sand", "ice")), x, y, 16 - 2 * x, 16 - 2 * y)
    x, y = x + track, y + track
    sketch.oval("ground", x, y, 16 - 2 * x, 16 - 2 * y)
    sketch.centrepiece(dice.pick(_MONUMENTS))
    _furnish(sketch, dice)


def _furnish(sketch: Sketch, dice: Dice) -> None:
    """Add the base, a few like pieces of cover, and a tree in each half."""
    shelter_base_anywhere(sketch, dice)
    pieces = 2 if sketch.formal else 3
    sketch.scatter([dice.pick(_COVER)], pieces, on=(GROUND, SAND, ICE))
    sketch.scatter([dice.pick(_TREES)], 1, margin=0.5)


LAYOUTS: tuple[Layout, ...] = (_rink, _dunes, _colonnade, _crossroads, _frozen_ponds, _circuit)
