"""Agents under the names that results and errors give them."""

import functools
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, Self

import cloudpickle

from tankarena.agents import Bot
from tankarena.agents.network import Network
from tankarena.envs.drivers import (
    Driver,
    checked_driver,
    checked_name,
    name_of,
    numbered,
    unwrapped,
)
from tankarena.envs.guests import AgentError
from tankarena.envs.pools import is_pool

MAX_AGENTS = 64

Agents = Sequence[Driver] | Mapping[str, Driver]


@dataclass(frozen=True)
class Entrant:
    """A named agent. On its way to another process, the agent is bytes."""

    name: str
    agent: Driver | bytes

    @classmethod
    def of(cls, agent: Any) -> Self:
        """Check an agent, and give it its own name."""
        if is_pool(agent):
            raise ValueError(
                "A score is against one agent, not a pool. Score each, or hold a tournament."
            )
        checked = checked_driver(agent)
        return cls(name_of(checked), checked)

    @property
    def origin(self) -> str:
        """A bot's name and skill, a network's id, or where a user's function or class lies.

        A partial adds its arguments.
        """
        agent = self.driver
        if isinstance(agent, Bot):
            return str(agent)
        if isinstance(agent, Network):
            return f"network {agent.id}"
        code = unwrapped(agent)
        named = code if hasattr(code, "__qualname__") else type(code)
        place = f"{getattr(named, '__module__', '')}:{getattr(named, '__qualname__', '')}"
        if not isinstance(agent, functools.partial):
            return place
        keywords = (f"{key}={_shown(value)}" for key, value in sorted(agent.keywords.items()))
        return f"{place}({', '.join([*map(_shown, agent.args), *keywords])})"

    def packed(self) -> "Entrant":
        """Return it ready to travel. Lambdas and a notebook's classes go by value."""
        try:
            return Entrant(self.name, cloudpickle.dumps(self.agent))
        except Exception as error:
            raise AgentError(
                f"The agent {self.name!r} cannot be pickled for a worker: {error}. Have it open "
                "what it needs on its first call, or use a ThreadPoolExecutor."
            ) from error

    @functools.cached_property
    def driver(self) -> Driver:
        """The agent, unpacked if it has travelled."""
        if not isinstance(self.agent, bytes):
            return self.agent
        try:
            driver: Driver = cloudpickle.loads(self.agent)
        except Exception as error:
            raise AgentError(
                f"A worker cannot load the agent {self.name!r}: {type(error).__name__}: {error}"
            ) from error
        return driver


def _shown(argument: object) -> str:
    """Write a plain value, or else its type: the same in every process."""
    is_plain = isinstance(argument, str | numbers.Number | PurePath | None)
    return str(argument) if is_plain else f"<{type(argument).__name__}>"


def enter(agents: Agents, least: int) -> list[Entrant]:
    """Check a tournament's agents. In a list, a name that is taken gets a number: "hunter #2"."""
    if isinstance(agents, str) or not isinstance(agents, Sequence | Mapping):
        raise ValueError(
            f"agents must be a list, or a dict of names to agents, not {agents!r:.60}."
        )
    if not least <= len(agents) <= MAX_AGENTS:
        raise ValueError(
            f"A tournament in this scenario takes {least} to {MAX_AGENTS} agents, "
            f"not {len(agents)}."
        )
    if isinstance(agents, Mapping):
        return [Entrant(checked_name(name), checked_driver(a)) for name, a in agents.items()]
    entrants = [Entrant.of(agent) for agent in agents]
    names = numbered([entrant.name for entrant in entrants])
    return [Entrant(checked_name(n), e.agent) for n, e in zip(names, entrants, strict=True)]
