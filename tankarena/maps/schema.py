"""The shape of a map file, as a model and as a JSON Schema."""

import json
import re
from collections.abc import Iterable, Mapping, Sized
from typing import Annotated, Any, Literal

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    field_validator,
    model_validator,
)
from pydantic.json_schema import GenerateJsonSchema

from tankarena.checks import Model
from tankarena.maps.terrain import GLYPHS, HALF_SQUARES, KINDS, SQUARES, to_grid, to_rows

FORMAT = 1
MAX_SPAWNS = 16  # for each team
MAX_FLAGS = 8
MAX_BONUS_POINTS = 256
MAX_NAME_LENGTH = 100
SCHEMA_KEY = "$schema"
# Control characters steer terminals, and a lone surrogate cannot be written as UTF-8.
NOT_IN_NAMES = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")

Style = Literal["defense", "hide-and-seek", "islands", "open"]
Coordinate = Annotated[float, Field(strict=True, ge=0, le=SQUARES - 1, multiple_of=0.5)]


def _is_a_pair(point: Any) -> Any:
    if not isinstance(point, Sized) or isinstance(point, str) or len(point) != 2:
        raise ValueError(f"A point is [x, y], not {point!r:.60}.")
    return point


def half_squares(point: tuple[float, float]) -> tuple[int, int]:
    """Return a point's x and y in half-squares."""
    return round(2 * point[0]), round(2 * point[1])


Point = Annotated[
    tuple[Coordinate, Coordinate],
    BeforeValidator(_is_a_pair),
    Field(title="Point", description="[x, y] of a top-left corner, in squares or halves of them."),
]


def _tidy(word: Any) -> Any:
    return word.strip().lower() if isinstance(word, str) else word


def tidy_keys(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    """Make a dict whose keys ignore letter case and stray spaces, refusing any repeated key."""
    tidied = {}
    for key, value in pairs:
        if _tidy(key) in tidied:
            raise ValueError(f"The key {key!r:.60} appears twice.")
        tidied[_tidy(key)] = value
    return tidied


class Section(Model):
    """A JSON object whose keys ignore letter case and stray spaces."""

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, data: Any) -> Any:
        return tidy_keys(data.items()) if isinstance(data, Mapping) else data


class Spawns(Section):
    """Where each team's tanks appear. A free-for-all uses all of these points."""

    red: tuple[Point, ...] = Field(
        default=(), max_length=MAX_SPAWNS, description="Usually at the bottom."
    )
    blue: tuple[Point, ...] = Field(
        default=(), max_length=MAX_SPAWNS, description="Usually at the top."
    )


class Bases(Section):
    """Where each team's base stands."""

    red: Point | None = Field(default=None, description="The base that red defends.")
    blue: Point | None = Field(default=None, description="The base that blue defends.")


class MapFile(Section):
    """A battlefield: its terrain and its points."""

    model_config = ConfigDict(title="tankarena map")

    format: Literal[1] = Field(default=1, description="The version of this file format.")
    name: Annotated[str, StringConstraints(strip_whitespace=True)] = Field(
        default="", max_length=MAX_NAME_LENGTH, description="By default, the file's name."
    )
    style: Annotated[Style | None, BeforeValidator(_tidy)] = Field(
        default=None, description="What kind of map this is. It has no effect on play."
    )
    terrain: tuple[str, ...] = Field(
        description=f"{SQUARES} rows of {SQUARES} glyphs, or {HALF_SQUARES} of {HALF_SQUARES} for "
        f"half-squares: {', '.join(map('`{}` {}'.format, GLYPHS, KINDS))}."
    )
    spawns: Spawns
    bases: Bases = Bases()
    flags: tuple[Point, ...] = Field(
        default=(), max_length=MAX_FLAGS, description="Where flags appear."
    )
    bonuses: tuple[Point, ...] = Field(
        default=(),
        max_length=MAX_BONUS_POINTS,
        description="Where bonuses appear. With none, any free square within reach will do.",
    )

    @model_validator(mode="before")
    @classmethod
    def _read_header(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        tidied = tidy_keys(data.items())
        tidied.pop(SCHEMA_KEY, None)
        version = tidied.get("format")
        if isinstance(version, int | float) and version > FORMAT:
            raise ValueError(
                f"This map has format {version}, and this tankarena reads up to {FORMAT}. "
                "Upgrade tankarena."
            )
        return tidied

    @field_validator("name")
    @classmethod
    def _check_name(cls, name: str) -> str:
        if found := NOT_IN_NAMES.search(name):
            raise ValueError(f"It may not have a control character, such as {found[0]!r}.")
        return name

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

    def to_dict(self) -> dict[str, Any]:
        """Return it as JSON-ready data, in whole squares if that loses nothing."""
        data = self.model_dump(mode="json", exclude_defaults=True)
        rows = to_rows(to_grid(self.terrain))
        return {"format": FORMAT} | data | {"terrain": rows, "spawns": data.get("spawns", {})}

    def to_text(self) -> str:
        """Return it as a file's text, with one point or row of terrain to a line."""
        text = json.dumps(self.to_dict(), indent=2, ensure_ascii=False)
        pair = r"\[\n\s+([\d.]+?)(?:\.0)?,\n\s+([\d.]+?)(?:\.0)?\n\s+\]"
        return re.sub(pair, r"[\1, \2]", text) + "\n"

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


def json_schema() -> dict[str, Any]:
    """Describe a tidily spelled map file for editors. Whether it can be played is left out."""
    schema = MapFile.model_json_schema()
    keys = schema["properties"]
    keys[SCHEMA_KEY] = {"type": "string", "description": "Where an editor finds this schema."}

    # What the validators check in code, and pydantic therefore cannot see.
    keys["terrain"] |= {
        "if": {"maxItems": (SQUARES + HALF_SQUARES) // 2},  # so that faults name the nearer size
        "then": _rows_schema(SQUARES),
        "else": _rows_schema(HALF_SQUARES),
    }
    schema["$defs"]["Spawns"]["anyOf"] = [
        {"required": [team], "properties": {team: {"minItems": 1}}} for team in Spawns.model_fields
    ]
    return {SCHEMA_KEY: GenerateJsonSchema.schema_dialect} | schema


def _rows_schema(size: int) -> dict[str, Any]:
    glyphs = GLYPHS.replace("-", r"\-")
    return {"minItems": size, "maxItems": size, "items": {"pattern": f"^[{glyphs}]{{{size}}}$"}}
