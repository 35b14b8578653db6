"""What an agent that runs in Python is asked, once a step."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tankarena.envs import loop
from tankarena.envs.actions import MASKS
from tankarena.envs.observations.choice import Observation
from tankarena.envs.observations.observer import Observations
from tankarena.sim.lineup import Lineup


class Turn(NamedTuple):
    """It has a row for each of the agent's tanks, by slot and then by seat."""

    lineup: Lineup
    slots: NDArray[Any]
    endings: NDArray[np.uint8]
    indices: NDArray[np.int64]  # each row's slot
    seats: NDArray[np.int64]
    observe: Callable[[Observation], Observations]

    def masks(self) -> NDArray[np.int8]:
        """Return each row's action mask."""
        abilities = np.empty(len(self.indices), np.int64)
        loop.write_abilities(self.slots, self.indices, self.seats, abilities)
        return MASKS.take(abilities, axis=0)
