"""The wanderer: roams and fires at random, and drifts toward its enemies and then their base."""

from tankarena.agents.errands import DELIVER, FETCH, NO_ERRAND, find_errand
from tankarena.agents.mind import Mind
from tankarena.agents.senses import easiest_target
from tankarena.jit import inline, kernel
from tankarena.sim.constants import (
    DOWN,
    FIRE,
    FLAGS,
    HULL,
    LEFT,
    MOVES,
    NOBODY,
    RIGHT,
    SECOND,
    STAY,
    UP,
)
from tankarena.sim.geometry import within
from tankarena.sim.rng import below, chance
from tankarena.sim.state import Battle, Tank

# The ages, in ticks since it entered the field, at which its mood changes.
SEEKS_ENEMIES = 4 * SECOND
SEEKS_OBJECTIVE = 20 * SECOND

# Chances in percent: in a tick, and then of a turn.
FIRE_PERCENT = 15
WHIM_PERCENT = 6  # of turning with the way clear
BUMP_PERCENT = 25  # of turning when blocked; until then its shots gnaw at what blocks it
DRIFT_PERCENT = 70  # that a turn is toward what it seeks


@kernel
def wander(battle: Battle, tank: Tank, mind: Mind) -> int:
    """Return the wanderer's action."""
    if not tank.alive:
        mind.age = 0
        return STAY
    mind.age += 1
    blocked = (tank.x == mind.last_x) & (tank.y == mind.last_y)
    mind.last_x, mind.last_y = tank.x, tank.y
    trigger = MOVES * FIRE * chance(mind.rng, FIRE_PERCENT)
    if battle.terms.objective == FLAGS and _has_found_a_flag(battle, tank, mind):
        return trigger + STAY
    turning = chance(mind.rng, BUMP_PERCENT if blocked else WHIM_PERCENT)
    return trigger + 1 + (_turn(battle, tank, mind) if turning else tank.facing)


@inline
def _has_found_a_flag(battle: Battle, tank: Tank, mind: Mind) -> bool:
    errand, x, y = find_errand(battle, tank, mind)
    return errand == FETCH and within(x - tank.x, y - tank.y, HULL)


@inline
def _turn(battle: Battle, tank: Tank, mind: Mind) -> int:
    """Pick a facing. In a drift, each axis is as likely as it has way left to go."""
    dx, dy = _pull(battle, tank, mind)
    if (dx == 0 and dy == 0) or not chance(mind.rng, DRIFT_PERCENT):
        return below(mind.rng, 4)
    if below(mind.rng, abs(dx) + abs(dy)) < abs(dx):
        return RIGHT if dx > 0 else LEFT
    return DOWN if dy > 0 else UP


@inline
def _pull(battle: Battle, tank: Tank, mind: Mind) -> tuple[int, int]:
    """Return the offset to what it seeks, or zeros."""
    errand, x, y = find_errand(battle, tank, mind)
    if errand == DELIVER or (errand != NO_ERRAND and mind.age > SEEKS_OBJECTIVE):
        return x - tank.x, y - tank.y
    target = easiest_target(battle, tank, NOBODY)
    if target != NOBODY and mind.age > SEEKS_ENEMIES:
        return battle.tanks[target].x - tank.x, battle.tanks[target].y - tank.y
    return 0, 0
