"""Fetches a later battle's memory while the present one is worked on.

A large batch does not fit in cache, and a CPU drops prefetch hints that come all at once. So the
memory is fetched in PARTS parts, from places spread evenly over a step.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tankarena.jit import CACHE_LINE, inline, prefetch
from tankarena.sim.state import Battle, Terrain

DISTANCE = 2  # battles
PARTS = 10
_BATTLE_LINES = (Battle.offset_of("terrain") + Terrain.offset_of("kinds")) // CACHE_LINE // PARTS + 1
_OUTPUT_LINES = 9  # enough for six viewers


class Upcoming(NamedTuple):
    """A battle that is soon to be stepped, and where its observations will go."""

    battle: Battle
    observations: NDArray[np.float32]


@inline
def fetch(upcoming: Upcoming, part: int) -> None:
    """Start fetching one part."""
    prefetch(upcoming.battle, part * _BATTLE_LINES * CACHE_LINE, _BATTLE_LINES)
    prefetch(upcoming.observations, part * (4 * upcoming.observations.size // PARTS), _OUTPUT_LINES)
