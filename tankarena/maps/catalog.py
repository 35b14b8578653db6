"""Turns what users give as `maps=` into maps."""

import os
from collections.abc import Sequence
from pathlib import Path

from tankarena.checks import unknown
from tankarena.maps.map import Map, builtin_names

OneMap = str | os.PathLike[str] | Map
MapChoice = OneMap | Sequence[OneMap]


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
        return Map.builtin(item)
    if not Path(item).is_file():
        raise ValueError(f"{unknown('map', str(item), builtin_names())} Or give a file's path.")
    return Map.load(item)
