"""Turns what users give as `maps=` into maps."""

import functools
import os
from collections.abc import Sequence
from pathlib import Path

from tankarena.checks import unknown
from tankarena.maps.map import Map

OneMap = str | os.PathLike[str] | Map
MapChoice = OneMap | Sequence[OneMap]

_BUILTIN = Path(__file__).with_name("builtin")


def builtin_names() -> list[str]:
    """List the maps that come with the package."""
    return sorted(path.stem for path in _BUILTIN.glob("*.json"))


def find_maps(choice: MapChoice) -> list[Map]:
    """Resolve a built-in name, a path, a `Map`, or a list of those."""
    maps = [_find(item) for item in (choice if isinstance(choice, list | tuple) else [choice])]
    if not maps:
        raise ValueError("maps: The list is empty.")
    return maps


def _find(item: object) -> Map:
    if isinstance(item, Map):
        return item
    if not isinstance(item, str | os.PathLike):
        raise ValueError(f"maps: Expected a name, a path or a Map, not {item!r:.60}.")
    if item in builtin_names():
        return _load_builtin(item)
    if not Path(item).is_file():
        raise ValueError(f"{unknown('map', str(item), builtin_names())} Or give a file's path.")
    return Map.load(item)


@functools.cache
def _load_builtin(name: str) -> Map:
    return Map.load(_BUILTIN / f"{name}.json")
