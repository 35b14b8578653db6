"""Where and when tanks enter the field."""

import math

import numpy as np

from tankarena.jit import inline, kernel, scratch
from tankarena.maps.terrain import FIELD
from tankarena.sim.constants import DOWN, HULL, LEFT, MAX_TANKS, RIGHT, SAFE_SPAWN_RANGE, UP
from tankarena.sim.geometry import squared_distance, within
from tankarena.sim.rng import below
from tankarena.sim.state import Battle, Tank
from tankarena.sim.terrain import footing

_NO_POINT = -1
_MIDDLE = (FIELD - HULL) // 2
_SAFE = math.ceil(SAFE_SPAWN_RANGE**2)  # a squared distance


@kernel
def deal_starting_points(battle: Battle) -> None:
    """Put each tank on one of its spawn points, at random."""
    for index in range(battle.terms.tank_count):
        tank = battle.tanks[index]
        _enter(battle, tank, _draw_point(battle, tank, 0))


@inline
def respawn_tanks(battle: Battle) -> None:
    """Bring back the tanks whose wait is over."""
    due = 0
    for index in range(battle.terms.tank_count):
        tank = battle.tanks[index]
        due |= ((not tank.alive) & (tank.respawn_at <= battle.tick)) << index
    if due:
        _respawn(battle, due)


@kernel
def _respawn(battle: Battle, due: int) -> None:
    count = battle.terms.tank_count
    points = scratch(MAX_TANKS, np.int64)
    for i in range(count):
        points[i] = _draw_point(battle, battle.tanks[i], _SAFE) if due >> i & 1 else _NO_POINT
    for i in range(count):
        if points[i] == _NO_POINT:
            continue
        contested = False
        for j in range(count):
            contested |= j != i and points[j] == points[i]
        if contested:
            # Equal waits would have both draw the one safe point again, without end.
            battle.tanks[i].respawn_at = battle.tick + 1 + below(battle.rng, 2)
        else:
            _enter(battle, battle.tanks[i], points[i])


@kernel
def _draw_point(battle: Battle, tank: Tank, far_enough: int) -> int:
    """Draw among the free points that are `far_enough` from enemies, or else the farthest."""
    sites = battle.sites
    first, end = 0, sites.spawn_count
    if not battle.terms.free_for_all:
        first, end = (sites.red_spawn_count, end) if tank.team else (0, sites.red_spawn_count)
    chosen, best, ties = _NO_POINT, 0, 0
    for point in range(first, end):
        x, y = int(sites.spawns[point, 0]), int(sites.spawns[point, 1])
        safety = far_enough
        for index in range(battle.terms.tank_count):
            other = battle.tanks[index]
            if other.alive and within(other.x - x, other.y - y, HULL):
                safety = -1
            elif other.alive and other.team != tank.team:
                safety = min(safety, squared_distance(other.x - x, other.y - y))
        if safety > best:
            best, ties = safety, 0
        if safety == best:
            ties += 1
            if below(battle.rng, ties) == 0:
                chosen = point
    return chosen


@kernel
def _enter(battle: Battle, tank: Tank, point: int) -> None:
    tank.x = tank.from_x = battle.sites.spawns[point, 0]
    tank.y = tank.from_y = battle.sites.spawns[point, 1]
    if tank.y != _MIDDLE:
        tank.facing = DOWN if tank.y < _MIDDLE else UP
    elif tank.x != _MIDDLE:
        tank.facing = RIGHT if tank.x < _MIDDLE else LEFT
    else:
        tank.facing = below(battle.rng, 4)
    tank.alive = True
    tank.armor = tank.build.armor
    tank.footing = footing(battle.terrain, tank.x, tank.y)
    tank.spawn_shield_until = battle.tick + battle.terms.spawn_shield
