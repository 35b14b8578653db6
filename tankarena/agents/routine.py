"""What sentry, ambusher, hunter and veteran all do in a tick, around their own tactics."""

from tankarena.agents.ambusher import lurk
from tankarena.agents.combat import FIGHTING_RANGE
from tankarena.agents.driving import travel, work_free
from tankarena.agents.evasion import ALERT_RANGE, dodge, walks_into_shell
from tankarena.agents.hunter import hunt
from tankarena.agents.marksman import watch
from tankarena.agents.mind import Mind
from tankarena.agents.orders import FIRING, UNDECIDED
from tankarena.agents.roster import HUNTER, SENTRY, VETERAN
from tankarena.agents.routes import on_same_spot
from tankarena.agents.senses import easiest_target, is_near, shells_near
from tankarena.agents.sentry import guard
from tankarena.agents.veteran import is_time_for_bonus, outplay
from tankarena.jit import inline, where
from tankarena.sim.constants import HULL, MOVES, NO_BONUS, STAY, USE
from tankarena.sim.rng import chance
from tankarena.sim.state import Battle, Tank

# Their human side.
REACTION, VETERAN_REACTION = 3, 2  # ticks before a shell is noticed; a learner's is 1
LAPSES, VETERAN_LAPSES = 10, 3  # percent of ticks in which it just carries on; this ends stand-offs


@inline
def take_turn(bot: int, battle: Battle, tank: Tank, mind: Mind) -> int:
    """Dodge; else follow the bot's tactics; else drive to the goal that those have set."""
    if not tank.alive:
        mind.has_goal, mind.last_move, mind.post_until, mind.backing = False, STAY, 0, 0
        return STAY
    mind.route_age += 1
    moved = (tank.x != mind.last_x) | (tank.y != mind.last_y)
    on_course = mind.cruising & moved & on_same_spot(tank, mind)
    mind.last_x, mind.last_y = tank.x, tank.y
    if bot == VETERAN:
        watch(battle, tank, mind)
        on_course = False
    if on_course | chance(mind.rng, where(bot == VETERAN, VETERAN_LAPSES, LAPSES)):
        return mind.last_move

    mind.target = easiest_target(battle, tank, mind.target)
    reaction = where(bot == VETERAN, VETERAN_REACTION, REACTION)
    under_fire = shells_near(battle, tank, ALERT_RANGE + HULL)
    action = dodge(battle, tank, reaction) if under_fire else UNDECIDED
    if action == UNDECIDED:
        action = _follow_tactics(bot, battle, tank, mind)
        if action == UNDECIDED:
            action = travel(battle, tank, mind)
        if under_fire and walks_into_shell(battle, tank, action, reaction):
            action = STAY
    action = work_free(battle, tank, mind, action, moved)

    engaged = is_near(battle, tank, mind.target, FIGHTING_RANGE)
    mind.last_move = action % MOVES
    mind.cruising = not (engaged | under_fire | (mind.detour + mind.backing > 0) | (action == STAY))
    can_use: bool = (tank.held != NO_BONUS) & (action < FIRING)
    if bot == VETERAN:
        return action + MOVES * USE * (can_use and is_time_for_bonus(battle, tank, mind, reaction))
    return action + MOVES * USE * (can_use & engaged)


@inline
def _follow_tactics(bot: int, battle: Battle, tank: Tank, mind: Mind) -> int:
    """Return an action, or else set a goal and return UNDECIDED."""
    if bot == HUNTER:
        return hunt(battle, tank, mind)
    if bot == VETERAN:
        return outplay(battle, tank, mind)
    if bot == SENTRY:
        return guard(battle, tank, mind)
    return lurk(battle, tank, mind)
