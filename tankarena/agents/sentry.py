"""The sentry: holds cover by its base, a flag or its home, and fights what comes near."""

from tankarena.agents.combat import snap_shot
from tankarena.agents.hunter import sally
from tankarena.agents.mind import Mind
from tankarena.agents.orders import UNDECIDED
from tankarena.agents.posts import choose_post, is_restless, keep_post
from tankarena.agents.senses import nearest_of
from tankarena.jit import Mask, any_of, inline, kernel
from tankarena.maps.terrain import FIELD
from tankarena.sim.constants import FLAGS, NOBODY
from tankarena.sim.geometry import within
from tankarena.sim.objectives import has_solid_base
from tankarena.sim.shells import can_fire
from tankarena.sim.state import Battle, Tank

# In cells.
BEAT = 48  # its post is this near what it guards
LEASH = 56  # it goes after an enemy this near its post, or what it guards
BASE_LEASH = 96  # as a base is shelled from afar


@kernel
def guard(battle: Battle, tank: Tank, mind: Mind) -> int:
    """Return the sentry's action, or set its goal."""
    x, y = _charge(battle, tank, mind)
    enemy = battle.tanks[max(mind.target, 0)]
    near_post = within(enemy.x - mind.post_x, enemy.y - mind.post_y, LEASH)
    leash = BASE_LEASH if battle.terms.base_armor else LEASH
    intruder = mind.target != NOBODY and (near_post or within(enemy.x - x, enemy.y - y, leash))
    restless = is_restless(battle, tank, mind, intruder) and not _must_stay(battle, tank, x, y)
    if battle.tick >= mind.post_until:
        choose_post(battle, mind, x, y, BEAT, False)
    if restless or intruder or tank.carrying:
        return sally(battle, tank, mind)
    return stand_watch(battle, tank, mind, FIELD)


@kernel
def stand_watch(battle: Battle, tank: Tank, mind: Mind, farthest: int) -> int:
    """Shoot at an enemy that crosses a lane, and otherwise keep the post."""
    if mind.target != NOBODY and can_fire(tank):
        enemy = battle.tanks[mind.target]
        action = snap_shot(battle, tank, enemy.x, enemy.y, farthest, mind)
        if action != UNDECIDED:
            return action
    return keep_post(tank, mind)


@inline
def _must_stay(battle: Battle, tank: Tank, x: int, y: int) -> bool:
    """When a team goes out to attack, the one nearest to its base stays behind."""
    team: Mask = battle.tanks.team == tank.team
    has_base = has_solid_base(battle.terms, tank.team)
    has_teammates = any_of(team & (battle.tanks.seat != tank.seat))
    return has_base and has_teammates and nearest_of(battle.tanks, team, x, y) == tank.seat


@inline
def _charge(battle: Battle, tank: Tank, mind: Mind) -> tuple[int, int]:
    """Return what it guards: its solid base, a flag's point, or else the place where it is."""
    if battle.terms.objective == FLAGS:
        flag = battle.sites.flags[mind.whim % battle.sites.flag_count]
        return int(flag[0]), int(flag[1])
    if tank.team < battle.terms.base_count:
        return battle.bases[tank.team].x, battle.bases[tank.team].y
    return (mind.post_x, mind.post_y) if mind.post_until else (tank.x, tank.y)
