"""The scenarios: rows of data over the same rules."""

import dataclasses
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np

from tankarena.checks import choose, whole_number
from tankarena.envs.rewards import RewardChoice, shaped
from tankarena.envs.seats import SeatChoice
from tankarena.maps import MapChoice
from tankarena.replay import Replay
from tankarena.replay.game import Game
from tankarena.sim import rules as simulator
from tankarena.sim.arenas import Needs
from tankarena.sim.constants import (
    ARCADE,
    BLUE,
    FLAGS,
    KILLS,
    MAX_TANKS,
    MISSIONS,
    OBJECTIVES,
    SIEGE,
    SOLID_BASES,
    TARGETS,
)
from tankarena.sim.lineup import Lineup
from tankarena.sim.rules import TANK_CLASSES, Rules

TeamSizes: TypeAlias = int | Sequence[int]

MAX_TEAM = MAX_TANKS // 2
_SIDELINE = 0.0005  # for damage where kills don't win: farming them must pay less than a win
_RULES_OF_SOME = {"base_armor": SOLID_BASES, "wave": (ARCADE,)}  # and their objectives


@dataclass(frozen=True)
class Scenario:
    """Who plays, for what, by which rules and where. `register_scenario` makes more."""

    name: str
    lineup: Lineup
    rules: Rules
    rewards: RewardChoice
    objective: int = KILLS
    opponent: SeatChoice = None  # drives the seats against red, unless the caller says otherwise
    maps: MapChoice = "train"
    equal_tanks: bool = False
    version: int = 0

    @property
    def env_id(self) -> str:
        """The id under which Gymnasium and PettingZoo know it."""
        return f"tankarena/{self.name}-v{self.version}"

    def __deepcopy__(self, memo: object) -> Self:
        """Stay as it is: a registry's deep copy would freeze a policy that is in training."""
        return self

    @property
    def needs(self) -> Needs:
        """What it asks of a map."""
        return Needs(self.lineup, self.objective)

    @property
    def game(self) -> Game:
        """What a replay keeps of it."""
        return Game(
            scenario=self.env_id,
            objective=OBJECTIVES[self.objective],
            team_sizes=self.lineup.team_sizes,
            rules=self.rules.in_full(),
            rules_version=simulator.VERSION,
        )

    def changed(
        self, team_sizes: TeamSizes | None, rules: Rules | Mapping[str, Any] | None
    ) -> Self:
        """Return it with a user's team sizes and overrides of the rules."""
        lineup = self.lineup if team_sizes is None else self._lineup_of(team_sizes)
        in_force = self.rules if rules is None else self.rules.overridden_by(rules)
        for name, objectives in _RULES_OF_SOME.items():
            is_set = getattr(in_force, name) != Rules.model_fields[name].default
            if is_set and self.objective not in objectives:
                raise ValueError(f"rules: {name} has no meaning in {self.name}.")
        if self.objective == ARCADE and any(key.startswith("blue") for key in in_force.tanks):
            raise ValueError(f"rules: In {self.name}, blue's classes come from wave, not tanks.")
        if len(set(lineup.classes(in_force))) > 1 and self.equal_tanks:
            raise ValueError(f"rules: {self.name} is played with equal tanks: give one class.")
        return dataclasses.replace(
            self, lineup=lineup, rules=in_force, rewards=self.rewards_under(in_force)
        )

    def rewards_under(self, rules: Rules) -> RewardChoice:
        """Return its rewards for other rules. Siege's own go by the base's armor."""
        is_scaled = self.objective == SIEGE and self.rewards == _siege_rewards(self.rules)
        return _siege_rewards(rules) if is_scaled else self.rewards

    def _lineup_of(self, given: TeamSizes) -> Lineup:
        sizes = self._sizes_from(given) if isinstance(given, numbers.Integral) else given
        if not isinstance(sizes, list | tuple | np.ndarray) or not 2 <= len(sizes) <= MAX_TANKS:
            raise ValueError(
                f"team_sizes must be a number, (red, blue), or a 1 for each of up to {MAX_TANKS} "
                f"tanks in a free-for-all, not {given!r:.60}."
            )
        if len(sizes) > 2:
            if self.objective != KILLS:
                raise ValueError(f"team_sizes: {self.name} is for two teams, not {len(sizes)}.")
            if any(size != 1 for size in sizes):
                raise ValueError("team_sizes: More than two teams are a free-for-all, of 1 each.")
            return Lineup.each_for_itself(len(sizes))
        red = whole_number("team_sizes: Red's", sizes[0], 1, MAX_TEAM)
        most = MAX_TANKS - red if self.objective in MISSIONS else MAX_TEAM
        return Lineup.teams(red, whole_number("team_sizes: Blue's", sizes[1], 1, most))

    def _sizes_from(self, given: object) -> tuple[int, int]:
        """Take a lone number as red's size, and give blue the size that goes with it."""
        if self.lineup.free_for_all:
            raise ValueError(
                f"team_sizes: {self.name} is a free-for-all. Give a 1 for each tank, not {given}."
            )
        red = whole_number("team_sizes", given, 1, MAX_TEAM)
        blue = {TARGETS: self.lineup.team_sizes[BLUE], ARCADE: 2 + 2 * red}.get(self.objective, red)
        return red, min(blue, MAX_TANKS - red)


ScenarioChoice: TypeAlias = str | Scenario | Replay


def _siege_rewards(rules: Rules) -> dict[str, float]:
    return shaped(point=0.6 / rules.base_armor, damage=_SIDELINE)


# Damage is what a beginner learns from. Where points are many, each pays less.
_SHORT, _LONG = shaped(point=0.2, damage=0.001), shaped(point=0.03, damage=0.001)
_BUILT_IN = (
    Scenario(
        "Targets",
        Lineup.teams(1, 3),
        Rules(duration=30, spawn_shield=0, bonuses=False, tanks={"blue": TANK_CLASSES["basic"]}),
        _SHORT,
        TARGETS,
        opponent="idle",
    ),
    Scenario("Duel", Lineup.teams(1, 1), Rules(duration=60, points_to_win=3), _SHORT),
    Scenario("Battle", Lineup.each_for_itself(6), Rules(duration=180), _LONG),
    Scenario(
        "Blitz",
        Lineup.each_for_itself(3),
        Rules(duration=90, lives=1, ranking="damage", experience=False, rebirth=False),
        _SHORT,
        equal_tanks=True,
    ),
    Scenario("Teams", Lineup.teams(3, 3), Rules(duration=180), _LONG),
    Scenario("Siege", Lineup.teams(3, 3), Rules(duration=180), _siege_rewards(Rules()), SIEGE),
    Scenario(
        "Flags",
        Lineup.teams(3, 3),
        Rules(duration=180, points_to_win=3),
        shaped(point=0.2, damage=_SIDELINE),
        FLAGS,
    ),
    Scenario(
        "Arcade",
        Lineup.teams(1, 4),
        Rules(duration=300, lives=3, base_armor=200),
        shaped(point=0.05, damage=0.001)
        | {"base_damage_dealt": 0.001, "base_damage_taken": -0.001},
        ARCADE,
        opponent="wanderer",
    ),
)
SCENARIOS = {scenario.name: scenario for scenario in _BUILT_IN}
BUILT_IN_NAMES = frozenset(SCENARIOS)


def find_scenario(choice: ScenarioChoice) -> Scenario:
    """Look a scenario up by its name or its env id. A replay stands for the one it is of."""
    if isinstance(choice, Scenario):
        return choice
    if isinstance(choice, Replay):
        return _scenario_of(choice)
    by_id = {scenario.env_id: scenario for scenario in SCENARIOS.values()}
    return by_id.get(str(choice)) or choose("scenario", choice, SCENARIOS)


def _scenario_of(replay: Replay) -> Scenario:
    """Take the rewards and opponent from the scenario of that name, or else of that objective."""
    game, objective = replay.game, OBJECTIVES.index(replay.game.objective)
    name, version = game.name, game.scenario.rpartition("-v")[2]
    alike = [scenario for scenario in SCENARIOS.values() if scenario.objective == objective]
    model = next((scenario for scenario in alike if scenario.name == name), alike[0])
    rules = game.playable_rules()
    rewards = model.rewards_under(rules)
    return Scenario(
        name,
        game.lineup,
        rules,
        rewards,
        objective,
        model.opponent,
        replay.map,
        version=int(version),
    )
