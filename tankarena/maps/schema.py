"""The shape of a map file."""

from collections.abc import Iterable, Mapping, Sized
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StringConstraints, field_validator, model_validator

from tankarena.checks import Model
from tankarena.maps.terrain import GLYPHS, HALF_SQUARES, SQUARES

FORMAT = 1
MAX_SPAWNS = 16  # for each team
MAX_FLAGS = 8
MAX_BONUS_POINTS = 256

Style = Literal["defense", "hide-and-seek", "islands", "open"]
Coordinate = Annotated[float, Field(strict=True, ge=0, le=SQUARES - 1, multiple_of=0.5)]


def _is_a_pair(point: Any) -> Any:
    if not isinstance(point, Sized) or isinstance(point, str) or len(point) != 2:
        raise ValueError(f"A point is [x, y], not {point!r:.60}.")
    return point


def half_squares(point: tuple[float, float]) -> tuple[int, int]:
    """Return a point's x and y in half-squares."""
    return round(2 * point[0]), round(2 * point[1])


# x and y of a top-left corner, in squares
Point = Annotated[tuple[Coordinate, Coordinate], BeforeValidator(_is_a_pair)]


def _tidy(word: Any) -> Any:
    return word.strip().lower() if isinstance(word, str) else word


def tidy_keys(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    """Make a dict whose keys ignore letter case and stray spaces, refusing any repeated key."""
    tidied = {}
    for key, value in pairs:
        if _tidy(key) in tidied:
            raise ValueError(f"The key {key!r} appears twice.")
        tidied[_tidy(key)] = value
    return tidied


class _Section(Model):
    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, data: Any) -> Any:
        return tidy_keys(data.items()) if isinstance(data, Mapping) else data


class Spawns(_Section):
    """Where each team's tanks appear."""

    red: Annotated[tuple[Point, ...], Field(max_length=MAX_SPAWNS)] = ()
    blue: Annotated[tuple[Point, ...], Field(max_length=MAX_SPAWNS)] = ()


class Bases(_Section):
    """Where each team's base stands."""

    red: Point | None = None
    blue: Point | None = None


class MapFile(_Section):
    """What a map file holds."""

    format: Literal[1] = 1
    name: Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)] = ""
    style: Annotated[Style | None, BeforeValidator(_tidy)] = None
    terrain: tuple[str, ...]
    spawns: Spawns
    bases: Bases = Bases()
    flags: Annotated[tuple[Point, ...], Field(max_length=MAX_FLAGS)] = ()
    bonuses: Annotated[tuple[Point, ...], Field(max_length=MAX_BONUS_POINTS)] = ()

    @model_validator(mode="before")
    @classmethod
    def _refuse_newer_formats(cls, data: Any) -> Any:
        version = tidy_keys(data.items()).get("format") if isinstance(data, Mapping) else None
        if isinstance(version, int) and version > FORMAT:
            raise ValueError(
                f"This map has format {version}, and this tankarena reads up to {FORMAT}. "
                "Upgrade tankarena."
            )
        return data

    @field_validator("terrain")
    @classmethod
    def _check_rows(cls, typed: tuple[str, ...]) -> tuple[str, ...]:
        rows = tuple(row.strip().replace("x", "X") for row in typed if row.strip())
        if len(rows) not in (SQUARES, HALF_SQUARES):
            raise ValueError(f"There must be {SQUARES} or {HALF_SQUARES} rows, not {len(rows)}.")
        for y, row in enumerate(rows):
            if len(row) != len(rows):
                raise ValueError(f"The row at y={y} has {len(row)} glyphs, not {len(rows)}.")
            for x, glyph in enumerate(row):
                if glyph not in GLYPHS:
                    raise ValueError(
                        f"Unknown glyph {glyph!r} at x={x}, y={y}. Choose from: {' '.join(GLYPHS)}"
                    )
        return rows

    def points(self) -> dict[str, Point]:
        """Return every point, keyed by its place in the file."""
        lists = {
            "spawns.red": self.spawns.red,
            "spawns.blue": self.spawns.blue,
            "flags": self.flags,
            "bonuses": self.bonuses,
        }
        listed = {f"{key}[{i}]": point for key in lists for i, point in enumerate(lists[key])}
        return listed | {f"bases.{team}": point for team, point in self.bases if point}
