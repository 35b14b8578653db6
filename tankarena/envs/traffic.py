"""Keeps the episode loop from waiting on memory. Nothing here changes a result.

A batch does not fit in the nearer caches, so the next battle is fetched while this one is played. A
CPU drops prefetch hints that come all at once: they are given in parts, spread evenly over a step.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tankarena.jit import BLOCK, CACHE_LINE, Records, each, inline, load, prefetch, store_past_cache
from tankarena.sim.state import Battle, Terrain

PARTS = 10
TOO_LARGE_TO_CACHE = 2_000_000  # floats of observations, in one step

_BUSY_BYTES = Battle.offset_of("terrain") + Terrain.offset_of("kinds")
_BATTLE_LINES = round(_BUSY_BYTES / (PARTS * CACHE_LINE))
_REST_START = 3 * _BATTLE_LINES * CACHE_LINE  # the loop itself fetches the first three parts
_CENSUS_START = Battle.offset_of("terrain") + Terrain.offset_of("census")  # only features read it
_REST_LINES = (_CENSUS_START - _REST_START) // CACHE_LINE
_OBJECTIVES_START = Battle.offset_of("bases")
_OBJECTIVE_LINES = 1 + -(-(Battle.dtype.itemsize - _OBJECTIVES_START) // CACHE_LINE)
_HEAD_LINES = -(-Battle.offset_of("events") // CACHE_LINE)
_BOARD_LINES = Terrain.dtype["solid"].itemsize // (2 * CACHE_LINE)
_KINDS_LINES = 1 + Terrain.dtype["kinds"].itemsize // CACHE_LINE
_FEW_LINES, _MANY_LINES = 2, 9  # of observations: enough for one viewer, and for six


class Upcoming(NamedTuple):
    """The next battle, and where its observations will be written."""

    battle: Battle
    observations: NDArray[np.float32]


@inline
def fetch(upcoming: Upcoming, part: int) -> None:
    """Start fetching one of the PARTS."""
    prefetch(upcoming.battle, part * _BATTLE_LINES * CACHE_LINE, _BATTLE_LINES)
    start = part * (4 * upcoming.observations.size // PARTS)
    if len(upcoming.observations) > 1:
        prefetch(upcoming.observations, start, _MANY_LINES)
    else:
        prefetch(upcoming.observations, start, _FEW_LINES)


@inline
def fetch_rest(upcoming: Upcoming) -> None:
    """Start fetching what is otherwise fetched while features are written."""
    prefetch(upcoming.battle, _REST_START, _REST_LINES)


@inline
def fetch_objectives(upcoming: Upcoming) -> None:
    """Start fetching what only battles with bases need."""
    prefetch(upcoming.battle.sites, 0, 1)
    prefetch(upcoming.battle, _OBJECTIVES_START, _OBJECTIVE_LINES)


@inline
def battle_to_picture(battles: Records[Battle], chosen: NDArray[np.int64], position: int) -> Battle:
    """Return one of the chosen battles, and start fetching what a picture needs of the next."""
    later = battles[chosen[min(position + 1, len(chosen) - 1)]]
    prefetch(later, 0, _HEAD_LINES)
    prefetch(later.terrain.solid[1], 0, _BOARD_LINES)
    prefetch(later.terrain.kinds, 0, _KINDS_LINES)
    return battles[chosen[position]]


@inline
def send_to_memory(target: NDArray[np.float32], source: NDArray[np.float32]) -> None:
    """Copy a flat array without first reading `target`, as ordinary writes do."""
    head = -int(np.int64(target.ctypes.data)) % CACHE_LINE // 4
    lines, tail = divmod(len(target) - head, BLOCK)
    prefetch(target, 8 * len(target), 1)  # the line that the next two battles share
    for index in each(head):
        target[index] = source[index]
    for start in range(head, head + lines * BLOCK, BLOCK):
        store_past_cache(target, start, load(source, start, BLOCK))
    for index in each(tail):
        target[-1 - index] = source[-1 - index]
