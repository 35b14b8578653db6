"""The fixed pools of generated maps, "train" and "test".

A pool ships as gzipped lines of JSON, one map file to a line. After a change to the generators,
raise `VERSION` and write them again:

    python -c "from tankarena.maps.pools import write_pools; write_pools()"
"""

import functools
import gzip
import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tankarena.checks import choose
from tankarena.files import atomic_path
from tankarena.maps.generators import HELD_OUT_SEEDS, STYLES, generate_map
from tankarena.maps.map import Map, builtin_names
from tankarena.maps.schema import Style
from tankarena.maps.symmetry import canonical_form

VERSION = 1

_FOLDER = Path(__file__).with_name("pool_data")


class _Recipe(NamedTuple):
    first_seed: int
    maps_per_style: int


_RECIPES = {"train": _Recipe(0, 256), "test": _Recipe(HELD_OUT_SEEDS.start, 64)}
POOL_NAMES = tuple(_RECIPES)


class StoredPool(tuple[Map, ...]):
    """A pool from the package, which is pickled and copied by its name."""

    name: str

    def __reduce__(self) -> tuple[Any, ...]:
        return load_pool, (self.name,)


def load_pool(name: str) -> tuple[Map, ...]:
    """Return the 1,024 maps of "train" or the 256 of "test". The four styles take turns.

    No terrain appears twice in them or among the named maps, even turned or flipped.
    """
    choose("pool", name, _RECIPES)
    return _read_pool(name)


def generate_pool(name: str) -> tuple[Map, ...]:
    """Make afresh what `load_pool` reads."""
    first_seed, count = choose("pool", name, _RECIPES)
    seen = {canonical_form(Map.builtin(named).terrain) for named in builtin_names()}
    streams = [itertools.islice(_new_maps(style, first_seed, seen), count) for style in STYLES]
    return tuple(itertools.chain.from_iterable(zip(*streams, strict=True)))


def write_pools(folder: Path = _FOLDER) -> None:
    """Generate both pools and store them: by default, in the package."""
    for name in POOL_NAMES:
        lines = (json.dumps(field.to_dict()) + "\n" for field in generate_pool(name))
        with atomic_path(folder / _file_name(name)) as draft:
            draft.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


@functools.cache
def _read_pool(name: str) -> tuple[Map, ...]:
    lines = gzip.decompress((_FOLDER / _file_name(name)).read_bytes()).decode().splitlines()
    pool = StoredPool(Map.from_trusted_dict(json.loads(line)) for line in lines)
    pool.name = name
    return pool


def _new_maps(style: Style, first_seed: int, seen: set[bytes]) -> Iterator[Map]:
    """Yield the map of each seed in turn, skipping any terrain in `seen` and adding the rest."""
    for seed in itertools.count(first_seed):
        field = generate_map(style, seed)
        if (form := canonical_form(field.terrain)) not in seen:
            seen.add(form)
            yield field


def _file_name(name: str) -> str:
    return f"{name}-v{VERSION}.jsonl.gz"
