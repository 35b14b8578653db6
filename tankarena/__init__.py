"""A fast multi-agent tank battlefield for reinforcement learning."""

from tankarena.agents import BOTS, Bot
from tankarena.envs.aec import AECTankEnv
from tankarena.envs.agent import Agent, action
from tankarena.envs.batch import BatchEnv
from tankarena.envs.guests import AgentError
from tankarena.envs.parallel import ParallelTankEnv
from tankarena.envs.registry import register as _register
from tankarena.envs.registry import register_scenario
from tankarena.envs.scenarios import SCENARIOS, Scenario
from tankarena.envs.snapshot import Snapshot
from tankarena.maps import Map, MapBuilder, MapError, find_maps, generate_map
from tankarena.render import write_video
from tankarena.sim.rules import Rules, TankClass
from tankarena.sim.state import EVENTS

__version__ = "0.1.0"
__all__ = [
    "BOTS",
    "EVENTS",
    "SCENARIOS",
    "Agent",
    "AgentError",
    "BatchEnv",
    "Bot",
    "Map",
    "MapBuilder",
    "MapError",
    "Rules",
    "Scenario",
    "Snapshot",
    "TankClass",
    "action",
    "env",
    "find_maps",
    "generate_map",
    "parallel_env",
    "register_scenario",
    "write_video",
]

# PettingZoo's names for the two.
parallel_env = ParallelTankEnv
env = AECTankEnv

for _scenario in SCENARIOS.values():
    _register(_scenario)
