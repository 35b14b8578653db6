"""What a replay says of its battle, besides the map, the actions and the states."""

import functools
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, model_validator

from tankarena.checks import Model, choose
from tankarena.sim import rules as current
from tankarena.sim.constants import KILLS, MAX_TANKS, OBJECTIVES, SECOND
from tankarena.sim.lineup import Lineup

MAX_TICKS = 2 * 60 * 60 * SECOND


class ReplayError(ValueError):
    """A replay is damaged, or cannot do what was asked. The message says why."""


class Game(Model):
    """All that settles how a battle is played, but its map and dice."""

    scenario: Annotated[str, Field(pattern=r"^tankarena/[A-Za-z]\w{0,63}-v[0-9]{1,4}$")]
    objective: str
    team_sizes: Annotated[tuple[Annotated[int, Field(ge=1)], ...], Field(min_length=2)]
    rules: dict[str, Any]  # as plain data, which outlives any change to `Rules`
    rules_version: int

    @property
    def name(self) -> str:
        """The scenario's, as in "Teams"."""
        return self.scenario.removeprefix("tankarena/").rpartition("-v")[0]

    @functools.cached_property
    def lineup(self) -> Lineup:
        """The seats."""
        return Lineup.of_sizes(self.team_sizes)

    def playable_rules(self) -> current.Rules:
        """Return the rules, provided that this simulator plays by them."""
        if self.rules_version != current.VERSION:
            raise ReplayError(
                f"The replay was played under rules version {self.rules_version}, and this "
                f"tankarena has version {current.VERSION}. It can be watched and analysed, but "
                "not verified or continued."
            )
        return current.Rules.parse(self.rules)

    @model_validator(mode="after")
    def _check_seats(self) -> Self:
        choose("objective", self.objective, dict.fromkeys(OBJECTIVES))
        sizes = self.team_sizes
        is_free_for_all = max(sizes) == 1 and self.objective == OBJECTIVES[KILLS]
        if sum(sizes) > MAX_TANKS or (len(sizes) > 2 and not is_free_for_all):
            raise ValueError(f"No battle for {self.objective} has teams of {sizes!r:.60}.")
        return self


class Outcome(NamedTuple):
    """How things stand after the last tick. Each list is by seat."""

    over: bool
    result: list[int]
    points: list[int]
    team_damage: list[int]
