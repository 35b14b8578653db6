"""What can drive a tank."""

import functools
import inspect
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeAlias, TypeGuard

from numpy.typing import ArrayLike, NDArray

from tankarena.agents import BOTS, Bot
from tankarena.agents.network import LEARNED, SUFFIX, Network
from tankarena.checks import choose
from tankarena.envs.agent import Agent

Policy: TypeAlias = Callable[[NDArray[Any]], ArrayLike]  # n observations -> n actions


class Model(Protocol):
    """What Stable-Baselines3 trains."""

    def predict(self, observation: Any) -> Any:
        """Return actions, and a recurrent state."""


Driver: TypeAlias = str | os.PathLike[str] | Bot | Network | Policy | Model | Callable[[], Agent]

MAX_NAME_LENGTH = 100


def unwrapped(driver: object) -> object:
    """Look through a `functools.partial`."""
    return driver.func if isinstance(driver, functools.partial) else driver


def is_agent_class(driver: object) -> TypeGuard[Callable[[], Agent]]:
    """Tell whether a driver is a subclass of `Agent`, or a partial of one."""
    kind = unwrapped(driver)
    return isinstance(kind, type) and issubclass(kind, Agent)


def is_model(driver: object) -> bool:
    """Tell whether a driver is a model or a policy of Stable-Baselines3's."""
    return not isinstance(driver, type) and all(
        hasattr(driver, member) for member in ("predict", "observation_space")
    )


def is_network_file(driver: str | os.PathLike[str]) -> bool:
    """Tell a file's path from an agent's name."""
    return not isinstance(driver, str) or Path(driver).suffix.lower() == SUFFIX


def is_same(one: object, other: object) -> bool:
    """A policy's own `==` means nothing here, but our agents and bound methods are made anew."""
    if isinstance(one, Network) and isinstance(other, Network):
        return one.id == other.id
    by_value = all(isinstance(each, Bot) or inspect.ismethod(each) for each in (one, other))
    return one == other if by_value else one is other


def checked_driver(driver: Driver) -> Driver:
    """Turn a name or a path into what it stands for, and refuse what cannot drive."""
    if isinstance(driver, str | os.PathLike):
        return Network.load(driver) if is_network_file(driver) else _named(str(driver))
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
    if not (isinstance(driver, Bot) or callable(driver) or is_model(driver)):
        raise ValueError(
            f"An agent is a bot's name, a batched callable or an Agent class, not {driver!r:.60}."
        )
    return driver


def _named(text: str) -> Bot | Network:
    name = text.partition("@")[0]
    choose("bot", name, dict.fromkeys([*BOTS, LEARNED]))
    if name == LEARNED and text != name:
        raise ValueError(f"Only scripted bots have a skill: give {LEARNED!r}, not {text!r:.60}.")
    return Network.learned() if name == LEARNED else Bot.parse(text)


def name_of(driver: Driver) -> str:
    """Return what to call a checked driver in messages and tables."""
    if isinstance(driver, Bot | Network):
        return str(driver) if isinstance(driver, Bot) else driver.name
    named = unwrapped(driver)
    return str(getattr(named, "__name__", type(named).__name__))


def numbered(names: Sequence[str]) -> list[str]:
    """Give a number to each name that is taken: "hunter #2"."""
    unique: dict[str, None] = {}
    for own in names:
        choices = (f"{own} #{n}" if n > 1 else own for n in range(1, len(names) + 1))
        unique[next(name for name in choices if name not in unique)] = None
    return list(unique)


def checked_name(name: object) -> str:
    """Refuse what cannot name an agent in a table."""
    if isinstance(name, str) and name.isprintable() and 0 < len(name.strip()) <= MAX_NAME_LENGTH:
        return name
    raise ValueError(
        f"An agent's name is 1 to {MAX_NAME_LENGTH} printable characters, not {name!r:.60}."
    )
