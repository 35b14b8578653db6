"""Where and when tanks enter the field."""

import math

import numpy as np
from numpy.typing import NDArray

from tankarena.jit import Mask, any_of, inline, kernel, members, smallest, where
from tankarena.maps.terrain import FIELD
from tankarena.sim.constants import (
    ARCADE,
    BLUE,
    DOWN,
    HULL,
    LAST_SPOT,
    LEFT,
    RIGHT,
    SAFE_SPAWN_RANGE,
    TARGET_SPACING,
    TARGETS,
    UP,
)
from tankarena.sim.equipment import CLASS_NUMBERS, equip
from tankarena.sim.geometry import FAR, squared_distance, within
from tankarena.sim.rng import below
from tankarena.sim.state import Arena, Battle, Tank

_NO_POINT = -1
_MIDDLE = LAST_SPOT // 2
_SAFE = math.ceil(SAFE_SPAWN_RANGE**2)  # a squared distance


@kernel
def deal_starting_points(battle: Battle, arena: Arena) -> None:
    """Put each tank on a random spawn point, or each target on a post. Any left over wait."""
    tanks = battle.tanks
    for index in members(tanks.lives > 0):
        tank = tanks[index]
        if battle.terms.objective == TARGETS and tank.team == BLUE:
            posts = arena.posts[: arena.post_count]
            point = _draw_point(battle, posts, tanks.alive, TARGET_SPACING**2)
        else:
            point = _draw_spawn(battle, tank, 0)
        if point != _NO_POINT:
            _enter(battle, tank, point)


@inline
def respawn_tanks(battle: Battle) -> None:
    """Bring back the tanks whose wait is over."""
    tanks = battle.tanks
    due = ~tanks.alive & (tanks.lives > 0) & (tanks.respawn == 0)
    if any_of(due):
        _respawn(battle, due)


@kernel
def _respawn(battle: Battle, due: Mask) -> None:
    tanks = battle.tanks
    points = tanks.seat * 0 + _NO_POINT
    for index in members(due):
        points = where(tanks.seat == index, _draw_spawn(battle, tanks[index], _SAFE), points)
    for index in members(points != _NO_POINT):
        if any_of((points == points[index]) & (tanks.seat != index)):
            # Equal waits would have both draw the one safe point again, without end.
            tanks[index].respawn = 1 + below(battle.rng, 2)
        else:
            _enter(battle, tanks[index], points[index])


@inline
def _draw_spawn(battle: Battle, tank: Tank, far_enough: int) -> int:
    tanks, sites = battle.tanks, battle.sites
    first, end = 0, sites.spawn_count
    if not battle.terms.free_for_all:
        first, end = (sites.red_spawn_count, end) if tank.team else (0, sites.red_spawn_count)
    enemies = tanks.alive & (tanks.team != tank.team)
    return _draw_point(battle, sites.spawns[first:end], enemies, far_enough)


@kernel
def _draw_point(battle: Battle, points: NDArray[np.uint8], shunned: Mask, far_enough: int) -> int:
    """Draw among the free points that are `far_enough` from some tanks, or else the farthest.

    The distance is squared, and the point comes back as y * FIELD + x.
    """
    tanks = battle.tanks
    chosen, best, ties = _NO_POINT, 0, 0
    for index in range(len(points)):
        x, y = int(points[index, 0]), int(points[index, 1])
        dx, dy = tanks.x - x, tanks.y - y
        if any_of(tanks.alive & within(dx, dy, HULL)):
            continue
        safety = min(far_enough, smallest(where(shunned, squared_distance(dx, dy), FAR)))
        if safety > best:
            best, ties = safety, 0
        if safety == best:
            ties += 1
            if below(battle.rng, ties) == 0:
                chosen = y * FIELD + x
    return chosen


@kernel
def _enter(battle: Battle, tank: Tank, point: int) -> None:
    if battle.terms.objective == ARCADE and tank.team == BLUE:
        equip(tank, CLASS_NUMBERS[battle.wave.classes[battle.wave.entered]])
        battle.wave.entered += 1
    tank.y, tank.x = divmod(point, FIELD)
    if tank.y != _MIDDLE:
        tank.facing = DOWN if tank.y < _MIDDLE else UP
    elif tank.x != _MIDDLE:
        tank.facing = RIGHT if tank.x < _MIDDLE else LEFT
    else:
        tank.facing = below(battle.rng, 4)
    tank.alive, tank.armor = True, tank.full_armor
    tank.spawn_shield = battle.terms.spawn_shield
