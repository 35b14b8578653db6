"""Asks the agents that run in Python for their actions: each once a step, for all its tanks."""

import contextlib
import functools
import itertools
import random
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tankarena.agents.network import Network, Sampler
from tankarena.envs.actions import TURNED, checked_action, checked_actions
from tankarena.envs.agent import Agent
from tankarena.envs.dice import SAMPLING, rolls
from tankarena.envs.drivers import Driver, Policy, is_agent_class, is_model, is_same, unwrapped
from tankarena.envs.models import ModelPolicy
from tankarena.envs.observations.choice import Observation
from tankarena.envs.observations.layout import Layout
from tankarena.envs.observations.observer import Observations, Observer
from tankarena.envs.observations.viewers import is_turned
from tankarena.envs.options import Setup
from tankarena.envs.plan import RUNNING, Slot
from tankarena.envs.turn import Turn
from tankarena.jit import typed
from tankarena.sim.constants import NOBODY
from tankarena.sim.describe import view_of


class AgentError(ValueError):
    """A user's agent raised, or gave a wrong answer. The message names it and its seat."""

    seat: str  # of an agent that failed in play

    @classmethod
    def caused_by(cls, cause: BaseException | None, agent: str, seat: str) -> Self:
        """Blame an agent for what it raised."""
        error = cls(f"The agent {agent!r} in {seat} failed: {type(cause).__name__}: {cause}")
        error.seat = seat
        return error


@contextlib.contextmanager
def _blamed(agent: str, seat: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise AgentError.caused_by(error, agent, seat) from error


class PolicyGuest:
    """A batched callable or a model. It sees as the caller does, unless it has an `observation`."""

    def __init__(self, policy: Policy, name: str, usual: Observation) -> None:
        self.agent, self._name = policy, name
        self._model = ModelPolicy(policy) if is_model(policy) else None
        bearers = policy, unwrapped(policy), getattr(unwrapped(policy), "__self__", None)
        wishes = (getattr(bearer, "observation", None) for bearer in bearers)
        own = next((wish for wish in wishes if isinstance(wish, str | Mapping)), None)
        self._observation = usual if own is None else Observation.of(own)

    def ask(self, turn: Turn) -> NDArray[np.int64]:
        """Return each row's action."""
        rows = turn.observe(self._observation)
        with _blamed(self._name, turn.lineup.seats[turn.seats[0]].name):
            actions = self._model(rows, turn) if self._model else self.agent(rows)
            return checked_actions(actions, (len(rows),), "Its actions")

    def forget(self) -> None:
        """Drop a model's earlier frames. A callable's memory is its own affair."""
        if self._model:
            self._model.stacks.clear()


class NetworkGuest:
    """A `Network`, whose dice are the episode's."""

    def __init__(self, network: Network, layout: Layout) -> None:
        self.agent, self._act = network, Sampler(network, list(layout))
        self._observation = Observation.of("features")

    def ask(self, turn: Turn) -> NDArray[np.int64]:
        """Return each row's action."""
        luck = rolls(turn.slots, turn.indices, turn.seats, SAMPLING)
        luck[turn.endings[turn.indices] != RUNNING] = np.nan
        return self._act(turn.observe(self._observation), luck)

    def forget(self) -> None:
        """Do nothing: it has no memory."""


class ClassGuest:
    """An `Agent` class, with an instance for each of its tanks."""

    def __init__(self, kind: Callable[[], Agent], name: str) -> None:
        self.agent, self._name = kind, name
        self._instances: dict[tuple[int, int], Agent] = {}  # by slot and seat
        self._rng = random.Random()

    def ask(self, turn: Turn) -> NDArray[np.int64]:
        """Return each row's action."""
        actions = np.zeros(len(turn.indices), np.int64)
        for row in np.flatnonzero(turn.endings[turn.indices] == RUNNING).tolist():
            index, seat = turn.indices.item(row), turn.seats.item(row)
            slot = typed(turn.slots, Slot)[index]
            if slot.battle.tick == 0:
                self._instances.pop((index, seat), None)
            if slot.battle.tanks[seat].alive:
                view = view_of(slot.battle, turn.lineup, seat)
                with _blamed(self._name, turn.lineup.seats[seat].name):
                    action = checked_action(self._instance(index, seat, slot).act(view), "act()")
                actions[row] = TURNED[action] if is_turned(turn.lineup, seat) else action
        return actions

    def forget(self) -> None:
        """Start every instance afresh."""
        self._instances.clear()

    def _instance(self, index: int, seat: int, slot: Slot) -> Agent:
        if (index, seat) not in self._instances:
            agent = self._instances[index, seat] = self.agent()
            vars(agent).setdefault("rng", self._rng)
        # Seeded for each tick, it has no state that a snapshot would miss.
        self._rng.seed(f"{slot.episodes.state} {seat} {slot.battle.tick}")
        return self._instances[index, seat]


Guest = PolicyGuest | NetworkGuest | ClassGuest


class Guests:
    """All the guests of a batch, each under a key.

    Attributes:
        seats: Those that a guest may have.
    """

    def __init__(self, setup: Setup, layout: Layout, seats: list[int], threads: int) -> None:
        self.seats, self._seats = seats, np.array(seats, np.int64)
        self._lineup, self._usual = setup.scenario.lineup, setup.observation
        self._layout, self._threads = layout, threads
        self._guests: dict[int, Guest] = {}
        self._observers: dict[Observation, Observer] = {}

    def admit(self, agent: Driver, name: str) -> int:
        """Return an agent's key, or raise if it cannot play here."""
        for key, guest in self._guests.items():
            if is_same(guest.agent, agent):
                return key
        key = next(key for key in itertools.count() if key not in self._guests)
        self._guests[key] = self._guest_for(agent, name)
        return key

    def _guest_for(self, agent: Any, name: str) -> Guest:
        if isinstance(agent, Network):
            return NetworkGuest(agent, self._layout)
        if is_agent_class(agent):
            return ClassGuest(agent, name)
        return PolicyGuest(agent, name, self._usual)

    def keep_only(self, keys: Collection[int]) -> None:
        """Let go of all the others."""
        self._guests = {key: guest for key, guest in self._guests.items() if key in keys}

    def forget(self) -> None:
        """Have every guest forget the past, as the battles have jumped to another moment."""
        for guest in self._guests.values():
            guest.forget()

    def ask(
        self, keys: NDArray[np.int32], slots: NDArray[Any], endings: NDArray[np.uint8]
    ) -> NDArray[np.int64]:
        """Return the actions for `seats` in each slot, given the key of the guest in each."""
        keys, actions = keys.ravel(), np.zeros(keys.shape, np.int64)
        seen: dict[Observation, Observations] = {}

        def observe(rows: NDArray[np.intp], choice: Observation) -> Observations:
            if choice not in seen:
                wanted = np.flatnonzero((keys.reshape(actions.shape) != NOBODY).any(axis=1))
                seen[choice] = self._observe(choice, wanted, slots)
            return seen[choice] if len(rows) == len(keys) else seen[choice].take(rows, axis=0)

        for key, guest in self._guests.items():
            (rows,) = (keys == key).nonzero()
            if len(rows):
                indices, places = np.divmod(rows, len(self.seats))
                own = indices, self._seats[places], functools.partial(observe, rows)
                actions.put(rows, guest.ask(Turn(self._lineup, slots, endings, *own)))
        return actions

    def _observe(
        self, choice: Observation, wanted: NDArray[np.int64], slots: NDArray[Any]
    ) -> Observations:
        """Return a row for each of `seats` in each slot. Only the wanted slots' are written."""
        if choice not in self._observers:
            made_for = self._lineup, self._layout, self.seats, len(slots)
            self._observers[choice] = Observer(choice, *made_for)
        observer = self._observers[choice]
        observer.write(wanted, slots["battle"], observations := observer.new(), self._threads)
        return observations.reshape(-1, *observer.shape[2:])
