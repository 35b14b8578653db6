"""Weighted agents, from which each episode draws one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeAlias

from tankarena.checks import number
from tankarena.envs.drivers import Driver, checked_driver, checked_name, name_of, numbered

# Agents; or a dict of agent: weight, and of name: (agent, weight).
PoolChoice: TypeAlias = Sequence[Driver] | Mapping[Any, float | tuple[Driver, float]]

MAX_MEMBERS = 1024
MAX_WEIGHT = 1e30


class Member(NamedTuple):
    """One agent of a pool."""

    name: str
    agent: Driver
    weight: float


@dataclass(frozen=True, eq=False)
class Pool:
    """A checked pool. Its role is the option, or the key of `seats`, that it was given as."""

    role: str
    members: tuple[Member, ...]

    @classmethod
    def of(cls, role: str, choice: object) -> Self:
        """Check a `PoolChoice`."""
        try:
            return cls(role, _members(choice))
        except ValueError as error:
            raise ValueError(f"The pool for {role}: {error}") from None


def is_pool(choice: object) -> bool:
    """Tell a `PoolChoice` from one agent."""
    return isinstance(choice, list | tuple | Mapping) and not callable(choice)


def _members(choice: Any) -> tuple[Member, ...]:
    if not is_pool(choice):
        raise ValueError(f"Give a list of agents or a dict of weights, not {choice!r:.60}.")
    if not 1 <= len(choice) <= MAX_MEMBERS:
        raise ValueError(f"It must have 1 to {MAX_MEMBERS:,} agents, not {len(choice):,}.")
    entries = choice.items() if isinstance(choice, Mapping) else [(agent, 1) for agent in choice]
    members = [_member(key, value) for key, value in entries]
    if not any(member.weight for member in members):
        raise ValueError("Every weight is 0.")
    names = numbered([member.name for member in members])
    return tuple(member._replace(name=name) for name, member in zip(names, members, strict=True))


def _member(key: Any, value: Any) -> Member:
    is_named = isinstance(value, list | tuple) and len(value) == 2
    given, weight = value if is_named else (key, value)
    what = f"{key!r:.60} needs a weight, or (agent, weight). A weight"
    weight = number(what, weight, 0, MAX_WEIGHT)
    agent = checked_driver(given)
    return Member(checked_name(key) if is_named else name_of(agent), agent, weight)
