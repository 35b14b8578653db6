"""Where and when tanks enter the field."""

import math

from tankarena.jit import Mask, any_of, each, inline, kernel, members, where
from tankarena.sim.constants import DOWN, HULL, LAST_SPOT, LEFT, RIGHT, SAFE_SPAWN_RANGE, UP
from tankarena.sim.geometry import squared_distance, within
from tankarena.sim.rng import below
from tankarena.sim.state import Battle, Tank

_NO_POINT = -1
_MIDDLE = LAST_SPOT // 2
_SAFE = math.ceil(SAFE_SPAWN_RANGE**2)  # a squared distance


@kernel
def deal_starting_points(battle: Battle) -> None:
    """Put each tank on one of its spawn points, at random."""
    for index in each(battle.terms.tank_count):
        tank = battle.tanks[index]
        _enter(battle, tank, _draw_point(battle, tank, 0))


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
        points = where(tanks.seat == index, _draw_point(battle, tanks[index], _SAFE), points)
    for index in members(points != _NO_POINT):
        if any_of((points == points[index]) & (tanks.seat != index)):
            # Equal waits would have both draw the one safe point again, without end.
            tanks[index].respawn = 1 + below(battle.rng, 2)
        else:
            _enter(battle, tanks[index], points[index])


@kernel
def _draw_point(battle: Battle, tank: Tank, far_enough: int) -> int:
    """Draw among the free points that are `far_enough` from enemies, or else the farthest."""
    tanks, sites = battle.tanks, battle.sites
    first, end = 0, sites.spawn_count
    if not battle.terms.free_for_all:
        first, end = (sites.red_spawn_count, end) if tank.team else (0, sites.red_spawn_count)
    chosen, best, ties = _NO_POINT, 0, 0
    for point in range(first, end):
        dx, dy = tanks.x - sites.spawns[point, 0], tanks.y - sites.spawns[point, 1]
        if any_of(tanks.alive & within(dx, dy, HULL)):
            continue
        safety = far_enough
        for enemy in members(tanks.alive & (tanks.team != tank.team)):
            safety = min(safety, squared_distance(dx, dy)[enemy])
        if safety > best:
            best, ties = safety, 0
        if safety == best:
            ties += 1
            if below(battle.rng, ties) == 0:
                chosen = point
    return chosen


@kernel
def _enter(battle: Battle, tank: Tank, point: int) -> None:
    tank.x = battle.sites.spawns[point, 0]
    tank.y = battle.sites.spawns[point, 1]
    if tank.y != _MIDDLE:
        tank.facing = DOWN if tank.y < _MIDDLE else UP
    elif tank.x != _MIDDLE:
        tank.facing = RIGHT if tank.x < _MIDDLE else LEFT
    else:
        tank.facing = below(battle.rng, 4)
    tank.alive, tank.armor = True, tank.full_armor
    tank.spawn_shield = battle.terms.spawn_shield
