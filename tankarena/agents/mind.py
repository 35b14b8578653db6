"""What a bot remembers from tick to tick."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from tankarena.jit import Record, clear, kernel
from tankarena.maps.terrain import HALF_SQUARES
from tankarena.sim.constants import MAX_TANKS, NOBODY
from tankarena.sim.rng import Rng, below


class Mind(Record):
    """One bot's memory. Positions are a hull's, in cells."""

    rng: Rng
    lean: int  # 0 or 1: which way it rounds a half, so that no side of the field is favoured
    age: int  # ticks since its tank entered the field
    last_move: int
    last_x: int
    last_y: int
    stalled: int  # ticks for which it has tried to move, in vain
    mark_x: int  # where it last was getting on
    mark_y: int
    lingered: int  # ticks for which it has driven about near there
    detour: int  # ticks for which it will repeat its last move
    obstacle_x: int  # the last tank that was in its way
    obstacle_y: int
    obstacle_until: int  # the tick up to which routes go round it
    backing: int  # ticks for which it will still back out of a teammate's way
    boldness: int  # cells nearer than usual that it wants to be, to fight
    target: int  # a seat, or NOBODY
    goal_x: int
    goal_y: int
    has_goal: bool
    goal_is_solid: bool  # so the route ends beside it
    cruising: bool  # with no fight on, it looks up only when it gets to another spot
    dazed: bool
    spell: int  # ticks for which it stays dazed, or clear
    whim: int  # a random number for the episode, for choices that must not waver
    post_x: int
    post_y: int
    post_until: int  # the tick at which it looks for another; 0 if it has none
    waits_until: int  # the tick at which it loses patience
    route_age: int  # ticks
    # By seat: where it last saw each enemy, and how far that had moved in a tick.
    seen_x: Annotated[NDArray[np.int32], MAX_TANKS]
    seen_y: Annotated[NDArray[np.int32], MAX_TANKS]
    drift_x: Annotated[NDArray[np.int32], MAX_TANKS]
    drift_y: Annotated[NDArray[np.int32], MAX_TANKS]
    # For each facing, rows of bits: the half-square spots from which that way leads to the goal.
    route: Annotated[NDArray[np.int32], 4 * HALF_SQUARES]


@kernel
def wake(mind: Mind, key: np.uint64) -> None:
    """Forget the last episode. `key` seeds the bot's random stream."""
    clear(mind)
    mind.rng.state = key
    mind.target = NOBODY
    mind.whim = below(mind.rng, 840)  # as even over any count up to 8
    mind.lean = below(mind.rng, 2)
