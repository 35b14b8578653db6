"""The "pixels" observation: an RGB picture in flat colours, which stay distinct at 64×64."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tankarena.envs.observations.scene import (
    ENEMY,
    FULL,
    LOADED,
    SHIELDED,
    THINGS,
    Mark,
    Scene,
    read_gauges,
    set_scene,
)
from tankarena.envs.observations.viewers import Viewers
from tankarena.envs.observations.window import STRIP, Window, kinds_in, strip_from
from tankarena.envs.traffic import battle_to_picture
from tankarena.jit import (
    Ints,
    each,
    entry_point,
    flat,
    inline,
    kernel,
    load,
    local,
    prefetch,
    store_bytes,
    typed,
    where,
)
from tankarena.maps.terrain import GROUND, KINDS
from tankarena.sim.geometry import unit
from tankarena.sim.state import Battle, Terrain

CHANNELS = ("red", "green", "blue")
COLOURS = {
    "sand": "#8c7848", "ice": "#789cac", "bush": "#1c6c28", "water": "#1c4c94",
    "brick": "#9c4c2c", "steel": "#a8a8b0", "wall": "#585860",
    "self": "#00ff00", "ally": "#00a0ff", "enemy": "#ff0000",
    "friendly_shell": "#ffffff", "hostile_shell": "#ff00ff",
    "own_base": "#00ffb0", "enemy_base": "#ff6000", "flag": "#ffd8a0",
    "bonus_repair": "#ffa0a0", "bonus_star": "#e0c000", "bonus_rebirth": "#ff60b0",
    "bonus_shield": "#a0ffe0", "bonus_flight": "#a080ff", "bonus_haste": "#b0ff60",
    "bonus_freeze": "#c0d0ff", "bonus_experience": "#a000e0",
    "loaded": "#ffff00", "unloaded": "#000000", "shielded": "#00ffff",
}  # fmt: skip

Picture = NDArray[np.uint8]  # [y, x, channel]


def _packed(*names: str) -> NDArray[np.int32]:
    """Return colours as numbers, with red in the lowest byte."""
    return np.frombuffer(bytes.fromhex("".join(f"{COLOURS[n][1:]}00" for n in names)), "<i4")


_TERRAIN = np.resize(_packed("unloaded", *KINDS[1:]), STRIP)  # the gauges colour the ground
_THINGS = _packed(*THINGS)
_LOADED, _UNLOADED, _SHIELDED = _packed("loaded", "unloaded", "shielded").tolist()
_KINDS = np.arange(STRIP, dtype=np.int32)


@entry_point
def write_pixels(
    chosen: NDArray[np.int64], viewers: NDArray[Any], battles: NDArray[Any], out: NDArray[np.uint8]
) -> None:
    """Write what the viewers see in the chosen battles."""
    who, scene = typed(viewers, Viewers)[0], local(Scene)
    for position, index in enumerate(chosen):
        battle = battle_to_picture(typed(battles, Battle), chosen, position)
        for place in each(who.count):
            viewer, picture = battle.tanks[who.seats[place]], out[index, place]
            set_scene(scene, who, battle, viewer)
            palette = _terrain_colours(read_gauges(battle, viewer))
            _draw_terrain(flat(picture), scene.window, battle.terrain, palette)
            for nth in each(scene.count):
                _draw_mark(picture, scene.marks[nth])


@inline
def _terrain_colours(gauges: tuple[int, int, int, int]) -> Ints:
    """Let the ground's dark colour show what has no place on the field, so nothing is covered."""
    time_left, lead, _, held = gauges
    ground = time_left // 4 | held // 4 << 8 | lead // 4 << 16
    return where(load(_KINDS, 0, STRIP) == GROUND, ground, load(_TERRAIN, 0, STRIP))


@inline
def _draw_terrain(pixels: Picture, window: Window, terrain: Terrain, palette: Ints) -> None:
    size = window.size
    for start in range(0, size, STRIP):
        strip, colours = strip_from(window, start), palette
        for row in range(size):
            if window.is_new[row]:
                colours = palette[kinds_in(strip, window, terrain, row)]
            store_bytes(pixels, 3 * (row * size + strip.column), colours, 3)
            prefetch(pixels, len(pixels) + 3 * (start * size + row * STRIP), 1)  # the next picture


@inline
def _draw_mark(picture: Picture, mark: Mark) -> None:
    """Damage darkens a thing, by up to half. A tank has a gun, and a core while it is shielded."""
    left, top, side = mark.left, mark.top, mark.side
    _fill(picture, left, top, side, side, _THINGS[mark.thing], (FULL + mark.health) // 2)
    if mark.thing > ENEMY:
        return
    rim = max(side // 4, 1)
    core = max(side - 2 * rim, 1)
    if mark.traits >> SHIELDED & 1:
        _fill(picture, left + rim, top + rim, core, core, _SHIELDED, FULL)
    dx, dy = unit(mark.facing)
    x, y = where(dx > 0, side - rim, rim * (dx == 0)), where(dy > 0, side - rim, rim * (dy == 0))
    width, height = where(dx == 0, core, rim), where(dy == 0, core, rim)
    gun = where(mark.traits >> LOADED & 1 == 1, _LOADED, _UNLOADED)
    _fill(picture, left + x, top + y, width, height, gun, FULL)


@kernel
def _fill(
    picture: Picture, left: int, top: int, width: int, height: int, colour: int, brightness: int
) -> None:
    for y in range(max(top, 0), min(top + height, len(picture))):
        for x in range(max(left, 0), min(left + width, len(picture))):
            for channel in range(len(CHANNELS)):
                picture[y, x, channel] = (colour >> 8 * channel & 255) * brightness // FULL
