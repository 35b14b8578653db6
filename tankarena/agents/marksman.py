"""The veteran's gunnery and footwork."""

from tankarena.agents.combat import FIGHTING_RANGE, POINT_BLANK, STALKING_OFFSET, is_vulnerable
from tankarena.agents.evasion import way_out
from tankarena.agents.mind import Mind
from tankarena.agents.orders import UNDECIDED, drive, shoot
from tankarena.agents.routes import NO_WAY
from tankarena.agents.senses import bearing, teammate_in_line, ticks_unarmed
from tankarena.jit import inline, load, members, store, where
from tankarena.sim.constants import HIT_RANGE, HULL, MAX_TANKS, SHELL, SHELL_PACE, TANK_PACE
from tankarena.sim.damage import shield_of
from tankarena.sim.geometry import FAR, ahead_and_aside, opposite, within
from tankarena.sim.movement import room_toward
from tankarena.sim.shells import can_fire
from tankarena.sim.state import Battle, Tank
from tankarena.sim.terrain import gun_range
from tankarena.sim.visibility import seems_loaded, visible_enemies

LONGEST_LEAD = 4  # ticks for which it expects an enemy to hold its course
ARMS_LENGTH = 32  # cells from an armed enemy, at which it can still step out of a shot


@inline
def watch(battle: Battle, tank: Tank, mind: Mind) -> None:
    """Note how far each enemy in sight has moved since the last tick."""
    seen = visible_enemies(battle.tanks, tank)
    x, y = where(seen, battle.tanks.x, FAR), where(seen, battle.tanks.y, FAR)
    dx, dy = x - load(mind.seen_x, 0, MAX_TANKS), y - load(mind.seen_y, 0, MAX_TANKS)
    followed = within(dx, dy, 2 * TANK_PACE + 1)  # any farther, and it was out of sight
    store(mind.seen_x, 0, x)
    store(mind.seen_y, 0, y)
    store(mind.drift_x, 0, where(followed, dx, 0))
    store(mind.drift_y, 0, where(followed, dy, 0))


@inline
def sure_shot(battle: Battle, tank: Tank, mind: Mind) -> int:
    """Fire at where any enemy is going to be, if it would have no time to get out of the way."""
    tanks = battle.tanks
    near = within(tanks.x - tank.x, tanks.y - tank.y, FIGHTING_RANGE)
    for seat in members(visible_enemies(tanks, tank) & near & can_fire(tank)):
        enemy = tanks[seat]
        facing, ahead, aside = bearing(tank, enemy.x, enemy.y, mind.lean)
        _, drift = ahead_and_aside(facing, mind.drift_x[seat], mind.drift_y[seat])
        flight = (ahead - HULL) // SHELL_PACE + 1  # ticks
        margin = HIT_RANGE - abs(aside + drift * min(flight, LONGEST_LEAD))
        escape = enemy.frozen + (margin + TANK_PACE - 1) // TANK_PACE  # ticks
        sure = margin > 0 and flight <= escape + 1 and is_vulnerable(enemy, ahead)
        head_on = abs(aside) < SHELL and enemy.facing == opposite(facing)
        head_on = head_on and seems_loaded(battle, enemy, tank)
        if sure and not (head_on and ahead > POINT_BLANK):  # or the two shells would cancel
            in_the_clear = _has_clear_line(battle, tank, facing, ahead)
            if in_the_clear and not teammate_in_line(battle, tank, facing, ahead):
                return shoot(tank, facing)
    return UNDECIDED


@inline
def footwork(battle: Battle, tank: Tank, enemy: Tank, mind: Mind) -> int:
    """Close in while only this tank can shoot, get clear while only the enemy can."""
    facing, ahead, aside = bearing(tank, enemy.x, enemy.y, mind.lean)
    in_reach = ahead <= FIGHTING_RANGE and abs(aside) <= STALKING_OFFSET
    if not (in_reach and _has_clear_line(battle, tank, facing, ahead)):
        return UNDECIDED
    vulnerable, enemy_wait = is_vulnerable(enemy, ahead), ticks_unarmed(battle, enemy, tank)
    if not (can_fire(tank) and vulnerable):
        outgunned = enemy_wait <= ticks_unarmed(battle, tank, tank) or not vulnerable
        side, _ = way_out(tank, facing, -aside, HIT_RANGE)
        return drive(side) if outgunned and abs(aside) < HIT_RANGE and side != NO_WAY else UNDECIDED
    if enemy_wait or shield_of(tank) > LONGEST_LEAD:
        inward = facing + where(aside > 0, 1, -1) & 3
        if abs(aside) >= TANK_PACE and room_toward(tank, inward):
            return drive(inward)
        return drive(facing) if ahead > HULL + TANK_PACE else UNDECIDED
    too_close = abs(aside) >= HIT_RANGE and ahead < ARMS_LENGTH
    on_the_move = mind.drift_x[enemy.seat] != 0 or mind.drift_y[enemy.seat] != 0
    if too_close and on_the_move and room_toward(tank, opposite(facing)):
        return drive(opposite(facing))
    return UNDECIDED


@inline
def _has_clear_line(battle: Battle, tank: Tank, facing: int, ahead: int) -> bool:
    reach, _ = gun_range(battle.terrain, facing, tank.x, tank.y)
    return reach >= ahead - HULL
