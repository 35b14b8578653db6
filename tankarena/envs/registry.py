"""Makes every scenario known to Gymnasium and PettingZoo."""

import gymnasium
import pettingzoo

from tankarena.envs.scenarios import Scenario


def register(scenario: Scenario) -> None:
    """Register a scenario under its env id, with entry points as strings."""
    env_id, kwargs = scenario.env_id, {"scenario": scenario.name}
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
