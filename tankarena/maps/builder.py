"""The map constructor."""

import copy
import numbers
import os
from collections.abc import Sequence
from typing import Any, Self, get_args

import numpy as np

from tankarena.art.images import enlarged
from tankarena.checks import choose
from tankarena.maps import shapes
from tankarena.maps.map import Map
from tankarena.maps.picture import Pictured
from tankarena.maps.schema import Bases, Point, Spawns, Style
from tankarena.maps.symmetry import SYMMETRIES, Symmetry
from tankarena.maps.terrain import (
    GLYPHS,
    HALF_SQUARES,
    KINDS,
    SQUARES,
    Grid,
    Mask,
    to_kinds,
    to_rows,
)

_KIND_OF = {word: kind for words in (KINDS, GLYPHS) for kind, word in enumerate(words)}
_RIVAL_OF = {"red": "blue", "blue": "red"}
_SHAPE = (HALF_SQUARES, HALF_SQUARES)
_GAP = " "  # in a stamp, leaves what is there

# Breaks ties between a half-square and its image: the bottom one is first, then the left one.
_PRECEDENCE = np.arange(HALF_SQUARES**2).reshape(_SHAPE)[:, ::-1]


class MapBuilder(Pictured):
    """A map in the making. Each edit returns the builder, so that calls chain.

    Measures are in squares, with halves allowed, and `x, y` is always a top-left corner. A kind of
    terrain is a name or a glyph, such as "brick" or "#". Bad input raises a `ValueError` and
    changes nothing. Whether the whole is a valid map is asked only by `validate`, `build` and
    `save`.
    """

    def __init__(self, name: str = "", style: Style | None = None) -> None:
        if not isinstance(name, str):
            raise ValueError(f"name must be text, not {name!r:.60}. To edit a Map, use from_map.")
        if style is not None:
            choose("style", style, dict.fromkeys(get_args(Style)))
        self.name, self.style = name, style
        self._grid: Grid = np.zeros(_SHAPE, np.uint8)
        self._strokes = 0
        self._painted_by = np.zeros(_SHAPE, np.int64)  # the number of each half-square's stroke
        self._spawns: dict[str, list[Point]] = {"red": [], "blue": []}
        self._bases: dict[str, Point] = {}  # in the order placed
        self._flags: list[Point] = []
        self._bonuses: list[Point] = []

    @classmethod
    def from_map(cls, field: Map) -> "MapBuilder":
        """Start from a map's name, style, terrain and points."""
        if not isinstance(field, Map):
            raise ValueError(f"Expected a Map, as from Map.load or Map.builtin, not {field!r:.60}.")
        builder = cls(field.to_dict().get("name", ""), field.style)
        builder._grid = field.terrain
        builder._spawns = {team: list(points) for team, points in field.spawns}
        builder._bases = {team: base for team, base in reversed(list(field.bases)) if base}
        builder._flags = list(field.flags)
        builder._bonuses = list(field.bonuses)
        return builder

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def fill(self, kind: str) -> Self:
        """Paint the whole field."""
        return self.rectangle(kind, 0, 0, SQUARES, SQUARES)

    def square(self, kind: str, x: float, y: float) -> Self:
        """Paint one square."""
        return self.rectangle(kind, x, y, 1, 1)

    def half_square(self, kind: str, x: float, y: float) -> Self:
        """Paint one half-square, the smallest piece of terrain."""
        return self.rectangle(kind, x, y, 0.5, 0.5)

    def rectangle(self, kind: str, x: float, y: float, width: float, height: float) -> Self:
        """Paint a filled rectangle."""
        _check_box(x, y, width, height)
        return self.paint(kind, shapes.box(x, y, width, height))

    def outline(
        self, kind: str, x: float, y: float, width: float, height: float, thickness: float = 1
    ) -> Self:
        """Paint a rectangle's border, which lies inside it."""
        _check_box(x, y, width, height)
        _check_measure("thickness", thickness, 0.5, SQUARES)
        return self.paint(kind, shapes.frame(*map(float, (x, y, width, height, thickness))))

    def oval(self, kind: str, x: float, y: float, width: float, height: float) -> Self:
        """Paint the ellipse that fills a rectangle."""
        _check_box(x, y, width, height)
        return self.paint(kind, shapes.oval(x, y, width, height))

    def line(
        self, kind: str, x: float, y: float, end_x: float, end_y: float, thickness: float = 1
    ) -> Self:
        """Drag a square brush in a straight line, both ends included."""
        _check_measure("thickness", thickness, 0.5, SQUARES)
        for what, value in (("x", x), ("y", y), ("end_x", end_x), ("end_y", end_y)):
            _check_measure(what, value, 0, SQUARES - thickness)
        return self.paint(kind, shapes.stroke(*map(float, (x, y, end_x, end_y, thickness))))

    def stamp(self, rows: Sequence[str], x: float, y: float, glyph_size: float = 1) -> Self:
        """Paint rows of glyphs, each `glyph_size` squares wide. A space leaves what is there."""
        _check_rows(rows)
        _check_measure("glyph_size", glyph_size, 0.5, SQUARES)
        width, height = len(rows[0]) * glyph_size, len(rows) * glyph_size
        _check_box(x, y, width, height)
        kinds = enlarged(to_kinds(rows), round(2 * glyph_size))
        inked = kinds != ord(_GAP)
        mask = np.zeros(_SHAPE, np.bool_)
        mask[shapes.span(y, height), shapes.span(x, width)] = inked
        return self._apply(mask, kinds[inked])

    def paint(self, kind: str, mask: Mask) -> Self:
        """Paint where a 32×32 array of bools, indexed [y, x] like `terrain`, is true."""
        if not isinstance(mask, np.ndarray) or mask.shape != _SHAPE or mask.dtype != np.bool_:
            raise ValueError(f"mask must be a NumPy array of bools with shape {_SHAPE}.")
        return self._apply(mask, choose("terrain", kind, _KIND_OF))

    def spawn(self, team: str, x: float, y: float) -> Self:
        """Add a spawn point for "red" or "blue"."""
        _add(choose("team", team, self._spawns), _point(x, y))
        return self

    def base(self, team: str, x: float, y: float) -> Self:
        """Place the base of "red" or "blue", or move it."""
        choose("team", team, _RIVAL_OF)
        point = _point(x, y)
        self._bases.pop(team, None)
        self._bases[team] = point
        return self

    def flag(self, x: float, y: float) -> Self:
        """Add a flag point."""
        _add(self._flags, _point(x, y))
        return self

    def bonus(self, x: float, y: float) -> Self:
        """Add a bonus point."""
        _add(self._bonuses, _point(x, y))
        return self

    def remove_points(self, x: float, y: float) -> Self:
        """Remove every spawn, base, flag and bonus point that is exactly here."""
        point = _point(x, y)
        holders = [points for points in self._point_lists() if point in points]
        if not holders and point not in self._bases.values():
            raise ValueError(f"There is no point at [{x:g}, {y:g}].")
        for points in holders:
            points[:] = [other for other in points if other != point]
        self._bases = {team: base for team, base in self._bases.items() if base != point}
        return self

    def mirror(self, how: str = "half-turn") -> Self:
        """Add the image of all that is there, by a "half-turn", "left-right" or "top-bottom".

        Of a place and its image, the one painted last sets both; on a tie, the bottom or left one.
        The image of a red point is blue, and the reverse, except left-right. A team has one base,
        so the base placed last sets the other, and left-right leaves both as they are.
        """
        symmetry = choose("mirror", how, SYMMETRIES)
        rank = self._painted_by * _PRECEDENCE.size + _PRECEDENCE
        yields = rank < symmetry.of_array(rank)
        self._grid = np.where(yields, symmetry.of_array(self._grid), self._grid)
        self._painted_by = np.maximum(self._painted_by, symmetry.of_array(self._painted_by))
        for points, images in zip(self._point_lists(), self._images(symmetry), strict=True):
            _add(points, *images)
        if self._bases and symmetry.reverses_y:
            team, base = list(self._bases.items())[-1]
            self._bases = {_RIVAL_OF[team]: symmetry.of_point(base), team: base}
        return self

    def flip(self, how: str = "left-right") -> Self:
        """Replace all that is there with its image, in one of the ways of `mirror`."""
        symmetry = choose("flip", how, SYMMETRIES)
        self._grid = symmetry.of_array(self._grid).copy()
        self._painted_by = symmetry.of_array(self._painted_by).copy()
        for points, images in zip(self._point_lists(), self._images(symmetry), strict=True):
            points[:] = images
        self._bases = {
            _RIVAL_OF[team] if symmetry.reverses_y else team: symmetry.of_point(base)
            for team, base in self._bases.items()
        }
        return self

    def validate(self) -> Self:
        """Raise a `MapError`, with the place and the cause, unless this is a valid map."""
        self.build()
        return self

    def build(self) -> Map:
        """Return the map as it stands, or raise a `MapError`. Later edits do not change it."""
        return Map.from_dict(
            {
                "name": self.name,
                "style": self.style,
                "terrain": to_rows(self._grid),
                "spawns": self._spawns,
                "bases": self._bases,
                "flags": self._flags,
                "bonuses": self._bonuses,
            }
        )

    def save(self, path: str | os.PathLike[str]) -> Self:
        """Write a JSON map file, or raise a `MapError` and write nothing."""
        self.build().save(path)
        return self

    @property
    def terrain(self) -> Grid:
        """The kind of each of the 32×32 half-squares, indexed [y, x]."""
        return self._grid.copy()

    @property
    def spawns(self) -> Spawns:
        """The spawn points so far, as `.red` and `.blue`."""
        red, blue = map(tuple, self._spawns.values())
        return Spawns.model_construct(red=red, blue=blue)

    @property
    def bases(self) -> Bases:
        """The bases so far, as `.red` and `.blue`."""
        return Bases.model_construct(red=self._bases.get("red"), blue=self._bases.get("blue"))

    @property
    def flags(self) -> tuple[Point, ...]:
        """The flag points so far."""
        return tuple(self._flags)

    @property
    def bonuses(self) -> tuple[Point, ...]:
        """The bonus points listed so far."""
        return tuple(self._bonuses)

    def __str__(self) -> str:
        labelled = {f"{team} spawns": points for team, points in self._spawns.items()}
        labelled |= {f"{team} base": [base] for team, base in self.bases if base}
        labelled |= {"flags": self._flags, "bonuses": self._bonuses}
        lines = [
            f"{label}: " + " ".join(f"[{x:g}, {y:g}]" for x, y in points)
            for label, points in labelled.items()
            if points
        ]
        return "\n".join(to_rows(self._grid) + lines)

    def __repr__(self) -> str:
        return f"<MapBuilder {self.name!r}>"

    def _apply(self, mask: Mask, kinds: int | Grid) -> Self:
        self._strokes += 1
        self._grid[mask] = kinds
        self._painted_by[mask] = self._strokes
        return self

    def _point_lists(self) -> list[list[Point]]:
        return [*self._spawns.values(), self._flags, self._bonuses]

    def _images(self, symmetry: Symmetry) -> list[list[Point]]:
        """Return the images that belong in each of the `_point_lists`."""
        red, blue, *neutral = (list(map(symmetry.of_point, each)) for each in self._point_lists())
        return [blue, red, *neutral] if symmetry.reverses_y else [red, blue, *neutral]


def _add(points: list[Point], *more: Point) -> None:
    points += [point for point in more if point not in points]


def _point(x: float, y: float) -> Point:
    _check_measure("x", x, 0, SQUARES - 1)
    _check_measure("y", y, 0, SQUARES - 1)
    return float(x), float(y)


def _check_measure(what: str, value: Any, low: float, high: float) -> None:
    is_number = isinstance(value, (int, float, numbers.Real)) and not isinstance(value, bool)
    if not (is_number and low <= value <= high and value % 0.5 == 0):
        raise ValueError(
            f"{what} must be a whole or half number from {low:g} to {high:g}, not {value!r:.60}."
        )


def _check_box(x: float, y: float, width: float, height: float) -> None:
    _check_measure("width", width, 0.5, SQUARES)
    _check_measure("height", height, 0.5, SQUARES)
    _check_measure("x", x, 0, SQUARES - 0.5)
    _check_measure("y", y, 0, SQUARES - 0.5)
    if x + width > SQUARES or y + height > SQUARES:
        raise ValueError(
            f"{width:g}×{height:g} squares at [{x:g}, {y:g}] leave the {SQUARES}×{SQUARES} field."
        )


def _check_rows(rows: Sequence[str]) -> None:
    is_text = isinstance(rows, list | tuple) and all(isinstance(row, str) for row in rows)
    if not is_text or len(set(map(len, rows))) != 1 or not rows[0]:
        raise ValueError(f"rows must be a list of equally long strings, not {rows!r:.60}.")
    if strays := set("".join(rows)).difference(GLYPHS + _GAP):
        raise ValueError(f"Unknown glyph {min(strays)!r}. Choose from: {' '.join(GLYPHS)}")
