"""Writes one kind of observation, for some seats of many battles."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from tankarena.buffers import array_maker
from tankarena.envs.observations import features, grid, pixels
from tankarena.envs.observations.choice import Observation
from tankarena.envs.observations.layout import Layout
from tankarena.envs.observations.viewers import Viewers, set_seats
from tankarena.envs.workers import share_out
from tankarena.jit import typed
from tankarena.sim.lineup import Lineup

Observations = NDArray[Any]  # by battle and seat

MAX_BYTES = 1 << 34  # of one step's observations

_WRITERS: dict[str, Callable[..., None]] = {
    "features": features.write_features,
    "grid": grid.write_grids,
    "pixels": pixels.write_pixels,
}


class Observer:
    """The eyes of some seats, in `count` battles.

    Attributes:
        channels: The names along an observation's channel axis, or of its features.
        shape: That of all the observations together.
        new: Makes a blank array of that shape.
        viewers: An array of one `Viewers`.
    """

    def __init__(
        self, choice: Observation, lineup: Lineup, layout: Layout, seats: Sequence[int], count: int
    ) -> None:
        self.kind, self._layout = choice.kind, layout
        self.channels = {"grid": grid.CHANNELS, "pixels": pixels.CHANNELS}.get(
            self.kind, (*layout,)
        )
        depth, square = len(self.channels), (choice.size, choice.size)
        one = {"grid": (depth, *square), "pixels": (*square, depth)}.get(self.kind, (depth,))
        self.shape = (count, len(seats), *one)
        self.dtype = np.float32 if self.kind == "features" else np.uint8
        if (size := np.prod(self.shape) * self.dtype().itemsize) > MAX_BYTES:
            raise ValueError(
                f"One step's observations would take {size / 2**30:,.0f} GiB, and the limit is "
                f"{MAX_BYTES >> 30}. Ask for fewer envs, or a smaller size."
            )
        self.new: Callable[[], Observations] = array_maker(self.shape, self.dtype)
        self.viewers = Viewers.zeros(1)
        viewers = typed(self.viewers, Viewers)[0]
        set_seats(viewers, lineup, seats)
        features.set_columns(viewers, layout)
        viewers.size, viewers.span, viewers.centred = choice.size, choice.span, choice.centred

    def space(self) -> Any:
        """Make the `Box` of one seat's observations."""
        if self.kind == "features":
            return self._layout.space()
        return Box(0, 1 if self.kind == "grid" else 255, self.shape[2:], np.uint8)

    def write(
        self, chosen: NDArray[np.int64], battles: NDArray[Any], out: Observations, threads: int
    ) -> None:
        """Write the chosen battles' rows of `out`."""
        if out.size:
            share_out(_WRITERS[self.kind], chosen, (self.viewers, battles, out), threads)
