"""Getting to a goal."""

from tankarena.agents.evasion import way_out
from tankarena.agents.mind import Mind
from tankarena.agents.orders import FIRING, drive
from tankarena.agents.routes import NO_WAY, next_facing, plan_route
from tankarena.agents.senses import facing_toward, steps_to, tank_ahead
from tankarena.jit import inline, kernel, where
from tankarena.maps.terrain import HALF_SQUARE, PIECE, SQUARE
from tankarena.sim.constants import DOWN, HULL, MOVES, NOBODY, RED, STAY
from tankarena.sim.geometry import opposite, within
from tankarena.sim.movement import room_toward
from tankarena.sim.rng import below, chance
from tankarena.sim.state import Battle, Tank
from tankarena.sim.terrain import gun_range

# In ticks.
PATIENCE = 4  # when stalled
DITHERING = 16  # of driving about within a square
ROUTE_LIFE = 30
OBSTACLE_LIFE = 120
LONGEST_DETOUR = 6
LONGEST_BACKING = 90
STANDING_ASIDE = 10

ODD_TIME_PERCENT = 15  # of jams, in which it goes against the rule of the road


@inline
def set_goal(tank: Tank, mind: Mind, x: int, y: int, solid: bool) -> None:
    """Have the route planned anew, unless it already leads near enough."""
    near_enough = within(x - mind.goal_x, y - mind.goal_y, SQUARE + steps_to(tank, x, y) // 8)
    if not mind.has_goal & near_enough & (mind.goal_is_solid == solid):
        mind.goal_x, mind.goal_y, mind.goal_is_solid, mind.has_goal = x, y, solid, True
        mind.route_age = ROUTE_LIFE + 1


@inline
def travel(battle: Battle, tank: Tank, mind: Mind) -> int:
    """Follow the route to the goal, shooting through any brick on it."""
    if mind.backing:
        return _back_out(tank, mind)
    if mind.detour:
        mind.detour -= 1
        facing = mind.last_move - 1 if mind.last_move != STAY else tank.facing
    else:
        facing = NO_WAY if mind.route_age > ROUTE_LIFE else next_facing(tank, mind)
        if facing == NO_WAY:
            plan_route(battle, tank, mind)
            facing = next_facing(tank, mind)
        if facing == NO_WAY:
            mind.has_goal = False
            facing = facing_toward(mind.goal_x - tank.x, mind.goal_y - tank.y, mind.lean)
    room = room_toward(tank, facing)
    if room < HALF_SQUARE // 2:
        reach, reach_through_brick = gun_range(battle.terrain, facing, tank.x, tank.y)
        if reach < min(reach_through_brick, room + 2 * PIECE):
            return FIRING + drive(facing)
    return drive(facing)


@inline
def work_free(battle: Battle, tank: Tank, mind: Mind, action: int, moved: bool) -> int:
    """Swap moves that get nowhere, or only to and fro, for something else."""
    driving = (action > STAY) & (action < MOVES)
    mind.stalled = where(moved | (tank.frozen > 0), 0, mind.stalled + driving)
    getting_on = (steps_to(tank, mind.mark_x, mind.mark_y) >= SQUARE) | (action >= FIRING)
    mind.mark_x = where(getting_on, tank.x, mind.mark_x)
    mind.mark_y = where(getting_on, tank.y, mind.mark_y)
    mind.lingered = where(getting_on, 0, mind.lingered + (driving & moved))
    if (mind.stalled <= PATIENCE) & (mind.lingered <= DITHERING):
        return action
    longest = LONGEST_DETOUR if mind.stalled > PATIENCE else 3 * LONGEST_DETOUR
    mind.stalled = mind.lingered = 0
    return _break_jam(battle, tank, mind, action, longest)


@kernel
def _break_jam(battle: Battle, tank: Tank, mind: Mind, action: int, longest_detour: int) -> int:
    """Settle a jam between teammates by the rule of the road, and any other by a random detour.

    The right of way is with the tank that drives down or left, as its team sees the field. One that
    backs out then has it too, so a whole queue gives way. Breaking the rule now and then clears a
    dead end.
    """
    seat = tank_ahead(battle, tank)
    if seat != NOBODY:
        other, odd_time = battle.tanks[seat], chance(mind.rng, ODD_TIME_PERCENT)
        _note_obstacle(battle, other, mind)
        if other.team != tank.team:
            mind.target = seat
        elif other.facing == opposite(tank.facing):
            if ((tank.facing >= DOWN) == (tank.team == RED)) != odd_time:
                return action
            mind.backing, mind.detour = LONGEST_BACKING, 0
            return drive(opposite(tank.facing))
        elif other.facing == tank.facing and not odd_time:
            return action
    mind.backing, mind.detour = 0, below(mind.rng, longest_detour + 1)
    return drive(tank.facing + 1 + below(mind.rng, 3) & 3)


@inline
def _note_obstacle(battle: Battle, other: Tank, mind: Mind) -> None:
    """Have routes go round a tank that was in the way, on the same cell, the last time too."""
    if other.x == mind.obstacle_x and other.y == mind.obstacle_y:
        mind.obstacle_until, mind.route_age = battle.tick + OBSTACLE_LIFE, ROUTE_LIFE + 1
    else:
        mind.obstacle_x, mind.obstacle_y, mind.obstacle_until = other.x, other.y, 0


@inline
def _back_out(tank: Tank, mind: Mind) -> int:
    """Drive on until there is room to stand aside."""
    side, _ = way_out(tank, tank.facing, 0, HULL)
    if side == NO_WAY:
        mind.backing -= 1
        return drive(tank.facing)
    mind.backing, mind.detour = 0, STANDING_ASIDE
    return drive(side)
