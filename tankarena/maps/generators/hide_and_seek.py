"""Hide-and-seek: hedges, groves and lanes of bush."""

from tankarena.maps.generators.dice import Dice
from tankarena.maps.generators.homes import shelter_base_anywhere
from tankarena.maps.generators.sketch import CENTRE, MIDDLE, Layout, Motif, Sketch
from tankarena.maps.shapes import box, frame, oval, stroke
from tankarena.maps.terrain import BUSH, GROUND

_RUINS: tuple[Motif, ...] = (
    ("##", "##"),
    ("####", "####"),
    ("@@", "@@"),
    ("###", "#  ", "#  "),
    ("##@", "##@"),
    ("@##", "#  ", "#  "),
)
_SHRUBS: tuple[Motif, ...] = (("%%", "%%"), ("%%%", "%%%", "%%%"), ("%%%%", "%%%%"))
_FOUNTAINS: tuple[Motif, ...] = (
    ("~~~~",) * 4,
    ("~~", "~~"),
    ("@@", "@@"),
    ("::::",) * 4,
    ("----",) * 4,
    ("%%%%",) * 4,
)


def _maze(sketch: Sketch, dice: Dice) -> None:
    """Clipped hedges on a lattice, with a pillar at some of their corners."""
    sketch.formal = dice.chance(0.3)
    pillar = dice.pick(("brick", "brick", "steel"))
    corners = [(x, y) for y in (9, 12, 15) for x in range(15, -1, -3)]
    for x, y in corners:
        if x < 15 and dice.chance(0.35 if y == 15 else 0.6):
            sketch.rectangle("bush", x, y, 4, 1)
        if dice.chance(0.5 if y == 9 else 0.6) and (y > 9 or x < MIDDLE):
            sketch.rectangle("bush", x, y - 3, 1, 4)
    for x, y in corners:
        if 0 < x < 15 and y < 15 and dice.chance(0.5):
            sketch.square(pillar, x, y)
    if dice.chance(0.5):
        sketch.rectangle(dice.pick(("sand", "water", "ice")), dice.pick((1, 4, 7)), 7, 2, 2)
    _camp(sketch, dice)


def _groves(sketch: Sketch, dice: Dice) -> None:
    """Round woods, some with a ruin or a pond at the heart."""
    sketch.formal = dice.chance(0.3)
    middles = dice.pick(
        (
            ((13, 12), (3, 12), (8, 8), (0.5, 8)),
            ((14.5, 13.5), (8, 11), (1.5, 13.5), (3, 8)),
            ((11, 11), (15.5, 14.5), (5, 11), (0.5, 14.5), (0.5, 8)),
        )
    )
    for x, y in middles:
        width, height = dice.half(4, 5.5), dice.half(4, 5.5)
        x, y = x + dice.half(-0.5, 0.5), y + dice.half(-0.5, 0.5)
        sketch.paint("bush", oval(x - width / 2, y - height / 2, width, height))
        if 2 < x < 14 and dice.chance(0.7):
            sketch.square(dice.pick(("brick", "steel", "water")), x - 0.5, y - 0.5)
    _camp(sketch, dice)
    sketch.scatter([dice.pick(_RUINS), dice.pick(_SHRUBS)], 4, margin=0.5)


def _lanes(sketch: Sketch, dice: Dice) -> None:
    """Long rows of bush from home to home, cut by cross paths."""
    sketch.formal = dice.chance(0.3)
    rows = dice.pick((((1, 2), (5, 2)), ((0, 1.5), (3.5, 2), (7, 2)), ((1.5, 1.5), (4.5, 1.5))))
    for x, width in rows:
        top = dice.half(0, 2.5)
        bottom = dice.half(13.5, 16)
        sketch.rectangle("bush", x, top, width, bottom - top)
        for y in (dice.half(3.5, 6), dice.half(9, 11.5)):
            sketch.rectangle("ground", x, y, width, 1)
            if dice.chance(0.6):
                sketch.rectangle("brick", x, y + dice.pick((-0.5, 1)), width, 0.5)
    _camp(sketch, dice)
    sketch.scatter([dice.pick(_RUINS)], 2, on=(GROUND, BUSH))


def _slants(sketch: Sketch, dice: Dice) -> None:
    """Diagonal belts of bush, which a formal sketch folds into chevrons."""
    sketch.formal = dice.chance(0.4)
    pitch, thickness = dice.whole(6, 7), dice.half(1.5, 2)
    first = dice.half(0, 3) if sketch.formal else dice.pick((0, pitch / 2))
    for belt in range(3):
        y = first + belt * pitch
        reach = MIDDLE - thickness if sketch.formal else 16
        trail = stroke(-1, y - 1, reach, y + reach, thickness)
        sketch.paint("bush", trail & box(0, MIDDLE, 16, MIDDLE) if sketch.formal else trail)
    if dice.chance(0.5):
        sketch.rectangle(dice.pick(("ground", "sand")), 0, CENTRE, 16, 1)
    _camp(sketch, dice)
    sketch.scatter([dice.pick(_RUINS), dice.pick(_RUINS)], 4, on=(GROUND, BUSH))


def _forest(sketch: Sketch, dice: Dice) -> None:
    """Bush everywhere, but for glades and the paths between them."""
    sketch.formal = dice.chance(0.3)
    sketch.fill("bush").paint("ground", oval(-2, dice.half(13.5, 14.5), 20, 6))
    left, right = dice.half(2, 3.5), dice.half(11.5, 13)
    left_y, right_y = dice.half(9.5, 11), dice.half(9.5, 11)
    for x, y in ((right, right_y), (left, left_y), (CENTRE, CENTRE)):
        width, height = dice.whole(3, 4), dice.whole(3, 4)
        sketch.oval("ground", x + 0.5 - width / 2, y + 0.5 - height / 2, width, height)
    path = dice.pick(("ground", "sand"))
    sketch.line(path, right, 14, right, right_y).line(path, left, 14, left, left_y)
    if dice.chance(0.5):
        sketch.line(path, left, left_y, left, CENTRE).line(path, left, CENTRE, CENTRE, CENTRE)
    else:
        sketch.line(path, left, left_y, CENTRE, left_y).line(path, CENTRE, left_y, CENTRE, CENTRE)
        sketch.line(path, left, left_y, left, 15 - right_y)
    _camp(sketch, dice)
    sketch.scatter([dice.pick(_RUINS)], 3, on=(GROUND, BUSH))


def _garden(sketch: Sketch, dice: Dice) -> None:
    """Rings of hedge round a fountain, with gaps that do not line up."""
    sketch.formal = dice.chance(0.5)
    is_round = dice.chance(0.5)
    x, y = dice.half(4.5, 5), dice.half(5, 5.5)
    for ring in range(3):
        thickness = dice.half(1, 1.5)
        width, height = 16 - 2 * x, 16 - 2 * y
        if is_round:
            hole = oval(x + thickness, y + thickness, width - 2 * thickness, height - 2 * thickness)
            hedge = oval(x, y, width, height) & ~hole
        else:
            hedge = frame(x, y, width, height, thickness)
        across = box(0, 7, MIDDLE, 2) if sketch.formal else box(0, dice.half(6, 9), MIDDLE, 1.5)
        gap = across if ring % 2 else box(dice.half(6, 7.5), MIDDLE, 1.5, MIDDLE)
        sketch.paint("bush", hedge).paint("ground", hedge & gap)
        x, y = x - dice.half(2.5, 3), y - 2.5
    sketch.centrepiece(dice.pick(_FOUNTAINS))
    _camp(sketch, dice)
    sketch.scatter([dice.pick(_RUINS)], 3, on=(GROUND, BUSH))


def _camp(sketch: Sketch, dice: Dice) -> None:
    """Place the base, and cut back the bush round it."""
    sketch.reflect()
    shelter_base_anywhere(sketch, dice)
    x, y = sketch.home
    sketch.paint("ground", box(x - 1.5, y - 1.5, 4, 4) & (sketch.terrain == BUSH))


LAYOUTS: tuple[Layout, ...] = (_maze, _groves, _lanes, _slants, _forest, _garden)
