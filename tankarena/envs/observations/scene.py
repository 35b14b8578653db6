"""What a viewer's picture shows besides terrain: the things that it sees, and its gauges."""

from typing import Annotated

import numpy as np

from tankarena.envs.observations.fill import leads
from tankarena.envs.observations.layout import full_lead
from tankarena.envs.observations.viewers import Viewers
from tankarena.envs.observations.window import Window, open_window, tiles_of
from tankarena.jit import Record, Records, each, inline, kernel, members, where
from tankarena.maps.schema import MAX_FLAGS
from tankarena.sim.bonuses import CLASS_COUNT
from tankarena.sim.constants import (
    ACTIVATED,
    BONUS,
    BONUS_KINDS,
    HULL,
    MAX_SHELLS,
    MAX_TANKS,
    NO_BONUS,
    SHELL,
)
from tankarena.sim.damage import shield_of
from tankarena.sim.geometry import opposite
from tankarena.sim.shells import can_harm
from tankarena.sim.state import Battle, Tank
from tankarena.sim.visibility import seems_loaded, sees_shell

THINGS = (
    "self", "ally", "enemy", "friendly_shell", "hostile_shell", "own_base", "enemy_base", "flag",
    *(f"bonus_{kind}" for kind in BONUS_KINDS[1:]),
)  # fmt: skip
SELF, ALLY, ENEMY, FRIENDLY_SHELL, HOSTILE_SHELL, OWN_BASE, ENEMY_BASE, FLAG = range(8)
TRAITS = ("loaded", "shielded", "frail")
LOADED, SHIELDED, FRAIL = range(len(TRAITS))
NO_FACING = -1
FULL = 256  # a gauge, or a thing's health

_FLAG_INSET = HULL // 4  # so that its carrier shows around it
# By kind of bonus: the activated ones fill the gauge in even steps.
_HELD_GAUGE = np.zeros(len(BONUS_KINDS), np.int64)
_HELD_GAUGE[list(ACTIVATED)] = FULL * np.arange(1, len(ACTIVATED) + 1) // len(ACTIVATED)


class Mark(Record):
    """A thing in a picture. Its square, in tiles, may lie partly or wholly outside."""

    thing: int
    left: int
    top: int
    side: int
    facing: int  # as the viewer sees it
    health: int
    traits: int  # a bit for each


class Scene(Record):
    """A window, and the marks in it from the lowest to the topmost."""

    window: Window
    count: int
    marks: Annotated[Records[Mark], 2 + CLASS_COUNT + MAX_TANKS + MAX_FLAGS + MAX_SHELLS]


@kernel
def set_scene(scene: Scene, viewers: Viewers, battle: Battle, viewer: Tank) -> None:
    """Settle all that a viewer can see."""
    open_window(scene.window, viewers, viewer, battle.terrain)
    scene.count = 0
    for team in each(battle.terms.base_count):
        base, thing = battle.bases[team], where(team == viewer.team, OWN_BASE, ENEMY_BASE)
        mark = _add(scene, thing, base.x, base.y, HULL)
        if battle.terms.base_armor:
            _show_armor(mark, base.armor, battle.terms.base_armor, viewer)
    for bonus_class in each(CLASS_COUNT):
        bonus = battle.bonuses[bonus_class]
        if bonus.kind != NO_BONUS:
            _add(scene, FLAG + bonus.kind, bonus.x, bonus.y, BONUS)
    for seat in members(viewer.sees):
        _add_tank(scene, battle, battle.tanks[seat], viewer)
    for row in each(battle.sites.flag_count):
        x, y = battle.flags[row].x + _FLAG_INSET, battle.flags[row].y + _FLAG_INSET
        _add(scene, FLAG, x, y, HULL - 2 * _FLAG_INSET)
    in_sight = sees_shell(battle.terms, viewer, battle.shells)
    hostile = can_harm(battle, battle.shells, viewer)
    for thing, shells in ((FRIENDLY_SHELL, ~hostile), (HOSTILE_SHELL, hostile)):
        for row in members(in_sight & shells):
            shell = battle.shells[row]
            mark = _add(scene, thing, shell.x, shell.y, SHELL)
            mark.facing = where(scene.window.turned, opposite(shell.facing), shell.facing)


@inline
def _add_tank(scene: Scene, battle: Battle, tank: Tank, viewer: Tank) -> None:
    thing = where(tank.seat == viewer.seat, SELF, where(tank.team == viewer.team, ALLY, ENEMY))
    mark = _add(scene, thing, tank.x, tank.y, HULL)
    mark.facing = where(scene.window.turned, opposite(tank.facing), tank.facing)
    mark.traits = seems_loaded(battle, tank, viewer) << LOADED | (shield_of(tank) > 0) << SHIELDED
    _show_armor(mark, tank.armor, tank.full_armor, viewer)


@inline
def _show_armor(mark: Mark, armor: int, full_armor: int, viewer: Tank) -> None:
    mark.health = FULL * armor // full_armor
    mark.traits |= (armor <= viewer.damage) << FRAIL


@kernel
def _add(scene: Scene, thing: int, x: int, y: int, side: int) -> Mark:
    mark = scene.marks[scene.count]
    scene.count += 1
    mark.left, mark.top, mark.side = tiles_of(scene.window, x, y, side)
    mark.thing, mark.facing, mark.health, mark.traits = thing, NO_FACING, FULL, 0
    return mark


@inline
def read_gauges(battle: Battle, viewer: Tank) -> tuple[int, int, int, int]:
    """Return the time left, the lead (a tie is half), the armor and the held bonus, out of FULL."""
    terms = battle.terms
    return (
        FULL * (terms.duration - battle.tick) // terms.duration,
        FULL // 2 * (leads(battle)[viewer.seat] + full_lead(terms)) // full_lead(terms),
        FULL * viewer.armor // viewer.full_armor,
        int(_HELD_GAUGE[viewer.held]),
    )
