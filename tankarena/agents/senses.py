"""What a bot can tell about the tanks and shells around it."""

from typing import Any

import numpy as np

from tankarena.jit import Mask, N, any_of, bits_of, inline, load, smallest, trailing_zeros, where
from tankarena.sim.constants import (
    DOWN,
    HIT_RANGE,
    HULL,
    LEFT,
    MAX_SHELLS,
    MAX_TANKS,
    MUZZLE,
    NOBODY,
    RIGHT,
    SHELL_PACE,
    TANK_PACE,
    UP,
)
from tankarena.sim.geometry import FAR, ahead_and_aside, within
from tankarena.sim.objectives import has_solid_base
from tankarena.sim.shells import can_harm, gap_to_hull
from tankarena.sim.state import Battle, Tank, Tanks, TankTable
from tankarena.sim.visibility import seems_to_lack_shells, sees_shell, sees_tank, visible_enemies

_ROWS = np.arange(MAX_SHELLS, dtype=np.int32)


@inline
def steps_to(tank: TankTable[N, Any], x: int, y: int) -> N:
    """Return the cells that a tank, or each, would drive to a place if nothing were in the way."""
    return abs(tank.x - x) + abs(tank.y - y)


@inline
def nearest_of(tanks: Tanks, among: Mask, x: int, y: int) -> int:
    """Return the seat of the living tank that is nearest to a place, of some that include one."""
    ranks = where(among & tanks.alive, steps_to(tanks, x, y) * MAX_TANKS + tanks.seat, FAR)
    return smallest(ranks) % MAX_TANKS


@inline
def easiest_target(battle: Battle, tank: Tank, present: int) -> int:
    """Return the seat of the visible enemy that is nearest and best lined up, or NOBODY.

    Nearness to a base that the tank must defend counts too. The `present` target seems half as far,
    or a detour toward one enemy could keep bringing another nearer.
    """
    tanks = battle.tanks
    dx, dy = abs(tanks.x - tank.x), abs(tanks.y - tank.y)
    effort = dx + dy + where(dx < dy, dx, dy) + 4 * (tanks.shield + tanks.spawn_shield)
    if has_solid_base(battle.terms, tank.team):
        effort += steps_to(tanks, battle.bases[tank.team].x, battle.bases[tank.team].y)
    effort = where(tanks.seat == present, effort >> 1, effort)
    after_own = tanks.seat - tank.seat & MAX_TANKS - 1  # breaks ties alike for every seat
    best = smallest(where(visible_enemies(tanks, tank), effort * MAX_TANKS + after_own, FAR))
    return where(best < FAR, best + tank.seat & MAX_TANKS - 1, NOBODY)


@inline
def is_near(battle: Battle, tank: Tank, seat: int, reach: int) -> bool:
    """Tell whether a seat's tank is within `reach` on both axes. NOBODY never is."""
    other = battle.tanks[max(seat, 0)]
    near: bool = within(other.x - tank.x, other.y - tank.y, reach)
    return near & (seat != NOBODY)


@inline
def shells_near(battle: Battle, tank: Tank, reach: int) -> bool:
    """Tell whether any hostile shell is within `reach` on both axes."""
    shells = battle.shells
    near = within(shells.x - MUZZLE - tank.x, shells.y - MUZZLE - tank.y, reach)
    return any_of(near & sees_shell(battle.terms, tank, shells) & can_harm(battle, shells, tank))


@inline
def incoming_shell(battle: Battle, tank: Tank, x: int, y: int, reaction: int) -> tuple[int, int]:
    """Return the row and gap of the first shell that would hit the tank at (x, y), or a FAR gap.

    Shells fired fewer than `reaction` ticks ago have not been noticed yet.
    """
    shells = battle.shells
    gap = gap_to_hull(shells.facing, x - shells.x, y - shells.y)
    noticed = sees_shell(battle.terms, tank, shells) & (shells.fired_at + reaction <= battle.tick)
    coming = noticed & can_harm(battle, shells, tank) & (gap <= shells.room)
    if not any_of(coming):
        return 0, FAR
    first = smallest(where(coming, gap, FAR) * MAX_SHELLS + load(_ROWS, 0, MAX_SHELLS))
    return first % MAX_SHELLS, first // MAX_SHELLS


@inline
def facing_toward(dx: int, dy: int, on_a_tie: int) -> int:
    """Return the facing that points most nearly along an offset."""
    horizontal = 2 * abs(dx) + (on_a_tie & 1) > 2 * abs(dy)
    return where(horizontal, where(dx > 0, RIGHT, LEFT), where(dy > 0, DOWN, UP))


@inline
def bearing(tank: Tank, x: int, y: int, on_a_tie: int) -> tuple[int, int, int]:
    """Return the facing toward a place, and how far ahead and to the right it then lies."""
    facing = facing_toward(x - tank.x, y - tank.y, on_a_tie)
    ahead, aside = ahead_and_aside(facing, x - tank.x, y - tank.y)
    return facing, ahead, aside


@inline
def ticks_unarmed(battle: Battle, tank: Tank, viewer: Tank) -> int:
    """Return the ticks until a tank can fire, as far as a viewer knows."""
    if not seems_to_lack_shells(battle, tank, viewer):
        return tank.reload
    shells = battle.shells
    room = smallest(where(shells.live & (shells.owner == tank.seat), shells.room, FAR))
    return max(tank.reload, room // SHELL_PACE + 1)


@inline
def tank_ahead(battle: Battle, tank: Tank) -> int:
    """Return the seat of a tank that it can see and that is in its way, or NOBODY."""
    tanks = battle.tanks
    ahead, aside = ahead_and_aside(tank.facing, tanks.x - tank.x, tanks.y - tank.y)
    in_the_way = (ahead >= HULL) & (ahead < HULL + 2 * TANK_PACE) & (abs(aside) < HULL)
    seats = bits_of(in_the_way & sees_tank(tank, tanks.seat))
    return trailing_zeros(seats) if seats else NOBODY


@inline
def teammate_in_line(battle: Battle, tank: Tank, facing: int, reach: int) -> bool:
    """Tell whether a teammate stands in the line of fire, less than `reach` ahead."""
    tanks = battle.tanks
    ahead, aside = ahead_and_aside(facing, tanks.x - tank.x, tanks.y - tank.y)
    in_line = (ahead > 0) & (ahead < reach) & (abs(aside) < HIT_RANGE)
    return any_of(in_line & tanks.alive & (tanks.team == tank.team))
