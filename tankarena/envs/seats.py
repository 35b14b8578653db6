"""Who drives each seat."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from tankarena.envs.drivers import Driver, checked_driver
from tankarena.envs.pools import Pool, PoolChoice, is_pool
from tankarena.sim.lineup import Lineup

SeatChoice: TypeAlias = Driver | PoolChoice | None
Holder: TypeAlias = Driver | Pool | None  # checked; None is the caller

DEFAULT_BOT = "hunter"
NO_SEAT_LEFT = (
    "Between them, seats and the scenario give every seat away, but this env needs one for you. "
    'Keep one back, as in seats={"blue_0": None}.'
)


def assign_drivers(
    lineup: Lineup,
    seats: Mapping[str, SeatChoice] | None,
    opponent: SeatChoice,
    teammate: SeatChoice,
    usual_opponent: SeatChoice,
    one_learner: bool,
) -> list[Holder]:
    """Return who has each seat.

    A scenario's `usual_opponent` has the seats against the first team that `seats` does not name,
    unless there is an `opponent`. The caller has the first seat that is left. `opponent` and
    `teammate` take the others, by whose side they are on. What is still left is the caller's too,
    unless there is to be `one_learner`.
    """
    if seats is not None and not isinstance(seats, Mapping):
        raise ValueError(f'seats must be a dict such as {{"blue": "hunter"}}, not {seats!r}.')
    named = {key: _checked(key, choice) for key, choice in (seats or {}).items()}
    rival, ally = _checked("opponent", opponent), _checked("teammate", teammate)
    standing_in = _checked("opponent", usual_opponent) if opponent is None else None
    holders = lineup.assign(named, [standing_in if seat.team else None for seat in lineup.seats])
    free = [index for index, holder in enumerate(holders) if holder is None]
    if one_learner and not free:
        raise ValueError(NO_SEAT_LEFT)
    rivals = [index for index in free if lineup.seats[index].team != lineup.seats[free[0]].team]
    if opponent is not None and not rivals:
        raise ValueError("opponent has no seat to drive: seats has given them all away.")
    for index in free[1:]:
        given = rival if index in rivals else ally
        holders[index] = checked_driver(DEFAULT_BOT) if given is None and one_learner else given
    return holders


def _checked(role: str, choice: Any) -> Holder:
    if choice is None:
        return None
    return Pool.of(role, choice) if is_pool(choice) else checked_driver(choice)
