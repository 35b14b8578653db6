"""Bases and the cover round them."""

from tankarena.maps.generators.dice import Dice
from tankarena.maps.generators.sketch import CENTRE, Motif, Sketch
from tankarena.maps.terrain import SQUARES

# Half-squares, with the base in the middle of the last two rows. Each shelter lets a hull drive
# in, and has steel ahead of the base, which closes the firing lane to it.
_SHELTERS: tuple[Motif, ...] = (
    (
        "##@@##",
        "##..##",
        "......",
        "......",
    ),
    (
        " #@@# ",
        " #### ",
        "......",
        "......",
    ),
    (
        "##@@@@##",
        "#......#",
        "........",
        "........",
    ),
    (
        " #@@# ",
        "......",
        "......",
        "##..##",
        "##..##",
    ),
    (
        "  @@  ",
        "......",
        "......",
        " #..# ",
        " #..# ",
    ),
    (
        "..#@@#..",
        "........",
        "........",
        "#......#",
        "#......#",
    ),
)  # fmt: skip
_LOPSIDED_SHELTERS: tuple[Motif, ...] = (
    (
        "##@@##",
        "##....",
        "##....",
    ),
    (
        "#@@## ",
        "#.....",
        "#.....",
        "#.....",
    ),
)  # fmt: skip


def shelter_base(sketch: Sketch, dice: Dice, x: float = CENTRE, y: float = SQUARES - 1) -> None:
    """Place red's base under one of the shelters, which need 1.5 squares to each side."""
    shelter = dice.pick(_SHELTERS if sketch.formal else _SHELTERS + _LOPSIDED_SHELTERS)
    sketch.stamp(shelter, x + 0.5 - len(shelter[0]) / 4, y + 1 - len(shelter) / 2, 0.5)
    sketch.base("red", x, y)


def shelter_base_anywhere(sketch: Sketch, dice: Dice) -> None:
    """Place red's base near the bottom edge: in the middle, if the sketch is formal."""
    x = CENTRE if sketch.formal else dice.pick((2.5, 3.5, 4.5, CENTRE, 10.5, 11.5, 12.5))
    shelter_base(sketch, dice, x, dice.pick((14, 15, 15)))
