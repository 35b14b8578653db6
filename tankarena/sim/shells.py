"""How shells are fired, fly and strike."""

import numpy as np

from tankarena.jit import copy_record, inline, kernel, scratch
from tankarena.sim.constants import (
    FAST_SHELL_STARS,
    EXPOSED_AFTER_SHOT,
    FIRE,
    HULL,
    MAX_SHELLS,
    MUZZLE,
    PIECES_DESTROYED,
    SHELL,
    SHELL_PACE,
    SHOTS,
    STAR_SHELL_PERCENT,
    STEEL_STARS,
    TWO_SHELL_STARS,
)
from tankarena.sim.damage import take_hit
from tankarena.sim.geometry import FAR, ahead_and_aside, unit
from tankarena.sim.interception import intercepted_shells
from tankarena.sim.rng import chance
from tankarena.sim.state import Battle, Shell, Tank
from tankarena.sim.terrain import LARGEST_BLAST, list_blast, remove_piece, shell_room

HIT_RANGE = (HULL + SHELL) // 2  # a shell and a hull overlap when their centres are nearer
_MOST_PIECES = MAX_SHELLS * LARGEST_BLAST


@inline
def can_fire(battle: Battle, tank: Tank) -> bool:
    """Tell whether pulling the trigger would fire a shell."""
    allowed = 1 + (tank.stars >= TWO_SHELL_STARS)
    return tank.alive & (tank.reload_until <= battle.tick) & (tank.shells < allowed)


@inline
def fire_guns(battle: Battle) -> None:
    """Launch a shell from every tank that may fire and wants to."""
    for index in range(battle.terms.tank_count):
        tank = battle.tanks[index]
        if (tank.trigger == FIRE) & can_fire(battle, tank):
            _launch(battle, index)


@inline
def _launch(battle: Battle, owner: int) -> None:
    tank, shell = battle.tanks[owner], battle.shells[battle.shell_count]
    battle.shell_count += 1
    unit_x, unit_y = unit(tank.facing)
    shell.x = tank.x + MUZZLE + MUZZLE * unit_x
    shell.y = tank.y + MUZZLE + MUZZLE * unit_y
    shell.facing, shell.owner, shell.team = tank.facing, owner, tank.team
    shell.damage = tank.build.damage * (2 if chance(battle.rng, tank.build.luck) else 1)
    boost = STAR_SHELL_PERCENT if tank.stars >= FAST_SHELL_STARS else 100
    shell.speed, shell.carry = tank.build.shell_speed * SHELL_PACE * boost // 100, 0
    shell.breaks_steel = tank.stars >= STEEL_STARS
    shell.fired_at = battle.tick

    tank.shells += 1
    tank.reload_until = battle.tick + battle.terms.reload
    tank.exposed_until = battle.tick + 1 + EXPOSED_AFTER_SHOT
    tank.spawn_shield_until = 0
    tank.events[SHOTS] += 1


@inline
def fly_shells(battle: Battle) -> None:
    """Move every shell at once, and let each strike what is nearest in its path."""
    striking = 0
    for index in range(battle.shell_count):
        shell = battle.shells[index]
        shell.stride, shell.carry = divmod(shell.carry + shell.speed, 100)
        gap = shell_room(battle.terrain, shell)
        for target in range(battle.terms.tank_count):
            gap = min(gap, _gap_to_tank(battle, shell, target))
        shell.gap = gap
        striking |= (gap < shell.stride) << index
    intercepted = intercepted_shells(battle)
    for index in range(battle.shell_count):
        shell = battle.shells[index]
        unit_x, unit_y = unit(shell.facing)
        shell.x += unit_x * min(shell.stride, shell.gap)
        shell.y += unit_y * min(shell.stride, shell.gap)
    if striking | intercepted:
        _strike(battle, striking & ~intercepted)
        _burst(battle, striking | intercepted)


@inline
def offset_to_tank(shell: Shell, tank: Tank) -> tuple[int, int]:
    """Return how far a tank's centre lies ahead of a shell's, and how far to its right."""
    return ahead_and_aside(shell.facing, tank.x + MUZZLE - shell.x, tank.y + MUZZLE - shell.y)


@inline
def _gap_to_tank(battle: Battle, shell: Shell, target: int) -> int:
    """Return the cells a shell must fly to touch a tank, or FAR if it never will."""
    tank = battle.tanks[target]
    ahead, aside = offset_to_tank(shell, tank)
    in_path = (abs(aside) < HIT_RANGE) & (ahead > -HIT_RANGE)
    return max(ahead - HIT_RANGE, 0) if in_path & tank.alive & (target != shell.owner) else FAR


@kernel
def _strike(battle: Battle, striking: int) -> None:
    """Let each of these shells hit all that it touches. Pieces fall only after the last."""
    pieces, count = scratch(_MOST_PIECES, np.int16), 0
    for index in range(battle.shell_count):
        if striking >> index & 1:
            shell = battle.shells[index]
            for target in range(battle.terms.tank_count):
                if _gap_to_tank(battle, shell, target) == 0:
                    take_hit(battle, battle.tanks[target], shell)
            if shell_room(battle.terrain, shell) == 0:
                before, count = count, list_blast(battle.terrain, shell, pieces, count)
                battle.tanks[shell.owner].events[PIECES_DESTROYED] += count - before
    for index in range(count):
        remove_piece(battle.terrain, pieces[index])


@kernel
def _burst(battle: Battle, spent: int) -> None:
    """Take these shells off the field, keeping the rest in order."""
    kept = 0
    for index in range(battle.shell_count):
        shell = battle.shells[index]
        if spent >> index & 1:
            owner = battle.tanks[shell.owner]
            owner.shells -= 1
            owner.burst_x, owner.burst_y, owner.burst_at = shell.x, shell.y, battle.tick + 1
        else:
            copy_record(battle.shells[kept], shell)
            kept += 1
    battle.shell_count = kept
