"""The scenarios: rows of data over the same rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tankarena.checks import choose
from tankarena.sim.opening import Lineup
from tankarena.sim.rules import Rules


@dataclass(frozen=True)
class Scenario:
    """Who plays, by which rules."""

    name: str
    lineup: Lineup
    rules: Rules
    shaping: float = 1.0  # scales the default reward's lesser terms, so that the result dominates
    equal_tanks: bool = False

    @property
    def env_id(self) -> str:
        """The id under which Gymnasium and PettingZoo know it."""
        return f"tankarena/{self.name}-v0"

    def rules_with(self, overrides: Rules | Mapping[str, Any] | None) -> Rules:
        """Return its rules with a user's overrides."""
        rules = self.rules if overrides is None else self.rules.overridden_by(overrides)
        if len(set(self.lineup.classes(rules))) > 1 and self.equal_tanks:
            raise ValueError(f"rules: {self.name} is played with equal tanks: give one class.")
        return rules


SCENARIOS = {
    scenario.name: scenario
    for scenario in (
        Scenario("Duel", Lineup.teams(1, 1), Rules(duration=60, points_to_win=3)),
        Scenario("Teams", Lineup.teams(3, 3), Rules(duration=180), shaping=0.05),
        Scenario("Battle", Lineup.each_for_itself(6), Rules(duration=180), shaping=0.05),
        Scenario(
            "Blitz",
            Lineup.each_for_itself(3),
            Rules(duration=90, lives=1, ranking="damage", experience=False, rebirth=False),
            equal_tanks=True,
        ),
    )
}


def find_scenario(name: str) -> Scenario:
    """Look a scenario up by its name or its env id."""
    by_id = {scenario.env_id: scenario for scenario in SCENARIOS.values()}
    return by_id.get(str(name)) or choose("scenario", name, SCENARIOS)
