"""A valid map, and how it is loaded and saved."""

import functools
import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from tankarena.checks import choose
from tankarena.files import atomic_path
from tankarena.maps.picture import Pictured
from tankarena.maps.reading import read_map_file
from tankarena.maps.schema import Bases, MapFile, Point, Spawns, Style, half_squares
from tankarena.maps.terrain import Grid, to_grid, to_rows
from tankarena.maps.validation import check_playable, free_squares

_BUILTIN = Path(__file__).with_name("builtin")


class MapError(ValueError):
    """A map is broken. The message gives the file, the place in it and the cause."""


class Map(Pictured):
    """An immutable, valid battlefield. Maps that play alike are equal, and share an `id`."""

    def __init__(self, file: MapFile) -> None:
        if not isinstance(file, MapFile):
            raise TypeError("Make a Map with Map.load, Map.builtin, Map.from_dict or MapBuilder.")
        self._file = file
        self._grid = to_grid(file.terrain)
        check_playable(file, self._grid)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Make a map from data in the shape of a map file."""
        try:
            return cls(MapFile.parse(data))
        except ValueError as error:
            raise MapError(str(error)) from None

    @classmethod
    def from_trusted_dict(cls, data: Mapping[str, Any]) -> Self:
        """Like `from_dict` but with no checks, so only for data that `to_dict` gave."""
        spawns = {team: tuple(map(tuple, points)) for team, points in data["spawns"].items()}
        bases = {team: tuple(point) for team, point in data.get("bases", {}).items()}
        field = cls.__new__(cls)
        field._grid = to_grid(data["terrain"])
        field._file = MapFile.model_construct(
            name=data.get("name", ""),
            style=data.get("style"),
            terrain=tuple(data["terrain"]),
            spawns=Spawns.model_construct(None, **spawns),
            bases=Bases.model_construct(None, **bases),
            flags=tuple(map(tuple, data.get("flags", ()))),
            bonuses=tuple(map(tuple, data.get("bonuses", ()))),
        )
        return field

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a map file. A map with no name takes the file's."""
        try:
            return cls.from_dict(read_map_file(Path(path)))
        except ValueError as error:
            raise MapError(f"{path}: {error}") from None

    @classmethod
    @functools.cache
    def builtin(cls, name: str) -> Self:
        """Return one of the maps that come with the package."""
        choose("map", name, dict.fromkeys(builtin_names()))
        return cls.load(_BUILTIN / f"{name}.json")

    def to_dict(self) -> dict[str, Any]:
        """Return JSON-ready data in the shape of a map file."""
        return self._file.to_dict()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a JSON map file, with one row of terrain to a line."""
        with atomic_path(path) as draft:
            draft.write_text(self._file.to_text(), encoding="utf-8")

    @property
    def name(self) -> str:
        """What the map is called: its id, if it has no name."""
        return self._file.name or self.id

    @property
    def style(self) -> Style | None:
        """One of "defense", "hide-and-seek", "islands" and "open", if the map says."""
        return self._file.style

    @property
    def terrain(self) -> Grid:
        """The kind of each of the 32×32 half-squares, indexed [y, x]."""
        return self._grid.copy()

    @property
    def spawns(self) -> Spawns:
        """The spawn points, as `.red` and `.blue`."""
        return self._file.spawns

    @property
    def bases(self) -> Bases:
        """The bases, as `.red` and `.blue`."""
        return self._file.bases

    @property
    def flags(self) -> tuple[Point, ...]:
        """The flag points."""
        return self._file.flags

    @property
    def bonuses(self) -> tuple[Point, ...]:
        """The listed bonus points."""
        return self._file.bonuses

    @functools.cached_property
    def bonus_points(self) -> tuple[Point, ...]:
        """Where bonuses appear: the listed points, or else every free square within reach."""
        return self.bonuses or free_squares(self._grid, (self.spawns.red + self.spawns.blue)[0])

    @functools.cached_property
    def id(self) -> str:
        """A hash of the playable content, whatever its name, spelling, order or resolution."""
        bases = ([base] if base else [] for base in (self.bases.red, self.bases.blue))
        lists = (self.spawns.red, self.spawns.blue, *bases, self.flags, self.bonuses)
        points = json.dumps([in_half_squares(points) for points in lists])
        return hashlib.sha256(self._grid.tobytes() + points.encode()).hexdigest()[:16]

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Map) and self.id == other.id

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return f"<Map {self.name!r} {self.id}>"

    def __str__(self) -> str:
        return "\n".join(to_rows(self._grid))


def builtin_names() -> list[str]:
    """List the maps that come with the package."""
    return sorted(path.stem for path in _BUILTIN.glob("*.json"))


def in_half_squares(points: Iterable[Point]) -> list[tuple[int, int]]:
    """Put points in their one canonical form: whole half-squares, sorted, without repeats."""
    return sorted(set(map(half_squares, points)))
