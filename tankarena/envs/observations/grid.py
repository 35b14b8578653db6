"""The "grid" observation: a plane of zeros and ones for each channel."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tankarena.envs.observations.scene import (
    FULL,
    NO_FACING,
    THINGS,
    TRAITS,
    Mark,
    Scene,
    read_gauges,
    set_scene,
)
from tankarena.envs.observations.viewers import Viewers
from tankarena.envs.observations.window import STRIP, Window, kinds_in, strip_from
from tankarena.envs.traffic import battle_to_picture
from tankarena.jit import (
    each,
    entry_point,
    flat,
    inline,
    kernel,
    local,
    members,
    store_bytes,
    typed,
)
from tankarena.maps.terrain import KINDS
from tankarena.sim.constants import FACINGS
from tankarena.sim.state import Battle, Terrain

CHANNELS = (*KINDS[1:], *THINGS, *(f"facing_{way}" for way in FACINGS), *TRAITS, "gauges")
_THINGS, _FACINGS, _TRAITS = (CHANNELS.index(c) for c in (THINGS[0], "facing_up", TRAITS[0]))

Planes = NDArray[np.uint8]  # [channel, y, x]


@entry_point
def write_grids(
    chosen: NDArray[np.int64], viewers: NDArray[Any], battles: NDArray[Any], out: NDArray[np.uint8]
) -> None:
    """Write what the viewers see in the chosen battles."""
    who, scene = typed(viewers, Viewers)[0], local(Scene)
    for position, index in enumerate(chosen):
        battle = battle_to_picture(typed(battles, Battle), chosen, position)
        for place in each(who.count):
            viewer, planes = battle.tanks[who.seats[place]], out[index, place]
            set_scene(scene, who, battle, viewer)
            _clear(flat(planes))
            _draw_terrain(flat(planes), scene.window, battle.terrain)
            for nth in each(scene.count):
                _draw_mark(planes, scene.marks[nth])
            _draw_gauges(planes[-1], read_gauges(battle, viewer))


@inline
def _clear(tiles: NDArray[np.uint8]) -> None:
    for index in range(len(tiles)):
        tiles[index] = 0


@inline
def _draw_terrain(tiles: NDArray[np.uint8], window: Window, terrain: Terrain) -> None:
    size = window.size
    for start in range(0, size, STRIP):
        strip = strip_from(window, start)
        for row in range(size):
            kinds, tile = kinds_in(strip, window, terrain, row), row * size + strip.column
            for channel in range(_THINGS):
                store_bytes(tiles, channel * size * size + tile, kinds == channel + 1, 1)


@inline
def _draw_mark(planes: Planes, mark: Mark) -> None:
    channels = 1 << _THINGS + mark.thing | mark.traits << _TRAITS
    if mark.facing != NO_FACING:
        channels |= 1 << _FACINGS + mark.facing
    for channel in members(channels):
        _fill(planes[channel], mark.left, mark.top, mark.side, mark.side)


@inline
def _draw_gauges(plane: NDArray[np.uint8], gauges: tuple[int, ...]) -> None:
    """Draw each as a bar from the left, in a band of its own."""
    size, height = len(plane), len(plane) // len(gauges)
    for band, value in enumerate(gauges):
        _fill(plane, 0, band * height, (value * size + FULL - 1) // FULL, height)


@kernel
def _fill(plane: NDArray[np.uint8], left: int, top: int, width: int, height: int) -> None:
    for y in range(max(top, 0), min(top + height, len(plane))):
        for x in range(max(left, 0), min(left + width, len(plane))):
            plane[y, x] = 1
