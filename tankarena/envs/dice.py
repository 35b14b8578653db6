"""Random numbers for all that is outside the battle and the bots, and so has no stream.

Each follows from the episode, the tick, a seat and a purpose. Nothing is used up, so no option
changes another's draws, and a snapshot has no more to keep.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tankarena.envs.plan import Slot
from tankarena.jit import as_word, entry_point, inline, local, typed
from tankarena.sim.constants import MAX_TANKS
from tankarena.sim.rng import Rng, next_word

STICKING, SAMPLING, CASTING = range(1, 4)  # CASTING is the same in every tick


@inline
def roll(slot: Slot, seat: int, purpose: int) -> float:
    """Return a number from 0 up to, but not including, 1."""
    tick, rng = slot.battle.tick * (purpose != CASTING), local(Rng)
    occasion = as_word((tick * MAX_TANKS + seat) * 4 + purpose)
    rng.state = slot.episodes.state ^ occasion * np.uint64(0xD1B54A32D192ED03)
    return float(np.int64(next_word(rng) >> np.uint64(11))) / 2**53


def rolls(
    slots: NDArray[Any], indices: NDArray[np.int64], seats: NDArray[np.int64], purpose: int
) -> NDArray[np.float64]:
    """`roll` for each pair of a slot's index and a seat."""
    numbers = np.empty(len(indices))
    _roll_each(slots, indices, seats, purpose, numbers)
    return numbers


@entry_point
def _roll_each(
    slots: NDArray[Any],
    indices: NDArray[np.int64],
    seats: NDArray[np.int64],
    purpose: int,
    out: NDArray[np.float64],
) -> None:
    for row in range(len(out)):
        out[row] = roll(typed(slots, Slot)[indices[row]], seats[row], purpose)
