"""Makes scenarios known to Gymnasium and PettingZoo: ours, and users' own."""

import dataclasses
import re
from collections.abc import Mapping
from typing import Any

import gymnasium
import pettingzoo

from tankarena.checks import whole_number
from tankarena.envs.episodes import Episodes
from tankarena.envs.options import set_up
from tankarena.envs.rewards import RewardChoice, resolve_rewards
from tankarena.envs.scenarios import BUILT_IN_NAMES, SCENARIOS, Scenario, TeamSizes, find_scenario
from tankarena.envs.seats import SeatChoice
from tankarena.maps import MapChoice, find_maps
from tankarena.sim.rules import Rules


def register_scenario(
    name: str,
    *,
    like: str | Scenario = "Teams",
    team_sizes: TeamSizes | None = None,
    rules: Rules | Mapping[str, Any] | None = None,
    maps: MapChoice | None = None,
    rewards: RewardChoice = "default",
    opponent: SeatChoice = None,
    version: int = 0,
) -> Scenario:
    """Add a scenario, as `name` and as `tankarena/<name>-v<version>`, or replace one of yours.

    It has the objective of the scenario that it is `like`, and whatever else is not given here.
    The other keywords are the envs' options of the same names, and become their defaults.
    """
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z]\w{0,63}", name, re.ASCII):
        raise ValueError(
            f"A scenario's name is a word of up to 64 letters and digits, not {name!r}."
        )
    if name in BUILT_IN_NAMES:
        raise ValueError(f"{name} is a built-in scenario. Give yours another name.")
    model = find_scenario(like).changed(team_sizes, rules)
    scenario = dataclasses.replace(
        model,
        name=name,
        maps=model.maps if maps is None else find_maps(maps),
        rewards=resolve_rewards(rewards, model.rewards),
        opponent=model.opponent if opponent is None else opponent,
        version=whole_number("version", version, 0, 9999),
    )
    Episodes(set_up(scenario, {}), 1)  # refuses now what every env of it would refuse
    if name in SCENARIOS:
        _unregister(SCENARIOS[name].env_id)
    SCENARIOS[name] = scenario
    register(scenario)
    return scenario


def register(scenario: Scenario) -> None:
    """Register a scenario under its env id, with entry points as strings."""
    # A user's own goes whole, so that a spec works in a process that has not registered it.
    kwargs = {"scenario": scenario.name if scenario.name in BUILT_IN_NAMES else scenario}
    env_id = scenario.env_id
    _unregister(env_id)
    gymnasium.register(
        env_id,
        entry_point="tankarena.envs.single:TankEnv",
        vector_entry_point="tankarena.envs.vector:VectorTankEnv",
        kwargs=kwargs,
        order_enforce=False,  # the env does so itself, and can also start from `restore`
        disable_env_checker=True,  # it passes the full checker
    )
    pettingzoo.register(
        "parallel", env_id, "tankarena.envs.parallel:ParallelTankEnv", kwargs=kwargs
    )
    pettingzoo.register("aec", env_id, "tankarena.envs.aec:AECTankEnv", kwargs=kwargs)


def _unregister(env_id: str) -> None:
    for registry in (gymnasium.registry, pettingzoo.parallel_registry, pettingzoo.aec_registry):
        registry.pop(env_id, None)
