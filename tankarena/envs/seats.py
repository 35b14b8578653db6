"""Who drives each seat."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tankarena.agents import BOTS
from tankarena.checks import choose
from tankarena.sim.lineup import Lineup

Policy: TypeAlias = Callable[[NDArray[np.float32]], ArrayLike]  # (n, features) -> (n,)
Driver: TypeAlias = str | Policy

DEFAULT_BOT = "hunter"


def assign_drivers(
    lineup: Lineup,
    seats: Mapping[str, Driver | None] | None,
    opponent: Driver | None,
    teammate: Driver | None,
    usual_opponent: Driver | None,
    one_learner: bool,
) -> list[Driver | None]:
    """Return each seat's driver: None for the caller.

    A scenario's `usual_opponent` has the seats against the first team that `seats` does not name,
    unless there is an `opponent`. The caller has the first seat that is left. `opponent` and
    `teammate` take the others, by whose side they are on. What is still left is the caller's too,
    unless there is to be `one_learner`.
    """
    if seats is not None and not isinstance(seats, Mapping):
        raise ValueError(f'seats must be a dict such as {{"blue": "hunter"}}, not {seats!r}.')
    for driver in (*(seats or {}).values(), opponent, teammate, usual_opponent):
        if driver is not None and not callable(driver):
            choose("bot", driver, BOTS)
    standing_in = usual_opponent if opponent is None else None
    usual = [standing_in if seat.team else None for seat in lineup.seats]
    drivers: list[Driver | None] = lineup.assign(seats or {}, usual)
    free = [index for index, driver in enumerate(drivers) if driver is None]
    if one_learner and not free:
        raise ValueError("seats gives every seat away, but a Gymnasium env needs one for you.")
    rivals = [index for index in free if lineup.seats[index].team != lineup.seats[free[0]].team]
    if opponent is not None and not rivals:
        raise ValueError("opponent has no seat to drive: seats has given them all away.")
    for index in free[1:]:
        given = opponent if index in rivals else teammate
        drivers[index] = DEFAULT_BOT if given is None and one_learner else given
    return drivers
