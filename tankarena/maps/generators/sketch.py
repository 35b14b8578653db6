"""The builder that layouts draw with."""

from collections.abc import Callable, Sequence

from tankarena.maps.builder import MapBuilder
from tankarena.maps.generators.dice import Dice
from tankarena.maps.schema import Point, Style
from tankarena.maps.shapes import span
from tankarena.maps.terrain import GROUND, SQUARES

Motif = Sequence[str]  # rows of glyphs for half-squares, as `MapBuilder.stamp` takes them
Layout = Callable[["Sketch", Dice], None]

MIDDLE = SQUARES / 2  # the line between the halves
CENTRE = (SQUARES - 1) / 2  # the x or y of a square that straddles it

_TRIES = 12  # to find room for each motif


class Sketch(MapBuilder):
    """One try at a generated map.

    A layout draws red's half and whatever straddles the middle, and `reflect` adds the rest. A
    `formal` sketch is also the same left and right.
    """

    def __init__(self, name: str, style: Style, dice: Dice) -> None:
        super().__init__(name, style)
        self.dice = dice
        self.formal = False

    @property
    def home(self) -> Point:
        """Red's base, which every layout places."""
        return self._bases["red"]

    def reflect(self) -> None:
        """Complete the symmetry of what has been drawn."""
        if self.formal:
            self.mirror("left-right")
        self.mirror()

    def centrepiece(self, motif: Motif) -> None:
        """Stamp a motif in the middle of the field."""
        self.stamp(motif, MIDDLE - len(motif[0]) / 4, MIDDLE - len(motif) / 4, 0.5)

    def scatter(
        self,
        motifs: Sequence[Motif],
        count: int,
        on: tuple[int, ...] = (GROUND,),
        margin: float = 1,
    ) -> None:
        """Add up to `count` motifs to each half, with only `on` within `margin` of them.

        None straddles two kinds of terrain.
        """
        self.reflect()
        for _ in range(count):
            motif = self._turned(self.dice.pick(motifs))
            if corner := self._find_room(len(motif[0]) / 2, len(motif) / 2, on, margin):
                self.stamp(motif, *corner, 0.5).reflect()

    def _turned(self, motif: Motif) -> Motif:
        for _ in range(self.dice.whole(0, 3)):
            motif = ["".join(column) for column in zip(*reversed(motif), strict=True)]
        return motif

    def _find_room(
        self, width: float, height: float, on: tuple[int, ...], margin: float
    ) -> Point | None:
        right = MIDDLE - 0.5 if self.formal else SQUARES - 1
        home_x, home_y = self.home
        for _ in range(_TRIES):
            x = self.dice.half(1, right - width)
            y = self.dice.half(MIDDLE - 1, SQUARES - 1 - height)
            under_image = self.formal or x - 0.5 < MIDDLE < x + width + 0.5
            meets_image = under_image and y < MIDDLE + 0.5
            crowds_home = x - 2 < home_x < x + width + 1 and y - 2 < home_y < y + height + 1
            if (
                not (meets_image or crowds_home)
                and len(self._kinds_in(x, y, width, height, 0)) == 1
                and self._kinds_in(x, y, width, height, margin).issubset(on)
            ):
                return x, y
        return None

    def _kinds_in(self, x: float, y: float, width: float, height: float, margin: float) -> set[int]:
        rows, columns = span(y - margin, height + 2 * margin), span(x - margin, width + 2 * margin)
        return set(self._grid[rows, columns].tobytes())
