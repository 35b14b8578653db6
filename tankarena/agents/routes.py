"""Path finding over the 31×31 spots where a hull sits on whole half-squares."""

import numpy as np

from tankarena.agents.mind import Mind
from tankarena.jit import Ints, Mask, any_of, inline, kernel, load, reordered, scratch, store, where
from tankarena.maps.terrain import HALF_SQUARE, HALF_SQUARES
from tankarena.sim.constants import DOWN, LEFT, RIGHT, UP
from tankarena.sim.rng import below
from tankarena.sim.state import Battle, Tank, Terrain
from tankarena.sim.terrain import blocked_half_squares

NO_WAY = -1
_BRICK_COST = 3  # waves to enter a spot that has brick on it
_MARGIN = 6  # waves past the tank's own spot, so that a dodge does not leave the route

_ROWS = np.arange(HALF_SQUARES, dtype=np.int32)
_ROWS_ABOVE, _ROWS_BELOW = (tuple(np.roll(_ROWS, shift).tolist()) for shift in (1, -1))
_COLUMNS = 2 ** (HALF_SQUARES - 1) - 1
_SPOTS = np.where(_ROWS < HALF_SQUARES - 1, _COLUMNS, 0).astype(np.int32)


@kernel
def plan_route(battle: Battle, tank: Tank, mind: Mind) -> None:
    """Spread a wave from the goal until it has passed the tank, noting the way back at each spot.

    A set of spots is a lane for each row, with a bit for each column.
    """
    clear, passable = _hull_spots(battle.terrain)
    start, reached = _only_spot(mind, tank.x, tank.y), _only_spot(mind, mind.goal_x, mind.goal_y)
    if battle.tick < mind.obstacle_until:
        taken = _spots_around(mind, mind.obstacle_x, mind.obstacle_y) & ~start
        clear, passable = clear & ~taken, passable & ~taken
    if mind.goal_is_solid:
        reached = _spots_beside(mind, mind.goal_x, mind.goal_y) & passable
    up = right = down = left = reached * 0
    wave = last_growth = past_start = 0
    while past_start < _MARGIN and wave - last_growth <= _BRICK_COST:
        wave += 1
        above, under = reordered(reached, _ROWS_ABOVE), reordered(reached, _ROWS_BELOW)
        new = (above | under | reached >> 1 | reached << 1) & ~reached
        new &= passable if wave % _BRICK_COST == 0 else clear
        up, down = up | new & above, down | new & under
        right, left = right | new & reached >> 1, left | new & reached << 1
        reached = reached | new
        last_growth = where(any_of(new != 0), wave, last_growth)
        past_start += any_of(reached & start != 0)
    store(mind.route, UP * HALF_SQUARES, up)
    store(mind.route, RIGHT * HALF_SQUARES, right)
    store(mind.route, DOWN * HALF_SQUARES, down)
    store(mind.route, LEFT * HALF_SQUARES, left)
    mind.route_age = 0
    if not past_start:  # there is no way round, so it will have to queue
        mind.obstacle_until = 0


@inline
def next_facing(tank: Tank, mind: Mind) -> int:
    """Return a way along the route, straight on if that will do; NO_WAY at the goal or off it."""
    column, row = nearest_spot(mind, tank.x), nearest_spot(mind, tank.y)
    if mind.route[tank.facing * HALF_SQUARES + row] >> column & 1:
        return tank.facing
    turn = 1 + 2 * below(mind.rng, 2)
    for facing in (tank.facing + turn & 3, tank.facing - turn & 3, tank.facing + 2 & 3):
        if mind.route[facing * HALF_SQUARES + row] >> column & 1:
            return facing
    return NO_WAY


@inline
def on_same_spot(tank: Tank, mind: Mind) -> bool:
    """Tell whether a tank is still on the spot where it was a tick ago."""
    same_column = nearest_spot(mind, tank.x) == nearest_spot(mind, mind.last_x)
    return same_column & (nearest_spot(mind, tank.y) == nearest_spot(mind, mind.last_y))


@inline
def nearest_spot(mind: Mind, cells: int) -> int:
    """Round a position to half-squares."""
    return (cells + HALF_SQUARE // 2 - mind.lean) // HALF_SQUARE


@inline
def _rows_from(mind: Mind, y: int) -> Ints:
    return abs(load(_ROWS, 0, HALF_SQUARES) - nearest_spot(mind, y))


@inline
def _only_spot(mind: Mind, x: int, y: int) -> Ints:
    in_row: Mask = _rows_from(mind, y) == 0
    return where(in_row, 1 << nearest_spot(mind, x), 0)


@inline
def _spots_around(mind: Mind, x: int, y: int) -> Ints:
    """Return the spots on which a hull would overlap one at a place."""
    near: Mask = _rows_from(mind, y) < 2
    return where(near, 0b111 << nearest_spot(mind, x) >> 1 & _COLUMNS, 0)


@inline
def _spots_beside(mind: Mind, x: int, y: int) -> Ints:
    """Return the spots from which a hull touches the middle of a box of its own size."""
    rows_off, column = _rows_from(mind, y), nearest_spot(mind, x)
    flanks = 0b10001 << column >> 2 & _COLUMNS
    spots: Ints = where(rows_off == 0, flanks, where(rows_off == 2, 1 << column, 0))
    return spots


@inline
def _hull_spots(terrain: Terrain) -> tuple[Ints, Ints]:
    """Return the spots that a hull fits now, and those it would fit if all brick were gone."""
    now, always = scratch(HALF_SQUARES, np.uint32), scratch(HALF_SQUARES, np.uint32)
    for row in range(HALF_SQUARES):
        now[row], always[row] = blocked_half_squares(terrain, row)
    return _clear_of(load(now, 0, HALF_SQUARES)), _clear_of(load(always, 0, HALF_SQUARES))


@inline
def _clear_of(blocked: Ints) -> Ints:
    blocked = blocked | reordered(blocked, _ROWS_BELOW)
    return ~(blocked | blocked >> 1) & load(_SPOTS, 0, HALF_SQUARES)
