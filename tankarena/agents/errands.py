"""What the bases and flags call for."""

from tankarena.agents.combat import FIGHTING_RANGE, snap_shot
from tankarena.agents.driving import set_goal
from tankarena.agents.mind import Mind
from tankarena.agents.orders import UNDECIDED
from tankarena.agents.senses import is_near, nearest_of, steps_to
from tankarena.jit import any_of, each, inline, kernel
from tankarena.maps.terrain import FIELD, HALF_SQUARE
from tankarena.sim.constants import FLAGS, HULL, NOBODY, RED, STAY
from tankarena.sim.geometry import FAR, within
from tankarena.sim.shells import can_fire
from tankarena.sim.state import Battle, Tank
from tankarena.sim.visibility import visible_enemies

# To do nothing but fight; to shell the enemy's base; to take a flag, bring it home or win it back.
NO_ERRAND, STORM, FETCH, DELIVER, CHASE = range(5)

# In cells.
DISTRACTION = 56  # an enemy this near comes before an errand
_THREAT_RANGE = 144  # from a base


@kernel
def run_errand(battle: Battle, tank: Tank, mind: Mind) -> tuple[bool, int]:
    """Play for the base or a flag, unless a fight comes first. Return whether it did, and how."""
    errand, x, y = find_errand(battle, tank, mind)
    if errand == STORM and mind.detour == 0:
        action = snap_shot(battle, tank, x, y, FIGHTING_RANGE, mind)
        if action != UNDECIDED:
            return True, action
    if errand == FETCH and within(x - tank.x, y - tank.y, HALF_SQUARE):
        return _stand_ground(battle, tank, mind)
    if errand == NO_ERRAND or (
        errand != DELIVER and is_near(battle, tank, mind.target, DISTRACTION)
    ):
        return False, UNDECIDED
    set_goal(tank, mind, x, y, errand == STORM)
    return True, UNDECIDED


@inline
def _stand_ground(battle: Battle, tank: Tank, mind: Mind) -> tuple[bool, int]:
    """Stay on a flag, and shoot what comes into line. Leave it to fight an enemy alongside."""
    if mind.target == NOBODY:
        return True, STAY
    enemy = battle.tanks[mind.target]
    action = snap_shot(battle, tank, enemy.x, enemy.y, FIELD, mind)
    if action != UNDECIDED:
        return True, action if can_fire(tank) else STAY
    return not is_near(battle, tank, mind.target, HULL + HALF_SQUARE), STAY


@kernel
def find_errand(battle: Battle, tank: Tank, mind: Mind) -> tuple[int, int, int]:
    """Return a tank's errand, and the x and y that it leads to."""
    if battle.terms.objective == FLAGS:
        return _flag_errand(battle, tank, mind)
    if 0 <= 1 - tank.team < battle.terms.base_count and not _needed_at_home(battle, tank):
        base = battle.bases[1 - tank.team]
        return STORM, base.x, base.y
    return NO_ERRAND, 0, 0


@inline
def _needed_at_home(battle: Battle, tank: Tank) -> bool:
    """Tell whether a tank's base is threatened, while it is nearer to it than to the enemy's."""
    if tank.team >= battle.terms.base_count:
        return False
    home, away = battle.bases[tank.team], battle.bases[1 - tank.team]
    threats = visible_enemies(battle.tanks, tank)
    threats &= steps_to(battle.tanks, home.x, home.y) < _THREAT_RANGE
    return any_of(threats) and steps_to(tank, home.x, home.y) < steps_to(tank, away.x, away.y)


@inline
def _flag_errand(battle: Battle, tank: Tank, mind: Mind) -> tuple[int, int, int]:
    if tank.carrying:
        return DELIVER, battle.bases[tank.team].x, battle.bases[tank.team].y
    tanks = battle.tanks
    free = ~tanks.carrying & (tanks.team == tank.team)
    errand, x, y, nearest = NO_ERRAND, 0, 0, FAR
    for row in each(battle.sites.flag_count):
        flag = battle.flags[row]
        if flag.carrier == NOBODY:
            # Two would only pause each other.
            kind = FETCH if nearest_of(tanks, free, flag.x, flag.y) == tank.seat else NO_ERRAND
        else:
            kind = CHASE if tanks[flag.carrier].team != tank.team else NO_ERRAND
        # Of two at one distance, the one to its team's left: rows would favour a side.
        to_left = (flag.x < tank.x) == (tank.team == RED) and flag.x != tank.x
        effort = 2 * steps_to(tank, flag.x, flag.y) - to_left
        if mind.has_goal and within(flag.x - mind.goal_x, flag.y - mind.goal_y, HULL):
            effort //= 2  # it sticks to its choice
        if kind != NO_ERRAND and effort < nearest:
            errand, x, y, nearest = kind, flag.x, flag.y, effort
    return errand, x, y
