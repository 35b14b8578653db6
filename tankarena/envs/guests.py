"""Asks users' own agents for their actions."""

import contextlib
import inspect
import random
from collections.abc import Callable, Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tankarena.agents import Bot
from tankarena.envs import loop
from tankarena.envs.actions import TURNED, checked_action, checked_actions
from tankarena.envs.agent import Agent
from tankarena.envs.observations.features import Viewers, is_turned, set_viewers
from tankarena.envs.observations.layout import Layout
from tankarena.envs.plan import RUNNING, Slot
from tankarena.envs.seats import Driver, Policy, is_agent_class, unwrapped
from tankarena.jit import typed
from tankarena.sim.describe import view_of
from tankarena.sim.lineup import Lineup


class AgentError(ValueError):
    """A user's agent raised, or gave a wrong answer. The message names it and its seat."""

    seat: str  # of an agent that failed in play

    @classmethod
    def caused_by(cls, cause: BaseException | None, agent: str, seat: str) -> Self:
        """Blame an agent for what it raised."""
        error = cls(f"The agent {agent!r} in {seat} failed: {type(cause).__name__}: {cause}")
        error.seat = seat
        return error


def name_of(driver: Driver) -> str:
    """Return what to call an agent in messages and tables."""
    if isinstance(driver, str | Bot):
        return str(driver)
    named = unwrapped(driver)
    return str(getattr(named, "__name__", type(named).__name__))


@contextlib.contextmanager
def _blamed(agent: str, seat: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise AgentError.caused_by(error, agent, seat) from error


class PolicyGuest:
    """A batched callable, asked once a step for all of its seats in all battles."""

    def __init__(self, policy: Policy, seats: list[int], lineup: Lineup, layout: Layout) -> None:
        self.seats, self._policy, self._features = seats, policy, len(layout)
        self._whose = name_of(policy), lineup.seats[seats[0]].name
        self._viewers = Viewers.zeros(1)
        set_viewers(typed(self._viewers, Viewers)[0], lineup, layout, seats)

    def ask(self, slots: NDArray[Any], endings: NDArray[np.uint8]) -> NDArray[np.int64]:
        """Return its actions, by battle and seat."""
        observations = np.empty((len(slots), len(self.seats), self._features), np.float32)
        loop.observe_slots(self._viewers, slots, observations)
        rows = observations.reshape(-1, self._features)
        with _blamed(*self._whose):
            actions = checked_actions(self._policy(rows), (len(rows),), "Its actions")
        return actions.reshape(len(slots), -1)

    def forget(self) -> None:
        """Do nothing: a policy's memory is its own affair."""


class ClassGuest:
    """An `Agent` class in one seat, with an instance in each battle."""

    def __init__(self, kind: Callable[[], Agent], seat: int, lineup: Lineup) -> None:
        self.seats, self._kind, self._lineup = [seat], kind, lineup
        self._whose = name_of(kind), lineup.seats[seat].name
        self._agents: dict[int, Agent] = {}  # by slot
        self._rng = random.Random()

    def ask(self, slots: NDArray[Any], endings: NDArray[np.uint8]) -> NDArray[np.int64]:
        """Return its actions, by battle and seat."""
        (seat,), actions = self.seats, np.zeros((len(slots), 1), np.int64)
        for index in np.flatnonzero(endings == RUNNING).tolist():
            slot = typed(slots, Slot)[index]
            if slot.battle.tick == 0:
                self._agents.pop(index, None)
            if slot.battle.tanks[seat].alive:
                view = view_of(slot.battle, self._lineup, seat)
                with _blamed(*self._whose):
                    actions[index] = checked_action(self._agent(index, slot).act(view), "act()")
        return TURNED[actions].astype(np.int64) if is_turned(self._lineup, seat) else actions

    def forget(self) -> None:
        """Start every instance afresh, as the battles have jumped to another moment."""
        self._agents.clear()

    def _agent(self, index: int, slot: Slot) -> Agent:
        if index not in self._agents:
            agent = self._agents[index] = self._kind()
            vars(agent).setdefault("rng", self._rng)
        # Seeded for each tick, it has no state that a snapshot would miss.
        self._rng.seed(f"{slot.episodes.state} {self.seats} {slot.battle.tick}")
        return self._agents[index]


Guest = PolicyGuest | ClassGuest


def seat_guests(drivers: list[Driver | None], lineup: Lineup, layout: Layout) -> list[Guest]:
    """Return a guest for each policy, and for each seat that a class has."""
    guests: list[Guest] = []
    for seat, driver in enumerate(drivers):
        seats = [other for other, theirs in enumerate(drivers) if _is_same(theirs, driver)]
        if is_agent_class(driver):
            guests.append(ClassGuest(driver, seat, lineup))
        elif callable(driver) and seat == seats[0]:
            guests.append(PolicyGuest(driver, seats, lineup, layout))  # type: ignore[arg-type]
    return guests


def _is_same(one: object, other: object) -> bool:
    """A policy's own `==` means nothing here, but a bound method is made anew at each mention."""
    return one == other if inspect.ismethod(one) and inspect.ismethod(other) else one is other
