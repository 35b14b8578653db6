"""Shooting at a tank or a base."""

from tankarena.agents.evasion import way_out
from tankarena.agents.mind import Mind
from tankarena.agents.orders import FIRING, UNDECIDED, drive, shoot
from tankarena.agents.routes import NO_WAY
from tankarena.agents.senses import bearing, teammate_in_line
from tankarena.jit import inline, kernel, where
from tankarena.sim.constants import HIT_RANGE, HULL, SHELL, SHELL_PACE, STAY
from tankarena.sim.damage import shield_of
from tankarena.sim.geometry import opposite, unit
from tankarena.sim.movement import room_toward
from tankarena.sim.rng import below, chance
from tankarena.sim.shells import can_fire
from tankarena.sim.state import Battle, Tank
from tankarena.sim.terrain import gun_range

# In cells.
FIGHTING_RANGE = 80  # from farther off a bot keeps coming, and shoots only at what is dead ahead
POINT_BLANK = 28  # too close to bother with a better angle
STALKING_OFFSET = 24  # from this near an enemy's line it steps in to fire

WHIM_PERCENT = 3  # of ticks in a fight, in which it picks another distance to fight at


@inline
def fight(battle: Battle, tank: Tank, enemy: Tank, mind: Mind) -> int:
    """Step into the enemy's line, fire, and step out again. Undecided if there is no such line."""
    facing, ahead, aside = bearing(tank, enemy.x, enemy.y, mind.lean)
    in_line = abs(aside) < HIT_RANGE
    in_range = ahead <= FIGHTING_RANGE - mind.boldness
    dead_ahead = in_line & (tank.facing == facing)
    if not (abs(aside) <= STALKING_OFFSET) & (in_range | dead_ahead):
        return UNDECIDED

    inward = facing + where(aside > 0, 1, -1) & 3
    cells = max(abs(aside) - (HIT_RANGE - 1), 0)
    if cells > room_toward(tank, inward):
        return UNDECIDED
    unit_x, unit_y = unit(inward)
    x, y = tank.x + unit_x * cells, tank.y + unit_y * cells
    reach, reach_through_brick = gun_range(battle.terrain, facing, x, y)
    if reach_through_brick < ahead - HULL or teammate_in_line(battle, tank, facing, ahead):
        return UNDECIDED

    ready = can_fire(tank) and is_vulnerable(enemy, ahead)
    if not in_range:
        return FIRING + drive(facing) if ready and reach >= ahead - HULL else UNDECIDED
    if chance(mind.rng, WHIM_PERCENT):  # or some stand-offs would never end
        mind.boldness = below(mind.rng, FIGHTING_RANGE - POINT_BLANK)
    if not in_line:
        return drive(inward) if ready else STAY
    under_its_gun = enemy.facing == opposite(facing) and reach >= ahead - HULL
    head_on = abs(aside) < SHELL and ahead > POINT_BLANK  # the two shells would cancel
    if under_its_gun and (head_on or not ready):
        side, _ = way_out(tank, facing, -aside, SHELL if ready else HIT_RANGE)
        if side != NO_WAY:
            return drive(side)
    return shoot(tank, facing) if ready else STAY


@inline
def is_vulnerable(enemy: Tank, distance: int) -> bool:
    """Tell whether an enemy's shield will be gone when a shell has flown this far."""
    return shield_of(enemy) * SHELL_PACE < distance


@kernel
def snap_shot(battle: Battle, tank: Tank, x: int, y: int, farthest: int, mind: Mind) -> int:
    """Fire at a hull or base if it is in line as things stand, through brick if need be."""
    facing, ahead, aside = bearing(tank, x, y, mind.lean)
    if abs(aside) >= HIT_RANGE or ahead > farthest or teammate_in_line(battle, tank, facing, ahead):
        return UNDECIDED
    _, reach_through_brick = gun_range(battle.terrain, facing, tank.x, tank.y)
    return shoot(tank, facing) if reach_through_brick >= ahead - HULL else UNDECIDED
