"""A fast multi-agent tank battlefield for reinforcement learning."""

import importlib
from typing import TYPE_CHECKING

from tankarena import stream
from tankarena.agents import BOTS, Bot
from tankarena.agents.network import Network
from tankarena.art.contact_sheet import mosaic
from tankarena.envs.aec import AECTankEnv
from tankarena.envs.agent import Agent, action
from tankarena.envs.batch import BatchEnv
from tankarena.envs.exhibition import play
from tankarena.envs.guests import AgentError
from tankarena.envs.parallel import ParallelTankEnv
from tankarena.envs.recording import Recording
from tankarena.envs.registry import register as _register
from tankarena.envs.registry import register_scenario
from tankarena.envs.scenarios import SCENARIOS, Scenario
from tankarena.envs.snapshot import Snapshot
from tankarena.maps import Map, MapBuilder, MapError, find_maps, generate_map
from tankarena.render import write_video
from tankarena.replay import Moment, Replay, ReplayError, Video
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
    "Evaluation",
    "Map",
    "MapBuilder",
    "MapError",
    "Moment",
    "Network",
    "Recording",
    "Replay",
    "ReplayError",
    "Rules",
    "Scenario",
    "Snapshot",
    "TankClass",
    "Tournament",
    "Video",
    "action",
    "env",
    "evaluate",
    "find_maps",
    "generate_map",
    "mosaic",
    "parallel_env",
    "play",
    "register_scenario",
    "stream",
    "tournament",
    "write_video",
]

# These need pandas, so they are imported on first use.
_EVALUATION_MODULES = {
    "Evaluation": "scoring",
    "Tournament": "standings",
    "evaluate": "scoring",
    "tournament": "round_robin",
}
if TYPE_CHECKING:
    from tankarena.evaluation.round_robin import tournament
    from tankarena.evaluation.scoring import Evaluation, evaluate
    from tankarena.evaluation.standings import Tournament
else:

    def __getattr__(name: str) -> object:
        if name == "analysis":
            return importlib.import_module("tankarena.analysis")
        if name not in _EVALUATION_MODULES:
            raise AttributeError(f"module 'tankarena' has no attribute {name!r}")
        module = importlib.import_module(f"tankarena.evaluation.{_EVALUATION_MODULES[name]}")
        return getattr(module, name)

    def __dir__() -> list[str]:
        return [*globals(), *_EVALUATION_MODULES]


# PettingZoo's names for the two.
parallel_env = ParallelTankEnv
env = AECTankEnv

for _scenario in SCENARIOS.values():
    _register(_scenario)
