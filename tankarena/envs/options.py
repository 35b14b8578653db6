"""The options that every env takes, and what they settle."""

import dataclasses
import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypedDict

from tankarena.agents import Bot
from tankarena.checks import check_keywords, choose, flag, number, unknown, whole_number
from tankarena.envs.observations.choice import Observation, ObservationChoice
from tankarena.envs.pools import Pool
from tankarena.envs.rewards import RewardChoice, RewardFunction, resolve_rewards
from tankarena.envs.scenarios import Scenario, ScenarioChoice, TeamSizes, find_scenario
from tankarena.envs.seats import Holder, SeatChoice, assign_drivers
from tankarena.maps import Map, MapChoice, find_maps
from tankarena.sim.rules import Rules

MAX_FRAME_SKIP = 60
BATCH_RENDER_MODES = ("rgb_array", "ansi")
RENDER_MODES = (*BATCH_RENDER_MODES, "human")
_RESET_OPTIONS = ("maps", "reset_mask")


class Options(TypedDict, total=False):
    """The keywords of every env. docs/envs.md describes them."""

    maps: MapChoice | None
    rules: Rules | Mapping[str, Any] | None
    team_sizes: TeamSizes | None
    opponent: SeatChoice
    teammate: SeatChoice
    seats: Mapping[str, SeatChoice] | None
    observation: ObservationChoice
    frame_skip: int
    sticky_actions: float
    rewards: RewardChoice
    render_mode: str | None
    render_size: int
    render_hud: bool
    render_view: str | None


@dataclass(frozen=True)
class Setup:
    """A scenario with its options checked and resolved."""

    scenario: Scenario  # with the user's team sizes and rules
    maps: tuple[Map, ...]
    drivers: list[Holder]  # by seat
    observation: Observation
    frame_skip: int
    sticky_actions: float
    reward_weights: dict[str, float]
    reward_function: RewardFunction | None
    render_mode: str | None
    render_size: int
    render_hud: bool
    render_view: str | None

    @property
    def caller_seats(self) -> list[int]:
        """The seats that the caller drives."""
        return [seat for seat, driver in enumerate(self.drivers) if driver is None]

    @property
    def agents(self) -> list[str]:
        """The names of the caller's seats."""
        return [self.scenario.lineup.seats[seat].name for seat in self.caller_seats]

    def hurried(self) -> Self:
        """Return it with the longest steps, if only bots play: they act in every tick anyway."""
        only_bots = all(isinstance(driver, Bot) for driver in self.drivers)
        return dataclasses.replace(self, frame_skip=MAX_FRAME_SKIP) if only_bots else self

    def with_pools_emptied(self) -> Self:
        """Return it with only "idle" in each pool."""
        pools = {
            pool.role: Pool.of(pool.role, ["idle"])
            for pool in self.drivers
            if isinstance(pool, Pool)
        }
        drivers = [pools[each.role] if isinstance(each, Pool) else each for each in self.drivers]
        return dataclasses.replace(self, drivers=drivers)


def set_up(
    choice: ScenarioChoice,
    options: Options,
    *,
    also: Sequence[str] = (),
    render_modes: Sequence[str] = BATCH_RENDER_MODES,
    one_learner: bool = False,
) -> Setup:
    """Check and resolve a user's options. `also` names those that the interface takes itself."""
    check_keywords(options, [*Options.__annotations__, *also])
    if options.get("render_mode") is not None:
        choose("render_mode", options["render_mode"], dict.fromkeys(render_modes))
    if options.get("render_view") is not None and options.get("render_mode") in (None, "ansi"):
        raise ValueError('render_view needs render_mode="rgb_array" or "human".')
    scenario = find_scenario(choice).changed(options.get("team_sizes"), options.get("rules"))
    maps = options.get("maps")
    rewards = resolve_rewards(options.get("rewards", "default"), scenario.rewards)
    given = options.get("seats"), options.get("opponent"), options.get("teammate")
    return Setup(
        scenario=scenario,
        maps=find_maps(scenario.maps if maps is None else maps),
        drivers=assign_drivers(scenario.lineup, *given, scenario.opponent, one_learner),
        observation=Observation.of(options.get("observation", "features")),
        frame_skip=whole_number("frame_skip", options.get("frame_skip", 1), 1, MAX_FRAME_SKIP),
        sticky_actions=number("sticky_actions", options.get("sticky_actions", 0), 0, 1),
        reward_weights={} if callable(rewards) else rewards,
        reward_function=rewards if callable(rewards) else None,
        render_mode=options.get("render_mode"),
        render_size=options.get("render_size", 512),
        render_hud=flag("render_hud", options.get("render_hud", True)),
        render_view=options.get("render_view"),
    )


def reset_option(options: object, name: str) -> Any:
    """Look up one of `reset`'s options. Other keys are left to wrappers, unless they are typos."""
    if options is None:
        return None
    if not isinstance(options, Mapping):
        raise ValueError(f"The options of reset() must be a dict, not {options!r:.60}.")
    for key in options:
        if key not in _RESET_OPTIONS and difflib.get_close_matches(
            str(key), _RESET_OPTIONS, 1, 0.8
        ):
            raise ValueError(unknown("option of reset()", key, _RESET_OPTIONS))
    return options.get(name)
