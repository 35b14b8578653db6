"""Checks on actions, and the masks that rule out useless triggers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tankarena.jit import BLOCK, Ints, entry_point, inline, where
from tankarena.sim.constants import ACTIONS, FIRE, HOLD, MOVES, NO_BONUS, STAY, USE
from tankarena.sim.shells import can_fire
from tankarena.sim.state import Tanks

_MOVE, _TRIGGER = np.arange(ACTIONS) % MOVES, np.arange(ACTIONS) // MOVES

# The same action after a half turn, padded to be read as lanes.
TURNED = np.resize(np.array([STAY, 3, 4, 1, 2])[_MOVE] + MOVES * _TRIGGER, BLOCK).astype(np.int32)

# The mask for each value of `abilities`, which has a bit for each trigger.
MASKS = (np.arange(8)[:, None] >> _TRIGGER & 1).astype(np.int8)
MASKS[:, STAY] = 1


@inline
def abilities(tanks: Tanks) -> Ints:
    """Return each tank's row of MASKS."""
    bits = where(tanks.alive, 1 << HOLD, 0)
    bits |= where(can_fire(tanks), 1 << FIRE, 0)
    bits |= where(tanks.held != NO_BONUS, 1 << USE, 0)
    return bits


def checked_actions(actions: Any, shape: tuple[int, ...], whose: str) -> NDArray[np.int64]:
    """Return the actions as an array for a kernel, or raise a ValueError that names the fault."""
    try:
        array = np.asarray(actions)
    except ValueError:
        raise ValueError(f"{whose} must have shape {shape}, but its rows are ragged.") from None
    if array.shape != shape:
        raise ValueError(f"{whose} must have shape {shape}, not {array.shape}.")
    if array.dtype.kind in "iu":
        whole = np.array(array, np.int64, order="C", copy=None if array.flags.behaved else True)
        if _are_actions(whole.ravel()):
            return whole
    elif array.dtype.kind != "f":
        found = repr(actions) if array.ndim == 0 else f"{array.dtype} values"
        raise ValueError(f"{whose} must be whole numbers from 0 to {ACTIONS - 1}, not {found}.")
    wrong = np.argwhere(~np.isin(array, range(ACTIONS)))
    if len(wrong):
        index = tuple(wrong[0].tolist())
        place = f" at index {list(index)}" if index else ""
        raise ValueError(
            f"{whose} must be whole numbers from 0 to {ACTIONS - 1}, not {array[index]}{place}."
        )
    return array.astype(np.int64, order="C")


@entry_point
def _are_actions(numbers: NDArray[np.int64]) -> bool:
    strays = 0
    for index in range(len(numbers)):
        strays |= numbers[index] | ACTIONS - 1 - numbers[index]  # negative for one out of range
    return strays >= 0


def checked_action(action: Any, whose: str) -> int:
    """Like `checked_actions`, for one, and quick when it is a plain or a NumPy integer."""
    if (type(action) is int or isinstance(action, np.integer)) and 0 <= action < ACTIONS:
        return action  # type: ignore[return-value]
    return int(checked_actions(action, (), f"The actions of {whose}"))
