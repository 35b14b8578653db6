"""The ways to mirror the field, and terrain that is the same once turned or flipped."""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tankarena.maps.schema import Point
from tankarena.maps.terrain import SQUARES, Grid

T = TypeVar("T", bound=np.generic)


class Symmetry(NamedTuple):
    """A mirroring of the field. One that reverses y also exchanges the teams' homes."""

    reverses_x: bool
    reverses_y: bool

    def of_array(self, array: NDArray[T]) -> NDArray[T]:
        """Return the image of an array indexed [y, x], as a view."""
        return array[:: -1 if self.reverses_y else 1, :: -1 if self.reverses_x else 1]

    def of_point(self, point: Point) -> Point:
        """Return the image of a point."""
        (x, y), last = point, SQUARES - 1
        return last - x if self.reverses_x else x, last - y if self.reverses_y else y


HALF_TURN = Symmetry(reverses_x=True, reverses_y=True)
SYMMETRIES = {
    "half-turn": HALF_TURN,
    "left-right": Symmetry(reverses_x=True, reverses_y=False),
    "top-bottom": Symmetry(reverses_x=False, reverses_y=True),
}


def canonical_form(grid: Grid) -> bytes:
    """Return bytes that two terrains share only if one is the other, maybe turned or flipped."""
    images = [grid, *(symmetry.of_array(grid) for symmetry in SYMMETRIES.values())]
    return min(view.tobytes() for image in images for view in (image, image.T))
