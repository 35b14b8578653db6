"""The hunter: goes for the objective or the nearest enemy, fires off-centre, and steps aside."""

from tankarena.agents.errands import DELIVER, FETCH, NO_ERRAND, STORM, find_errand
from tankarena.agents.mind import Mind
from tankarena.agents.routes import NO_WAY, next_facing, on_same_spot, plan_route
from tankarena.agents.senses import (
    easiest_target,
    facing_toward,
    incoming_shell,
    shells_near,
    steps_to,
    teammate_in_line,
)
from tankarena.jit import inline, kernel, where
from tankarena.maps.terrain import HALF_SQUARE, PIECE, SQUARE
from tankarena.sim.bonuses import CLASS_COUNT, can_take
from tankarena.sim.constants import (
    FIRE,
    HIT_RANGE,
    HULL,
    LAST_SPOT,
    MOVES,
    MUZZLE,
    NO_BONUS,
    NOBODY,
    SHELL,
    SHELL_PACE,
    STAY,
    TANK_PACE,
    USE,
)
from tankarena.sim.geometry import ahead_and_aside, is_horizontal, opposite, unit, within
from tankarena.sim.movement import room_toward
from tankarena.sim.rng import below, chance
from tankarena.sim.shells import can_fire
from tankarena.sim.state import Battle, Tank
from tankarena.sim.terrain import gun_range

# Its human side.
REACTION = 3  # ticks before it notices a shell
LAPSE_PERCENT = 10  # of ticks, in which it just carries on
WHIM_PERCENT = 3  # of ticks in a fight, in which it picks another distance to fight at

# Its judgement. Distances are in cells and times in ticks.
ALERT_RANGE = 56  # of a shell
FIGHTING_RANGE = 80  # from farther off it keeps coming, and only shoots at what is straight ahead
POINT_BLANK = 28  # too close to bother with a better angle
STALKING_OFFSET = 24  # from this near an enemy's line it steps in to fire
DISTRACTION = 56  # an enemy this near comes before an errand
PATIENCE = 4  # when stalled
ROUTE_LIFE = 30

_UNDECIDED = -1
_FIRE = MOVES * FIRE


@kernel
def hunt(battle: Battle, tank: Tank, mind: Mind) -> int:
    """Return the hunter's action."""
    if not tank.alive:
        mind.has_goal, mind.last_move = False, STAY
        return STAY
    mind.route_age += 1
    moved = (tank.x != mind.last_x) | (tank.y != mind.last_y)
    on_course = mind.cruising & moved & on_same_spot(tank, mind)
    mind.last_x, mind.last_y = tank.x, tank.y
    if on_course or chance(mind.rng, LAPSE_PERCENT):
        return mind.last_move
    mind.target = target = easiest_target(battle, tank, mind.target)
    under_fire = shells_near(battle, tank, ALERT_RANGE + HULL)
    action = _dodge(battle, tank) if under_fire else _UNDECIDED
    if action == _UNDECIDED:
        if battle.terms.base_count:
            action = _run_errand(battle, tank, target, mind)
        if action == _UNDECIDED and target != NOBODY and mind.detour == 0:
            action = _fight(battle, tank, battle.tanks[target], mind)
        if action == _UNDECIDED:
            _choose_goal(battle, tank, target, mind)
            action = _travel(battle, tank, mind)
        if under_fire and _walks_into_shell(battle, tank, action):
            action = STAY
    action = _work_free(tank, mind, action, moved)
    mind.last_move = action % MOVES
    enemy = battle.tanks[max(target, 0)]
    engaged = (target != NOBODY) & within(enemy.x - tank.x, enemy.y - tank.y, FIGHTING_RANGE)
    mind.cruising = not (engaged | under_fire | (mind.detour > 0) | (action == STAY))
    uses_bonus: bool = engaged & (tank.held != NO_BONUS) & (action < _FIRE)
    return action + MOVES * USE * uses_bonus


@inline
def _drive(facing: int) -> int:
    return 1 + facing


@inline
def _dodge(battle: Battle, tank: Tank) -> int:
    """Leave the path of a shell if there is time, or else try to shoot it down."""
    row, gap = incoming_shell(battle, tank, tank.x, tank.y, REACTION)
    if gap > ALERT_RANGE or max(tank.shield, tank.spawn_shield) * SHELL_PACE > gap:
        return _UNDECIDED
    shell = battle.shells[row]
    _, aside = ahead_and_aside(shell.facing, tank.x + MUZZLE - shell.x, tank.y + MUZZLE - shell.y)
    side, cells = _way_out(tank, shell.facing, aside, HIT_RANGE)
    if side != NO_WAY and cells <= (gap // SHELL_PACE + 1) * TANK_PACE and not tank.frozen:
        return _drive(side)
    if abs(aside) < SHELL and can_fire(tank):
        return _FIRE + _drive(opposite(shell.facing))
    return _UNDECIDED


@kernel
def _way_out(tank: Tank, line: int, aside: int, clearance: int) -> tuple[int, int]:
    """Return the way and the cells to get clear of a line that the tank is `aside` right of."""
    near = line + where(aside >= 0, 1, -1) & 3
    if room_toward(tank, near) >= clearance - abs(aside):
        return near, clearance - abs(aside)
    if room_toward(tank, opposite(near)) >= clearance + abs(aside):
        return opposite(near), clearance + abs(aside)
    return NO_WAY, 0


@inline
def _walks_into_shell(battle: Battle, tank: Tank, action: int) -> bool:
    if not STAY < action < MOVES:
        return False
    unit_x, unit_y = unit(action - 1)
    x, y = tank.x + unit_x * TANK_PACE, tank.y + unit_y * TANK_PACE
    row, gap = incoming_shell(battle, tank, x, y, REACTION)
    return gap <= ALERT_RANGE and is_horizontal(battle.shells[row].facing) != is_horizontal(
        action - 1
    )


@inline
def _fight(battle: Battle, tank: Tank, enemy: Tank, mind: Mind) -> int:
    """Step into the enemy's line, fire, and step out again. Undecided if there is no such line."""
    dx, dy = enemy.x - tank.x, enemy.y - tank.y
    facing = facing_toward(dx, dy, mind.lean)
    ahead, aside = ahead_and_aside(facing, dx, dy)
    in_line = abs(aside) < HIT_RANGE
    in_range = ahead <= FIGHTING_RANGE - mind.boldness
    if abs(aside) > STALKING_OFFSET or not (in_range or (in_line and tank.facing == facing)):
        return _UNDECIDED

    inward = facing + where(aside > 0, 1, -1) & 3
    cells = max(abs(aside) - (HIT_RANGE - 1), 0)
    if cells > room_toward(tank, inward):
        return _UNDECIDED
    unit_x, unit_y = unit(inward)
    x, y = tank.x + unit_x * cells, tank.y + unit_y * cells
    reach, reach_through_brick = gun_range(battle.terrain, facing, x, y)
    if reach_through_brick < ahead - HULL or teammate_in_line(battle, tank, facing, ahead):
        return _UNDECIDED

    ready = can_fire(tank) and max(enemy.shield, enemy.spawn_shield) * SHELL_PACE < ahead
    if not in_range:
        return _FIRE + _drive(facing) if ready and reach >= ahead - HULL else _UNDECIDED
    if chance(mind.rng, WHIM_PERCENT):  # or some stand-offs would never end
        mind.boldness = below(mind.rng, FIGHTING_RANGE - POINT_BLANK)
    if not in_line:
        return _drive(inward) if ready else STAY
    under_its_gun = enemy.facing == opposite(facing) and reach >= ahead - HULL
    head_on = abs(aside) < SHELL and ahead > POINT_BLANK  # the two shells would cancel
    if under_its_gun and (head_on or not ready):
        side, _ = _way_out(tank, facing, -aside, SHELL if ready else HIT_RANGE)
        if side != NO_WAY:
            return _drive(side)
    return _FIRE + where(tank.facing == facing, STAY, _drive(facing)) if ready else STAY


@kernel
def _run_errand(battle: Battle, tank: Tank, target: int, mind: Mind) -> int:
    """Play for the base or the flag. Undecided if there is no errand, or a fight comes first."""
    errand, x, y = find_errand(battle, tank, mind)
    action = _UNDECIDED
    if errand == STORM:
        action = _shell_base(battle, tank, x - tank.x, y - tank.y, mind)
    elif errand == FETCH and within(x - tank.x, y - tank.y, HALF_SQUARE):
        action = _stand_ground(battle, tank, target, mind)
    if errand == NO_ERRAND or action != _UNDECIDED:
        return action
    if target != NOBODY and errand != DELIVER:
        enemy = battle.tanks[target]
        if within(enemy.x - tank.x, enemy.y - tank.y, DISTRACTION):
            return _UNDECIDED
    _set_goal(tank, mind, x, y, errand == STORM)
    return _travel(battle, tank, mind)


@inline
def _shell_base(battle: Battle, tank: Tank, dx: int, dy: int, mind: Mind) -> int:
    facing = facing_toward(dx, dy, mind.lean)
    ahead, aside = ahead_and_aside(facing, dx, dy)
    if (
        mind.detour == 0
        and ahead <= FIGHTING_RANGE
        and _has_shot(battle, tank, facing, ahead, aside)
    ):
        return _FIRE + where(tank.facing == facing, STAY, _drive(facing))
    return _UNDECIDED


@inline
def _stand_ground(battle: Battle, tank: Tank, target: int, mind: Mind) -> int:
    """Stay on a flag, and shoot what comes into line. Fight an enemy that pauses the wait."""
    if target == NOBODY:
        return STAY
    dx, dy = battle.tanks[target].x - tank.x, battle.tanks[target].y - tank.y
    facing = facing_toward(dx, dy, mind.lean)
    ahead, aside = ahead_and_aside(facing, dx, dy)
    if can_fire(tank) and _has_shot(battle, tank, facing, ahead, aside):
        return _FIRE + where(tank.facing == facing, STAY, _drive(facing))
    return _UNDECIDED if ahead < HULL + HALF_SQUARE and abs(aside) >= HIT_RANGE else STAY


@inline
def _has_shot(battle: Battle, tank: Tank, facing: int, ahead: int, aside: int) -> bool:
    """Tell whether shots from where the tank stands would, brick aside, hit a box."""
    _, reach_through_brick = gun_range(battle.terrain, facing, tank.x, tank.y)
    in_line = abs(aside) < HIT_RANGE and reach_through_brick >= ahead - HULL
    return in_line and not teammate_in_line(battle, tank, facing, ahead)


@inline
def _travel(battle: Battle, tank: Tank, mind: Mind) -> int:
    """Follow the route to the goal, shooting through any brick on it."""
    if mind.detour:
        mind.detour -= 1
        facing = mind.last_move - 1 if mind.last_move != STAY else tank.facing
    else:
        facing = NO_WAY if mind.route_age > ROUTE_LIFE else next_facing(tank, mind)
        if facing == NO_WAY:
            plan_route(battle.terrain, tank, mind)
            facing = next_facing(tank, mind)
        if facing == NO_WAY:
            mind.has_goal = False
            facing = facing_toward(mind.goal_x - tank.x, mind.goal_y - tank.y, mind.lean)
    room = room_toward(tank, facing)
    if room < HALF_SQUARE // 2:
        reach, reach_through_brick = gun_range(battle.terrain, facing, tank.x, tank.y)
        if reach < min(reach_through_brick, room + 2 * PIECE):
            return _FIRE + _drive(facing)
    return _drive(facing)


@inline
def _choose_goal(battle: Battle, tank: Tank, target: int, mind: Mind) -> None:
    """Head for the target, or a nearer bonus. Seeing neither, search."""
    x, y, distance = mind.goal_x, mind.goal_y, 2 * LAST_SPOT
    if target != NOBODY:
        x, y = battle.tanks[target].x, battle.tanks[target].y
        distance = steps_to(tank, x, y)
    elif not mind.has_goal:
        x, y = below(mind.rng, LAST_SPOT + 1), below(mind.rng, LAST_SPOT + 1)
    for bonus_class in range(CLASS_COUNT):
        bonus = battle.bonuses[bonus_class]
        to_bonus = steps_to(tank, bonus.x, bonus.y)
        if bonus.kind != NO_BONUS and to_bonus < distance and can_take(battle.terms, tank, bonus):
            x, y, distance = bonus.x, bonus.y, to_bonus
    _set_goal(tank, mind, x, y, False)


@inline
def _set_goal(tank: Tank, mind: Mind, x: int, y: int, solid: bool) -> None:
    """Have the route planned anew, unless it already leads near enough."""
    near_enough = within(x - mind.goal_x, y - mind.goal_y, SQUARE + steps_to(tank, x, y) // 8)
    if not (mind.has_goal and near_enough and mind.goal_is_solid == solid):
        mind.goal_x, mind.goal_y, mind.goal_is_solid, mind.has_goal = x, y, solid, True
        mind.route_age = ROUTE_LIFE + 1


@inline
def _work_free(tank: Tank, mind: Mind, action: int, moved: bool) -> int:
    """Swap a move that keeps getting nowhere for a short detour, which also gives way to others."""
    mind.stalled = 0 if moved or tank.frozen else mind.stalled + (STAY < action < MOVES)
    if mind.stalled <= PATIENCE:
        return action
    mind.stalled, mind.detour = 0, below(mind.rng, 7)
    return _drive(tank.facing + 1 + below(mind.rng, 3) & 3)
