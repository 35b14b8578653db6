"""How shells are fired, fly and strike."""

from typing import Any

import numpy as np

from tankarena.jit import (
    B,
    N,
    any_of,
    bits_of,
    each,
    inline,
    kernel,
    maximum,
    members,
    minimum,
    scratch,
    where,
)
from tankarena.sim.constants import (
    EXPOSED_AFTER_SHOT,
    FAST_SHELL_STARS,
    FIRE,
    HIT_RANGE,
    MAX_SHELLS,
    MAX_TANKS,
    MUZZLE,
    SHELL_PACE,
    STAR_SHELL_PERCENT,
    STEEL_STARS,
    TWO_SHELL_STARS,
)
from tankarena.sim.damage import hit_base, take_hit
from tankarena.sim.geometry import FAR, ahead_and_aside, unit
from tankarena.sim.interception import intercepted_shells
from tankarena.sim.rng import chance
from tankarena.sim.state import Battle, Shell, ShellTable, TankTable
from tankarena.sim.terrain import LARGEST_BLAST, list_blast, remove_piece, shell_room

_MOST_PIECES = MAX_SHELLS * LARGEST_BLAST


@inline
def can_fire(tank: TankTable[N, B]) -> Any:
    """Tell whether pulling the trigger would fire a shell: for one tank, or for all."""
    return tank.alive & (tank.reload == 0) & (tank.shells < shells_allowed(tank))


@inline
def shells_allowed(tank: TankTable[N, B]) -> Any:
    """Return how many a tank, or each, may have in flight."""
    return where(tank.stars >= TWO_SHELL_STARS, 2, 1)


@inline
def fire_guns(battle: Battle) -> None:
    """Launch a shell from every tank that may fire and wants to."""
    tanks = battle.tanks
    firing = (tanks.trigger == FIRE) & can_fire(tanks)
    for index in members(firing):
        _launch(battle, index)
    tanks.shells += firing
    tanks.reload = where(firing, battle.terms.reload, tanks.reload)
    tanks.exposed = where(firing, 1 + EXPOSED_AFTER_SHOT, tanks.exposed)
    tanks.spawn_shield = where(firing, 0, tanks.spawn_shield)
    battle.events.shots += firing


@inline
def _launch(battle: Battle, owner: int) -> None:
    tank = battle.tanks[owner]
    shell = battle.shells[owner + MAX_TANKS * battle.shells[owner].live]
    unit_x, unit_y = unit(tank.facing)
    shell.x = tank.x + MUZZLE + MUZZLE * unit_x
    shell.y = tank.y + MUZZLE + MUZZLE * unit_y
    shell.live, shell.facing, shell.owner, shell.team = True, tank.facing, owner, tank.team
    shell.damage = tank.damage * (2 if chance(battle.rng, tank.luck) else 1)
    boost = where(tank.stars >= FAST_SHELL_STARS, STAR_SHELL_PERCENT, 100)
    shell.speed, shell.carry = tank.shell_speed * SHELL_PACE * boost // 100, 0
    shell.breaks_steel = tank.stars >= STEEL_STARS
    shell.fired_at = battle.tick
    shell.room = shell_room(battle.terrain, shell)


@inline
def fly_shells(battle: Battle) -> None:
    """Move every shell at once, and let each strike what is nearest in its path."""
    shells = battle.shells
    if not any_of(shells.live):
        return
    travel = shells.carry + where(shells.live, shells.speed, 0)
    stride = travel // 100
    shells.carry = travel - 100 * stride
    gap = shells.room
    for index in members(battle.tanks.alive):
        tank = battle.tanks[index]
        to_tank = gap_to_hull(shells.facing, tank.x - shells.x, tank.y - shells.y)
        gap = where(shells.owner != index, minimum(gap, to_tank), gap)
    intercepted = intercepted_shells(shells, stride, gap)
    unit_x, unit_y = unit(shells.facing)
    flown = minimum(stride, gap)
    shells.x += unit_x * flown
    shells.y += unit_y * flown
    shells.room -= flown
    striking = bits_of(gap < stride) & ~intercepted
    if striking | intercepted:
        _burst(battle, striking | intercepted)
        _strike(battle, striking)


@inline
def gap_to_hull(facing: Any, dx: N, dy: N) -> N:
    """Return the cells a shell must fly to touch a hull at this offset from it, or FAR."""
    ahead, aside = ahead_and_aside(facing, dx + MUZZLE, dy + MUZZLE)
    in_path = (abs(aside) < HIT_RANGE) & (ahead > -HIT_RANGE)
    return where(in_path, maximum(ahead - HIT_RANGE, 0), FAR)


@inline
def can_harm(battle: Battle, shell: ShellTable[Any, Any], tank: TankTable[Any, Any]) -> Any:
    """Tell whether a shell is dangerous to a tank, shields aside. Either may be a whole table."""
    return (shell.team != tank.team) | battle.terms.friendly_fire & (shell.owner != tank.seat)


@inline
def _burst(battle: Battle, spent: int) -> None:
    for index in members(spent):
        shell = battle.shells[index]
        owner = battle.tanks[shell.owner]
        shell.live = False
        owner.shells -= 1
        owner.burst_x, owner.burst_y, owner.burst_at = shell.x, shell.y, battle.tick + 1


@kernel
def _strike(battle: Battle, striking: int) -> None:
    """Let each of these shells hit all that it touches. Pieces fall only after the last."""
    tanks = battle.tanks
    pieces, count = scratch(_MOST_PIECES, np.int16), 0
    for index in members(striking):
        shell = battle.shells[index]
        touched = gap_to_hull(shell.facing, tanks.x - shell.x, tanks.y - shell.y) == 0
        for target in members(touched & tanks.alive & (tanks.seat != shell.owner)):
            take_hit(battle, target, index)
        if shell.room == 0:
            if battle.terms.base_armor:
                _strike_bases(battle, shell)
            before, count = count, list_blast(battle.terrain, shell, pieces, count)
            battle.events[shell.owner].pieces_destroyed += count - before
    if count:
        for index in range(count):
            remove_piece(battle.terrain, pieces[index])
        for index in members(battle.shells.live):
            battle.shells[index].room = shell_room(battle.terrain, battle.shells[index])


@kernel
def _strike_bases(battle: Battle, shell: Shell) -> None:
    """A base stops shells as the wall that is laid under it. See whether this one touched one."""
    for team in each(battle.terms.base_count):
        base = battle.bases[team]
        if gap_to_hull(shell.facing, base.x - shell.x, base.y - shell.y) == 0:
            hit_base(battle, team, shell)
