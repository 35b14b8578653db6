"""The ambusher: creeps from bush to bush toward the enemy, and waits on a lane for a sure shot."""

from tankarena.agents.errands import DELIVER, FETCH, find_errand
from tankarena.agents.hunter import sally
from tankarena.agents.mind import Mind
from tankarena.agents.posts import choose_post, is_restless
from tankarena.agents.senses import is_near
from tankarena.agents.sentry import stand_watch
from tankarena.jit import kernel
from tankarena.sim.constants import LAST_SPOT, NOBODY
from tankarena.sim.state import Battle, Tank

# In cells.
PROWL = 64  # it looks this far around for a place to hide
SURE_SHOT = 64  # from hiding, it holds its fire until an enemy is this near
CORNERED = 48  # seen by an enemy this near, it fights in the open


@kernel
def lurk(battle: Battle, tank: Tank, mind: Mind) -> int:
    """Return the ambusher's action, or set its goal."""
    engaged = is_near(battle, tank, mind.target, CORNERED) and not tank.hidden
    errand, _, _ = find_errand(battle, tank, mind)
    restless = is_restless(battle, tank, mind, engaged)
    if battle.tick >= mind.post_until:
        x = y = LAST_SPOT // 2
        if mind.target != NOBODY:  # halfway to it, which is where it is likely to pass
            enemy = battle.tanks[mind.target]
            x, y = (tank.x + enemy.x + mind.lean) // 2, (tank.y + enemy.y + mind.lean) // 2
        choose_post(battle, mind, x, y, PROWL, True)
    if restless or engaged or errand in (FETCH, DELIVER):
        return sally(battle, tank, mind)
    return stand_watch(battle, tank, mind, SURE_SHOT if tank.hidden else 2 * SURE_SHOT)
