"""The veteran: a marksman that also minds its role in the team, cover and bonuses."""

from tankarena.agents.combat import FIGHTING_RANGE, fight
from tankarena.agents.driving import set_goal
from tankarena.agents.errands import run_errand
from tankarena.agents.hunter import seek
from tankarena.agents.marksman import footwork, sure_shot
from tankarena.agents.mind import Mind
from tankarena.agents.orders import UNDECIDED
from tankarena.agents.posts import choose_post, keep_post, time_is_on_its_side
from tankarena.agents.senses import bearing, incoming_shell, is_near, nearest_of, steps_to
from tankarena.jit import any_of, inline, kernel, where
from tankarena.maps.terrain import HALF_SQUARE
from tankarena.sim.bonuses import CLASS_COUNT, can_take
from tankarena.sim.constants import (
    EXPERIENCE,
    FREEZE,
    NO_BONUS,
    NOBODY,
    REPAIR,
    SECOND,
    SHELL_PACE,
    SHIELD,
)
from tankarena.sim.damage import shield_of
from tankarena.sim.geometry import ahead_and_aside, unit
from tankarena.sim.shells import can_fire
from tankarena.sim.state import Battle, Tank
from tankarena.sim.terrain import hull_fits
from tankarena.sim.visibility import sees_tank

# In cells.
BONUS_DETOUR = 128  # it goes this far for a bonus, and any distance for a point
CLOSE_QUARTERS = 56
COVER_REACH = 32
FLANK = 40  # to one side of an enemy that a teammate is nearer to

COVER_LIFE = 3 * SECOND


@kernel
def outplay(battle: Battle, tank: Tank, mind: Mind) -> int:
    """Return the veteran's action, or set its goal."""
    action = sure_shot(battle, tank, mind)
    if action != UNDECIDED or (not tank.carrying and _go_for_bonus(battle, tank, mind)):
        return action
    if battle.terms.base_count:
        busy, action = run_errand(battle, tank, mind)
        if busy:
            return action
    if mind.target != NOBODY and mind.detour == 0:
        enemy = battle.tanks[mind.target]
        if _had_better_hide(battle, tank, enemy):
            if battle.tick >= mind.post_until:
                choose_post(battle, mind, tank.x, tank.y, COVER_REACH, True)
                mind.post_until = battle.tick + COVER_LIFE
            return keep_post(tank, mind)
        if _go_for_flank(battle, tank, enemy, mind):
            return UNDECIDED
        action = footwork(battle, tank, enemy, mind)
        if action == UNDECIDED:
            action = fight(battle, tank, enemy, mind)
        if action != UNDECIDED:
            return action
    seek(battle, tank, mind)
    return UNDECIDED


@inline
def _had_better_hide(battle: Battle, tank: Tank, enemy: Tank) -> bool:
    """Sit out an enemy's shield. With a lead and one hit from the end, let the enemy come."""
    if battle.terms.base_armor:  # a base would pay for it
        return False
    if shield_of(enemy) > shield_of(tank) + SECOND:
        return is_near(battle, tank, enemy.seat, FIGHTING_RANGE)
    frail = tank.armor <= tank.damage < enemy.armor  # it takes the enemy's gun to be like its own
    return (
        frail
        and not is_near(battle, tank, enemy.seat, CLOSE_QUARTERS)
        and time_is_on_its_side(battle, tank)
    )


@inline
def _go_for_flank(battle: Battle, tank: Tank, enemy: Tank, mind: Mind) -> bool:
    """Leave the straight way to an enemy to the nearest teammate, and come at it from the side."""
    first = nearest_of(battle.tanks, battle.tanks.team == tank.team, enemy.x, enemy.y)
    if first == tank.seat or is_near(battle, tank, enemy.seat, FLANK - HALF_SQUARE):
        return False
    facing, _, _ = bearing(battle.tanks[first], enemy.x, enemy.y, mind.lean)
    if bearing(tank, enemy.x, enemy.y, mind.lean)[0] != facing:
        return False
    _, aside = ahead_and_aside(facing, tank.x - enemy.x, tank.y - enemy.y)
    unit_x, unit_y = unit(facing + where(aside > 0, 1, -1) & 3)
    x, y = enemy.x + FLANK * unit_x, enemy.y + FLANK * unit_y
    if not hull_fits(battle.terrain, x, y):
        return False
    set_goal(tank, mind, x, y, False)
    return True


@inline
def _go_for_bonus(battle: Battle, tank: Tank, mind: Mind) -> bool:
    """Head for a bonus that is of use, if no other tank in sight is nearer to it."""
    tanks = battle.tanks
    in_sight = sees_tank(tank, tanks.seat)
    for bonus_class in range(CLASS_COUNT):
        bonus = battle.bonuses[bonus_class]
        useless = bonus.kind == NO_BONUS or (bonus.kind == REPAIR and tank.armor == tank.full_armor)
        if useless or not can_take(battle.terms, tank, bonus):
            continue
        steps = steps_to(tank, bonus.x, bonus.y)
        worth_it = steps < BONUS_DETOUR or bonus.kind == EXPERIENCE
        if worth_it and not any_of(in_sight & (steps_to(tanks, bonus.x, bonus.y) < steps)):
            set_goal(tank, mind, bonus.x, bonus.y, False)
            return True
    return False


@kernel
def is_time_for_bonus(battle: Battle, tank: Tank, mind: Mind, reaction: int) -> bool:
    """Keep a shield or a freeze for a close fight, or a shield for a shell about to hit."""
    close = is_near(battle, tank, mind.target, CLOSE_QUARTERS)
    if tank.held == SHIELD:
        _, gap = incoming_shell(battle, tank, tank.x, tank.y, reaction)
        return close or gap < 2 * SHELL_PACE
    return tank.held != FREEZE or (close and can_fire(tank))
