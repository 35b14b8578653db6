"""Waiting for the enemy: where, and for how long."""

from tankarena.agents.driving import set_goal
from tankarena.agents.mind import Mind
from tankarena.agents.orders import UNDECIDED
from tankarena.agents.routes import nearest_spot
from tankarena.jit import any_of, inline, kernel
from tankarena.maps.terrain import BUSH, HALF_SQUARE, SQUARE
from tankarena.sim.constants import ARCADE, BLUE, LAST_SPOT, SECOND, STAY
from tankarena.sim.geometry import FAR, within
from tankarena.sim.objectives import is_mission, standing
from tankarena.sim.rng import below
from tankarena.sim.state import Battle, Tank, Terrain
from tankarena.sim.terrain import floor_areas, footing, gun_range, hull_fits

PATIENCE = 6 * SECOND  # without a fight, when it is not winning
POST_LIFE = 12 * SECOND  # after which it looks for another
_SPOTS_TRIED = 24
_LONG_LANE = 96  # cells
_SLACK = HALF_SQUARE // 2  # a tank stops up to this far from its post
_BUSH_WORTH, _COVER_WORTH = 600, 80  # against a cell of lane


@kernel
def is_restless(battle: Battle, tank: Tank, mind: Mind, engaged: bool) -> bool:
    """Tell whether waiting has got it nowhere. It then attacks until it leads, or falls."""
    fresh, still_patient = mind.post_until == 0, battle.tick <= mind.waits_until
    if fresh or (engaged and still_patient) or time_is_on_its_side(battle, tank):
        mind.waits_until = battle.tick + PATIENCE
    return battle.tick > mind.waits_until


@inline
def time_is_on_its_side(battle: Battle, tank: Tank) -> bool:
    """Tell whether a tank's team can afford to wait."""
    terms, scores = battle.terms, standing(battle)
    if is_mission(terms):
        return tank.team == BLUE or (terms.objective == ARCADE and 2 * battle.tick < terms.duration)
    return not any_of((scores >= scores[tank.seat]) & (battle.tanks.team != tank.team))


@kernel
def choose_post(battle: Battle, mind: Mind, x: int, y: int, radius: int, hiding: bool) -> None:
    """Take the best of some random spots around a place: with long lanes, and cover or bush."""
    best, steps = -FAR, radius // HALF_SQUARE
    mind.post_x, mind.post_y = x, y
    x, y = HALF_SQUARE * nearest_spot(mind, x), HALF_SQUARE * nearest_spot(mind, y)
    for _ in range(_SPOTS_TRIED):
        spot_x = x + HALF_SQUARE * (below(mind.rng, 2 * steps + 1) - steps)
        spot_y = y + HALF_SQUARE * (below(mind.rng, 2 * steps + 1) - steps)
        if hull_fits(battle.terrain, spot_x, spot_y):
            worth = _worth(battle.terrain, spot_x, spot_y, hiding)
            worth -= abs(spot_x - x) + abs(spot_y - y)
            if worth > best:
                best, mind.post_x, mind.post_y = worth, spot_x, spot_y
    mind.post_until = battle.tick + POST_LIFE


@inline
def _worth(terrain: Terrain, x: int, y: int, hiding: bool) -> int:
    lanes = covered = 0
    for facing in range(4):
        reach, _ = gun_range(terrain, facing, x, y)
        lanes += min(reach, _LONG_LANE)
        covered += reach <= HALF_SQUARE
    if hiding:
        low = footing(floor_areas(terrain, max(x - _SLACK, 0), max(y - _SLACK, 0)))
        high = footing(floor_areas(terrain, min(x + _SLACK, LAST_SPOT), min(y + _SLACK, LAST_SPOT)))
        return lanes + _BUSH_WORTH // 2 * ((low == BUSH) + (high == BUSH))
    return lanes + _COVER_WORTH * min(covered, 2)


@inline
def keep_post(tank: Tank, mind: Mind) -> int:
    """Stay at the post, or set it as the goal."""
    dx, dy = mind.post_x - tank.x, mind.post_y - tank.y
    if within(dx, dy, SQUARE if tank.hidden else _SLACK + 1):
        return STAY
    set_goal(tank, mind, mind.post_x, mind.post_y, False)
    return UNDECIDED
