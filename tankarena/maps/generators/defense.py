"""Defense: forts, layered brick walls with gates, and steel bunkers."""

from tankarena.maps.generators.dice import Dice
from tankarena.maps.generators.homes import shelter_base
from tankarena.maps.generators.sketch import CENTRE, MIDDLE, Layout, Motif, Sketch

_BUNKERS: tuple[Motif, ...] = (
    ("@@", "@@"),
    ("#@@#", "#@@#"),
    ("@##", "@##"),
    ("@@#", "@@#", "###"),
    ("@@@", "@  ", "@  "),
    ("@##@",),
    ("###", "#@#", "###"),
)
_TOWER = ("####", "#@@#", "#@@#", "####")
_KEEPS: tuple[Motif, ...] = (
    _TOWER,
    ("@##@", "####", "####", "@##@"),
    (" @@ ", "@##@", "@##@", " @@ "),
    ("@@", "@@"),
)
_PARADE_GROUND = ("::::",) * 4


def _ramparts(sketch: Sketch, dice: Dice) -> None:
    """Two walls across each half, with the gates of one behind the brickwork of the other."""
    sketch.formal = dice.chance(0.3)
    front, rear = dice.half(9, 9.5), dice.half(11.5, 12)
    outer = [dice.half(12, 13.5), dice.half(1, 2.5)]
    inner = [dice.half(9, 10), dice.half(4.5, 5.5)]
    gates = (outer, inner) if dice.chance(0.5) else (inner, outer)
    for y, thickness, openings in zip((front, rear), (1, dice.half(0.5, 1)), gates, strict=True):
        sketch.rectangle("brick", 0, y, 16, thickness)
        for x in openings:
            _gate(sketch, x, y, dice.half(1, 2), thickness, upright=False)
    if dice.chance(0.6):
        x = dice.half(0, 5)
        sketch.rectangle("sand", x, 16 - front, 16 - 2 * x, 2 * front - 16)
    shelter_base(sketch, dice, CENTRE if sketch.formal else dice.half(3, 12))
    sketch.scatter([dice.pick(_BUNKERS)], 2)


def _citadel(sketch: Sketch, dice: Dice) -> None:
    """A towered fort in the middle, and a wall before each home."""
    sketch.formal = dice.chance(0.5)
    x, y = dice.half(2.5, 4.5), dice.half(4.5, 5)
    width, height, thickness = 16 - 2 * x, 16 - 2 * y, dice.pick((0.5, 1, 1))
    if dice.chance(0.4):
        sketch.rectangle("sand", x, y, width, height)
    _fort(sketch, x, y, width, height, thickness, dice.half(1, 1.5))
    front_gate = CENTRE - 0.5 if sketch.formal else dice.half(x + 2, 12 - x)
    _gate(sketch, front_gate, 16 - y - thickness, 2, thickness, upright=False)
    if dice.chance(0.6):
        sketch.rectangle("ground", x, MIDDLE - 1, thickness, 2)
    sketch.centrepiece(_PARADE_GROUND if dice.chance(0.4) else dice.pick(_KEEPS))
    for side in (16, 0):
        _spur(sketch, side, dice.half(12.5, 13.5), dice.half(2.5, 5))
    shelter_base(sketch, dice)
    sketch.scatter([dice.pick(_BUNKERS)], 3)


def _strongholds(sketch: Sketch, dice: Dice) -> None:
    """Each base in a corner, inside two walls."""
    across, up = dice.half(4, 5), dice.half(4, 4.5)
    if dice.chance(0.5):
        sketch.rectangle("sand", 0, 16 - up, across, up)
    _corner_wall(sketch, across, up)
    if dice.chance(0.5):
        _gate(sketch, dice.half(0.5, 1), 16 - up, 1.5, 1, upright=False)
    else:
        _gate(sketch, across - 1, 14, 1.5, 1, upright=True)
    across, up = dice.half(8, 11), dice.half(6.5, 7)
    _corner_wall(sketch, across, up)
    _gate(sketch, dice.half(2.5, across - 3.5), 16 - up, 1.5, 1, upright=False)
    _gate(sketch, across - 1, dice.half(18 - up, 13.5), 1.5, 1, upright=True)
    sketch.base("red", 0, 15).stamp(("@#", " #"), 1, 14, 0.5)
    _spur(sketch, 16, dice.half(10.5, 13), dice.half(2, 3.5))
    sketch.scatter([dice.pick(_BUNKERS)], 3)


def _castles(sketch: Sketch, dice: Dice) -> None:
    """A castle round each base, often moated, with bunkers in the field between."""
    sketch.formal = dice.chance(0.5)
    width, top, thickness = dice.whole(8, 10), dice.half(10, 11), dice.pick((0.5, 1, 1))
    x = MIDDLE - width / 2 if sketch.formal else dice.half(1.5, 14.5 - width)
    middle, tower = x + width / 2, dice.half(1, 1.5)
    if dice.chance(0.5):
        sketch.rectangle("water", x, top - 1, width, 1).rectangle("sand", middle - 1, top - 1, 2, 1)
    sketch.rectangle("brick", x, top, width, thickness)
    for wall, corner in ((x + width - thickness, x + width - tower), (x, x)):
        sketch.rectangle("brick", wall, top, thickness, 16 - top)
        sketch.rectangle("steel", corner, top, tower, tower)
        _gate(sketch, wall, dice.half(top + 2, 14), dice.half(1, 1.5), thickness, upright=True)
    _gate(sketch, middle - 1, top, 2, thickness, upright=False)
    shelter_base(sketch, dice, middle - 0.5)
    sketch.stamp(dice.pick(_KEEPS), dice.half(1, 2.5), 7, 0.5)
    sketch.scatter([dice.pick(_BUNKERS)], 3)


def _wards(sketch: Sketch, dice: Dice) -> None:
    """Walls that split the field into nine courts, with a tower wherever they cross."""
    sketch.formal = dice.chance(0.3)
    x, y, thickness = dice.half(3.5, 4.5), dice.half(10, 11), 1
    far_x = 16 - x - thickness
    sketch.rectangle("brick", 0, y, 16, thickness)
    for wall in (far_x, x):
        sketch.rectangle("brick", wall, MIDDLE, thickness, MIDDLE)
        _gate(sketch, wall, dice.half(y + 2.5, 14), dice.half(1, 1.5), thickness, upright=True)
    sketch.reflect()
    side_gate = CENTRE - 0.5 if sketch.formal else dice.half(17 - y, y - 3)
    _gate(sketch, x, side_gate, 2, thickness, upright=True)
    for gate in (dice.half(far_x + 2, 14), dice.half(0.5, x - 2.5)):
        _gate(sketch, gate, y, dice.half(1, 1.5), thickness, upright=False)
    if dice.chance(0.7):
        gate = CENTRE - 0.5 if sketch.formal else dice.half(x + 2, far_x - 3)
        _gate(sketch, gate, y, 2, thickness, upright=False)
    for wall in (far_x, x):
        sketch.stamp(_TOWER, wall - 0.5, y - 0.5, 0.5)
    sketch.centrepiece(_PARADE_GROUND if dice.chance(0.4) else dice.pick(_KEEPS))
    shelter_base(sketch, dice)
    sketch.scatter([dice.pick(_BUNKERS)], 3)


def _outposts(sketch: Sketch, dice: Dice) -> None:
    """A small fort on each flank, and a breastwork before each base."""
    x, y, width, height = dice.half(1, 1.5), dice.half(5, 6.5), dice.half(4.5, 5), dice.half(5, 5.5)
    if dice.chance(0.5):
        sketch.rectangle("sand", x, y, width, height)
    _fort(sketch, x, y, width, height, 0.5, 1)
    for gate_y in (y, y + height - 0.5):
        sketch.rectangle("ground", x + 1.5, gate_y, width - 3, 0.5)
    if dice.chance(0.5):
        sketch.rectangle("ground", x + width - 0.5, y + 2, 0.5, height - 3.5)
    left, length, top = dice.half(7.5, 8.5), dice.half(5.5, 6.5), dice.half(12, 12.5)
    sketch.rectangle("brick", left, top, length, 0.5)
    sketch.rectangle("brick", left, top, 0.5, 2).square("steel", left, top - 0.5)
    sketch.square("steel", left + length - 1, top - 0.5)
    _spur(sketch, 0, dice.half(13, 13.5), dice.half(2.5, 5))
    shelter_base(sketch, dice, left + 3.5)
    sketch.scatter([dice.pick(_BUNKERS)], 3)


def _fort(
    sketch: Sketch, x: float, y: float, width: float, height: float, thickness: float, tower: float
) -> None:
    sketch.outline("brick", x, y, width, height, thickness)
    for left in (x, x + width - tower):
        for top in (y, y + height - tower):
            sketch.rectangle("steel", left, top, tower, tower)


def _corner_wall(sketch: Sketch, across: float, up: float) -> None:
    """Wall off the bottom-left corner, with a tower at the bend."""
    sketch.rectangle("brick", 0, 16 - up, across, 1).rectangle("brick", across - 1, 16 - up, 1, up)
    sketch.square("steel", across - 1, 16 - up)


def _gate(
    sketch: Sketch, x: float, y: float, gap: float, thickness: float, *, upright: bool
) -> None:
    """Open a wall, and set a steel post on each side."""
    row = "@" + "." * round(2 * gap) + "@"
    if upright:
        sketch.stamp([glyph * round(2 * thickness) for glyph in row], x, y - 0.5, 0.5)
    else:
        sketch.stamp([row] * round(2 * thickness), x - 0.5, y, 0.5)


def _spur(sketch: Sketch, edge: float, y: float, length: float) -> None:
    """Run a wall in from the left or right `edge`, and end it with a tower."""
    x = edge - length if edge else 0
    sketch.rectangle("brick", x, y, length, 1)
    sketch.square("steel", x if edge else length - 1, y)


LAYOUTS: tuple[Layout, ...] = (_ramparts, _citadel, _strongholds, _castles, _wards, _outposts)
