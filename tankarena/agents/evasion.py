"""Staying out of the way of shells."""

from tankarena.agents.orders import FIRING, UNDECIDED, drive
from tankarena.agents.routes import NO_WAY
from tankarena.agents.senses import incoming_shell
from tankarena.jit import inline, kernel, where
from tankarena.sim.constants import HIT_RANGE, MOVES, MUZZLE, SHELL, SHELL_PACE, STAY, TANK_PACE
from tankarena.sim.damage import shield_of
from tankarena.sim.geometry import ahead_and_aside, is_horizontal, opposite, unit
from tankarena.sim.movement import room_toward
from tankarena.sim.shells import can_fire
from tankarena.sim.state import Battle, Tank

ALERT_RANGE = 56  # cells from a shell


@inline
def dodge(battle: Battle, tank: Tank, reaction: int) -> int:
    """Leave the path of a shell if there is time, or else try to shoot it down."""
    row, gap = incoming_shell(battle, tank, tank.x, tank.y, reaction)
    if gap > ALERT_RANGE or shield_of(tank) * SHELL_PACE > gap:
        return UNDECIDED
    shell = battle.shells[row]
    _, aside = ahead_and_aside(shell.facing, tank.x + MUZZLE - shell.x, tank.y + MUZZLE - shell.y)
    side, cells = way_out(tank, shell.facing, aside, HIT_RANGE)
    if side != NO_WAY and cells <= (gap // SHELL_PACE + 1) * TANK_PACE and not tank.frozen:
        return drive(side)
    if abs(aside) < SHELL and can_fire(tank):
        return FIRING + drive(opposite(shell.facing))
    return UNDECIDED


@kernel
def way_out(tank: Tank, line: int, aside: int, clearance: int) -> tuple[int, int]:
    """Return the way and the cells to get clear of a line that the tank is `aside` right of."""
    near = line + where(aside >= 0, 1, -1) & 3
    if room_toward(tank, near) >= clearance - abs(aside):
        return near, clearance - abs(aside)
    if room_toward(tank, opposite(near)) >= clearance + abs(aside):
        return opposite(near), clearance + abs(aside)
    return NO_WAY, 0


@inline
def walks_into_shell(battle: Battle, tank: Tank, action: int, reaction: int) -> bool:
    """Tell whether an action would drive the tank across the path of a shell."""
    if not STAY < action < MOVES:
        return False
    facing = action - 1
    unit_x, unit_y = unit(facing)
    x, y = tank.x + unit_x * TANK_PACE, tank.y + unit_y * TANK_PACE
    row, gap = incoming_shell(battle, tank, x, y, reaction)
    return gap <= ALERT_RANGE and is_horizontal(battle.shells[row].facing) != is_horizontal(facing)
