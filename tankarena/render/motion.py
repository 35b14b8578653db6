"""The moments between two ticks, for smooth video."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tankarena.jit import copied
from tankarena.sim.constants import LONGEST_FLIGHT, NOBODY


def between(before: NDArray[Any], after: NDArray[Any], share: float) -> NDArray[Any]:
    """Copy `before`, with tanks, shells and carried flags a share of their way to `after`."""
    battle = copied(before)
    movers = {
        "tanks": before["tanks"]["alive"] != 0,
        "shells": before["shells"]["live"] != 0,  # a spent one's row still says where it burst
        "flags": before["flags"]["carrier"] != NOBODY,
    }
    for table, moving in movers.items():
        dx, dy = (after[table][axis] - before[table][axis] for axis in "xy")
        moving &= abs(dx) + abs(dy) <= LONGEST_FLIGHT  # farther is a jump, as to a spawn point
        battle[table]["x"] += np.rint(share * dx * moving).astype(np.int32)
        battle[table]["y"] += np.rint(share * dy * moving).astype(np.int32)
    turned = battle["tanks"]["facing"]  # a tank turns before it moves
    np.copyto(turned, after["tanks"]["facing"], where=movers["tanks"])
    return battle
