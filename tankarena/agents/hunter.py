"""The hunter: goes straight for the objective, or else for the nearest enemy or bonus."""

from tankarena.agents.combat import fight
from tankarena.agents.driving import set_goal
from tankarena.agents.errands import run_errand
from tankarena.agents.mind import Mind
from tankarena.agents.orders import UNDECIDED
from tankarena.agents.senses import steps_to
from tankarena.jit import inline, kernel, where
from tankarena.sim.bonuses import CLASS_COUNT, can_take
from tankarena.sim.constants import LAST_SPOT, NO_BONUS, NOBODY
from tankarena.sim.rng import below
from tankarena.sim.state import Battle, Tank


@inline
def hunt(battle: Battle, tank: Tank, mind: Mind) -> int:
    """Return the hunter's action, or set its goal."""
    if battle.terms.base_count:
        busy, action = run_errand(battle, tank, mind)
        if busy:
            return action
    if mind.target != NOBODY and mind.detour == 0:
        action = fight(battle, tank, battle.tanks[mind.target], mind)
        if action != UNDECIDED:
            return action
    seek(battle, tank, mind)
    return UNDECIDED


@kernel
def sally(battle: Battle, tank: Tank, mind: Mind) -> int:
    """Hunt, for a bot that does so only now and then."""
    return hunt(battle, tank, mind)


@inline
def seek(battle: Battle, tank: Tank, mind: Mind) -> None:
    """Head for the target, or a nearer bonus. Seeing neither, search."""
    x, y, distance = mind.goal_x, mind.goal_y, 2 * LAST_SPOT
    if mind.target != NOBODY:
        x, y = battle.tanks[mind.target].x, battle.tanks[mind.target].y
        distance = steps_to(tank, x, y)
    elif not mind.has_goal:
        x, y = below(mind.rng, LAST_SPOT + 1), below(mind.rng, LAST_SPOT + 1)
    for bonus_class in range(CLASS_COUNT):
        bonus = battle.bonuses[bonus_class]
        to_bonus = steps_to(tank, bonus.x, bonus.y)
        better = (
            (bonus.kind != NO_BONUS) & (to_bonus < distance) & can_take(battle.terms, tank, bonus)
        )
        x, y = where(better, bonus.x, x), where(better, bonus.y, y)
        distance = where(better, to_bonus, distance)
    set_goal(tank, mind, x, y, False)
