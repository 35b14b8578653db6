"""Turns what users give as `maps=` into maps."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import cast

from tankarena.checks import unknown
from tankarena.maps.generators import generate_by_name
from tankarena.maps.map import Map, builtin_names
from tankarena.maps.pools import POOL_NAMES, StoredPool, load_pool

OneChoice = str | os.PathLike[str] | Map
MapChoice = OneChoice | Iterable[OneChoice]

_NOT_MAPS = (".md", ".png", ".jpg", ".gif", ".mp4", ".schema.json")


def find_maps(choice: MapChoice) -> tuple[Map, ...]:
    """Resolve a `Map`, a name, a map file, a folder of map files, or a list of those.

    A name is that of a pool ("train"), a named map ("open-1") or a generated one ("open-seed-7"),
    in any letter case. It comes before a path with the same spelling, unless that is a `Path`.
    """
    if isinstance(choice, StoredPool):
        return choice
    is_many = isinstance(choice, Iterable) and not isinstance(choice, str | bytes | Mapping)
    items = list(cast(Iterable[object], choice)) if is_many else [choice]
    if not items:
        raise ValueError("maps: The list is empty.")
    if len(items) == 1:
        return _find(items[0])
    return tuple(field for item in items for field in _find(item))


def _find(item: object) -> tuple[Map, ...]:
    if isinstance(item, Map):
        return (item,)
    if not isinstance(item, str | os.PathLike):
        raise ValueError(f"maps: Expected a name, a path or a Map, not {item!r:.60}.")
    if isinstance(item, str) and (named := _find_by_name(item.strip().lower())):
        return named
    if Path(item).is_file():
        return (Map.load(item),)
    if item and Path(item).is_dir():  # pathlib takes "" for the current folder
        if not (paths := files_in(Path(item))):
            raise ValueError(f"maps: The folder {item} has no map files.")
        return tuple(map(Map.load, paths))
    names = [*POOL_NAMES, *builtin_names()]
    raise ValueError(
        f"{unknown('map', str(item), names)} "
        "Or give a generated map's name, such as 'islands-seed-7', or a file's or folder's path."
    )


def _find_by_name(name: str) -> tuple[Map, ...]:
    if name in POOL_NAMES:
        return load_pool(name)
    if field := generate_by_name(name):
        return (field,)
    return (Map.builtin(name),) if name in builtin_names() else ()


def files_in(folder: Path) -> list[Path]:
    """List a folder's files but hidden ones, notes and pictures: stages often have no suffix."""
    return [
        path
        for path in sorted(folder.iterdir(), key=lambda path: path.name)
        if path.is_file()
        and not path.name.startswith(".")
        and not path.name.lower().endswith(_NOT_MAPS)
    ]
