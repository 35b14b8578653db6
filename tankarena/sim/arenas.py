"""Checks that maps fit a battle, and lays them out for it."""

import functools
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tankarena.maps import Map, MapError
from tankarena.maps.map import in_half_squares
from tankarena.maps.schema import half_squares
from tankarena.maps.sightlines import firing_lane
from tankarena.maps.terrain import BUSH, HALF_SQUARE, STOPS_SHELLS, WALL
from tankarena.maps.validation import free_squares, walled_off
from tankarena.sim.constants import (
    ARCADE,
    BASE_COUNTS,
    BLUE,
    FLAGS,
    RED,
    SIEGE,
    SOLID_BASES,
    TARGETS,
)
from tankarena.sim.lineup import Lineup
from tankarena.sim.state import Arena, Terrain
from tankarena.sim.terrain import lay_terrain

Spots = Sequence[tuple[int, int]] | NDArray[np.intp]  # x and y in half-squares

_AT_ONCE = 128  # maps that are laid together
_SQUARES_UNDER_HULL = 4  # at most


@dataclass(frozen=True)
class Needs:
    """What a battle asks of its maps."""

    lineup: Lineup
    objective: int


@functools.lru_cache(16)
def shared_arenas(maps: tuple[Map, ...], needs: Needs) -> NDArray[Any]:
    """Like `lay_arenas`, but envs share the array: leave it be."""
    return lay_arenas(maps, needs)


def lay_arenas(maps: tuple[Map, ...], needs: Needs) -> NDArray[Any]:
    """Return an `Arena` for each map, or raise a MapError."""
    arenas = Arena.zeros(len(maps))
    for start in range(0, len(maps), _AT_ONCE):
        part = slice(start, start + _AT_ONCE)
        for field in maps[part]:
            _check_fit(field, needs)
        _lay(arenas[part], maps[part], needs)
    return arenas


def misfit(field: Map, needs: Needs) -> str | None:
    """Say what a map lacks for a battle, if anything."""
    try:
        lay_arenas((field,), needs)
    except MapError as error:
        return str(error)
    return None


def _check_fit(field: Map, needs: Needs) -> None:
    red, blue, sizes = len(field.spawns.red), len(field.spawns.blue), needs.lineup.team_sizes
    if needs.lineup.free_for_all:
        _require(field, "spawn points", red + blue, len(sizes))
        return
    _require(field, "red spawn points", red, sizes[RED])
    if needs.objective != TARGETS:  # Arcade's attackers queue for a point
        _require(field, "blue spawn points", blue, 1 if needs.objective == ARCADE else sizes[BLUE])
    for team, base in zip(needs.lineup.team_names, _bases(field, needs), strict=False):
        if base is None:
            raise MapError(f"The map {field.name!r} has no {team} base, which this scenario needs.")
    if needs.objective == FLAGS:
        _require(field, "flag points", len(field.flags), 1)
    spawns = field.spawns.red + field.spawns.blue
    if needs.objective in SOLID_BASES and (
        cut := walled_off(field.terrain, spawns, _bases(field, needs))
    ):
        raise MapError(
            f"The map {field.name!r} has a base in the only way from {list(spawns[0])} to "
            f"{list(cut)}, and in this scenario bases are solid."
        )
    if needs.objective == SIEGE and (lane := firing_lane(field, STOPS_SHELLS)):
        raise MapError(
            f"The map {field.name!r} has an open firing lane from {list(lane[0])} to the base at "
            f"{list(lane[1])}. This scenario needs brick, steel or wall between them."
        )


def _require(field: Map, what: str, has: int, wanted: int) -> None:
    if has < wanted:
        raise MapError(
            f"The map {field.name!r} has too few {what}: "
            f"this scenario needs {wanted}, and it has {has}."
        )


def _bases(field: Map, needs: Needs) -> list[Any]:
    return [field.bases.red, field.bases.blue][: BASE_COUNTS.get(needs.objective, 0)]


def _lay(arenas: NDArray[Any], maps: Sequence[Map], needs: Needs) -> None:
    sites, grids = arenas["sites"], np.stack([field.terrain for field in maps])
    red = [in_half_squares(field.spawns.red) for field in maps]
    blue = [in_half_squares(field.spawns.blue) for field in maps]
    bases = [[half_squares(base) for base in _bases(field, needs)] for field in maps]
    sites["map_id"] = [int(field.id, 16) for field in maps]
    sites["red_spawn_count"] = [len(spots) for spots in red]
    sites["spawn_count"] = _list(sites["spawns"], list(map(operator.add, red, blue)))
    _list(arenas["bases"], bases)
    if needs.objective == FLAGS:
        sites["flag_count"] = _list(sites["flags"], [in_half_squares(f.flags) for f in maps])
    if needs.objective == TARGETS:
        arenas["post_count"] = _list(arenas["posts"], [_posts(field, needs) for field in maps])

    bonuses = np.zeros(grids.shape, bool)  # [map, x, y]
    owners, spots = _flattened([in_half_squares(field.bonus_points) for field in maps])
    bonuses[owners, *spots.T] = True
    if needs.objective in SOLID_BASES:
        for index, (x, y) in zip(*_flattened(bases), strict=True):
            grids[index, y : y + 2, x : x + 2] = WALL
            bonuses[index, max(x - 1, 0) : x + 2, max(y - 1, 0) : y + 2] = False
    sites["bonus_count"] = bonuses.sum(axis=(1, 2))
    sites["bonuses"] = np.packbits(bonuses, axis=2, bitorder="little").view("<u4")[..., 0]
    lay_terrain(Terrain(arenas["terrain"]), grids)


def _posts(field: Map, needs: Needs) -> NDArray[np.intp]:
    """List the squares within red's reach that have neither an obstacle nor bush on them."""
    squares, sizes = (
        free_squares(field.terrain, field.spawns.red[0], (BUSH,)),
        needs.lineup.team_sizes,
    )
    posts = np.array(squares, np.intp) * 2
    _require(field, "open squares", len(posts), sizes[BLUE] + _SQUARES_UNDER_HULL * sizes[RED])
    return posts


def _flattened(lists: Sequence[Spots]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return all maps' spots in one array, after the number of the map that each is from."""
    owners = np.arange(len(lists)).repeat([len(spots) for spots in lists])
    return owners, np.concatenate([np.array(spots, np.intp).reshape(-1, 2) for spots in lists])


def _list(tables: NDArray[np.uint8], lists: Sequence[Spots]) -> NDArray[np.intp]:
    """Write each map's spots at the top of its table, in cells. Return how many each has."""
    counts = np.array([len(spots) for spots in lists])
    tables[np.arange(tables.shape[1]) < counts[:, None]] = _flattened(lists)[1] * HALF_SQUARE
    return counts
