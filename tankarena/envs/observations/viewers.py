"""Whose observations to write, and how each sees the battle."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from tankarena.envs.observations.sheet import Sheet
from tankarena.jit import Record
from tankarena.sim.constants import MAX_TANKS, NOBODY
from tankarena.sim.lineup import Lineup

COLUMN_BYTES = 4 * MAX_TANKS  # of the sheet


class Viewers(Record):
    """Some of a battle's seats."""

    count: int
    first_column: int  # of the sheet
    seats: Annotated[NDArray[np.int32], MAX_TANKS]  # ascending, which is the order of the output
    places: Annotated[NDArray[np.int32], MAX_TANKS]  # in the output, by seat; or NOBODY
    signs: Annotated[NDArray[np.int32], MAX_TANKS]  # by seat: -1 if it sees the field turned
    factors: Annotated[NDArray[np.float32], Sheet.dtype.itemsize // COLUMN_BYTES]
    # For pictures, as in `Observation`.
    size: int
    span: int
    centred: bool


def is_turned(lineup: Lineup, seat: int) -> bool:
    """Tell whether a seat sees the field, and acts on it, turned by half."""
    return not lineup.free_for_all and lineup.seats[seat].team == 1


def set_seats(viewers: Viewers, lineup: Lineup, seats: Sequence[int]) -> None:
    """Note who the viewers are."""
    viewers.count = len(seats)
    viewers.seats[: len(seats)] = seats
    viewers.places[:] = [seats.index(s) if s in seats else NOBODY for s in range(MAX_TANKS)]
    for seat in range(len(lineup.seats)):
        viewers.signs[seat] = -1 if is_turned(lineup, seat) else 1
