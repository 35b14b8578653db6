"""Who drives each seat."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import TypeAlias, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tankarena.agents import Bot
from tankarena.envs.agent import Agent
from tankarena.sim.lineup import Lineup

Policy: TypeAlias = Callable[[NDArray[np.float32]], ArrayLike]  # (n, features) -> (n,)
Driver: TypeAlias = str | Bot | Policy | Callable[[], Agent]

DEFAULT_BOT = "hunter"
NO_SEAT_LEFT = (
    "Between them, seats and the scenario give every seat away, but this env needs one for you. "
    'Keep one back, as in seats={"blue_0": None}.'
)


def unwrapped(driver: object) -> object:
    """Look through a `functools.partial`."""
    return driver.func if isinstance(driver, functools.partial) else driver


def is_agent_class(driver: object) -> TypeGuard[Callable[[], Agent]]:
    """Tell whether a driver is a subclass of `Agent`, or a partial of one."""
    kind = unwrapped(driver)
    return isinstance(kind, type) and issubclass(kind, Agent)


def checked_driver(driver: Driver) -> Driver:
    """Turn a name into a `Bot`, and refuse what cannot drive."""
    if isinstance(driver, str):
        return Bot.parse(driver)
    if isinstance(driver, Agent):
        raise ValueError(
            f"Give the class {type(driver).__name__}: each tank gets its own instance."
        )
    if isinstance(driver, type) and not is_agent_class(driver):
        raise ValueError(
            f"The class {driver.__name__} must subclass tankarena.Agent. If it is a batched "
            "policy, give an instance."
        )
    if inspect.isabstract(kind := unwrapped(driver)):
        raise ValueError(f"{kind!r} needs an act(self, view) method.")
    if not isinstance(driver, Bot) and not callable(driver):
        raise ValueError(
            f"An agent is a bot's name, a batched callable or an Agent class, not {driver!r:.60}."
        )
    return driver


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
        if driver is not None:
            checked_driver(driver)
    standing_in = usual_opponent if opponent is None else None
    usual = [standing_in if seat.team else None for seat in lineup.seats]
    drivers: list[Driver | None] = lineup.assign(seats or {}, usual)
    free = [index for index, driver in enumerate(drivers) if driver is None]
    if one_learner and not free:
        raise ValueError(NO_SEAT_LEFT)
    rivals = [index for index in free if lineup.seats[index].team != lineup.seats[free[0]].team]
    if opponent is not None and not rivals:
        raise ValueError("opponent has no seat to drive: seats has given them all away.")
    for index in free[1:]:
        given = opponent if index in rivals else teammate
        drivers[index] = DEFAULT_BOT if given is None and one_learner else given
    return [None if driver is None else checked_driver(driver) for driver in drivers]
