"""The seats of a battle, and their teams."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from tankarena.checks import choose
from tankarena.sim.rules import Rules, TankClass

T = TypeVar("T")


@dataclass(frozen=True)
class Seat:
    """A place in a battle."""

    name: str
    team: int
    team_name: str


@dataclass(frozen=True)
class Lineup:
    """The seats of a battle, in the order of its tanks."""

    seats: tuple[Seat, ...]
    free_for_all: bool

    @classmethod
    def teams(cls, red: int, blue: int) -> "Lineup":
        """Seat red against blue."""
        sides = enumerate((("red", red), ("blue", blue)))
        seats = (Seat(f"{name}_{i}", team, name) for team, (name, n) in sides for i in range(n))
        return cls(tuple(seats), free_for_all=False)

    @classmethod
    def each_for_itself(cls, tanks: int) -> "Lineup":
        """Seat a free-for-all."""
        seats = (Seat(f"tank_{i}", i, f"tank_{i}") for i in range(tanks))
        return cls(tuple(seats), free_for_all=True)

    @classmethod
    def of_sizes(cls, sizes: Sequence[int]) -> "Lineup":
        """Undo `team_sizes`. More than two teams are a free-for-all."""
        return cls.teams(*sizes) if len(sizes) == 2 else cls.each_for_itself(len(sizes))

    @property
    def team_sizes(self) -> tuple[int, ...]:
        """How many seats each team has."""
        return tuple(Counter(seat.team for seat in self.seats).values())

    @property
    def team_names(self) -> list[str]:
        """The teams' names, in the order of their numbers."""
        return list(dict.fromkeys(seat.team_name for seat in self.seats))

    def index_of(self, name: object, what: str = "seat") -> int:
        """Look a seat up by its name. `what` is for the message."""
        return choose(what, name, {seat.name: index for index, seat in enumerate(self.seats)})

    def assign(self, given: Mapping[str, T], defaults: Sequence[T]) -> list[T]:
        """Give each seat its value from `given`: by its name, else its team's, else "all"."""
        keys = dict.fromkeys(["all", *self.team_names, *(seat.name for seat in self.seats)])
        for key in given:
            choose("seat or team", key, keys)
        return [
            given.get(seat.name, given.get(seat.team_name, given.get("all", default)))
            for seat, default in zip(self.seats, defaults, strict=True)
        ]

    def classes(self, rules: Rules) -> list[TankClass]:
        """Return each seat's tank class."""
        return self.assign(rules.tanks, [TankClass()] * len(self.seats))
