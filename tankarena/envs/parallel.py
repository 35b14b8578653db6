"""The PettingZoo parallel env."""

from collections.abc import Mapping
from typing import Any, TypeAlias, TypeVar, Unpack

import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from tankarena.checks import choose
from tankarena.envs.actions import MASKS, checked_action
from tankarena.envs.lone import Lone
from tankarena.envs.observations.observer import Observations
from tankarena.envs.options import RENDER_MODES, Options, set_up
from tankarena.envs.plan import RUNNING, TERMINATED, TRUNCATED
from tankarena.envs.scenarios import ScenarioChoice
from tankarena.envs.seats import NO_SEAT_LEFT
from tankarena.envs.snapshot import Snapshot
from tankarena.replay import Moment
from tankarena.sim.constants import ACTIONS

T = TypeVar("T")
ByAgent: TypeAlias = dict[str, T]
Seen: TypeAlias = ByAgent[NDArray[Any]]
Infos: TypeAlias = ByAgent[dict[str, Any]]

_MASKS = list(MASKS)  # a list is quicker to index than an array


class ParallelTankEnv(Lone, ParallelEnv):  # type: ignore[misc]
    """Every seat of one battle that is not given away, acting at once.

    A destroyed tank stays in `agents`, with `info["alive"]` false, until the battle ends.
    Observations, actions and info are as in `TankEnv`, and info also has an `action_mask`.
    """

    def __init__(
        self, scenario: ScenarioChoice, *, max_cycles: int | None = None, **options: Unpack[Options]
    ) -> None:
        setup = set_up(scenario, options, also=["max_cycles"], render_modes=RENDER_MODES)
        if not setup.agents:
            raise ValueError(NO_SEAT_LEFT)
        super().__init__(setup)
        self.metadata["name"] = setup.scenario.env_id
        self.max_cycles = max_cycles
        self.possible_agents = setup.agents
        self.agents: list[str] = []
        self.observation_spaces: ByAgent[Box] = {
            agent: self._episodes.observer.space() for agent in setup.agents
        }
        self.action_spaces: ByAgent[Discrete[Any]] = {
            agent: Discrete(ACTIONS) for agent in setup.agents
        }

    @property
    def max_cycles(self) -> int | None:
        """The steps after which an episode is truncated."""
        return self._episodes.step_limit

    @max_cycles.setter
    def max_cycles(self, limit: int | None) -> None:
        self._episodes.limit_steps("max_cycles", limit)

    def observation_space(self, agent: str) -> Box:
        """Return an agent's observation space."""
        return choose("agent", agent, self.observation_spaces)

    def action_space(self, agent: str) -> Discrete[Any]:
        """Return an agent's action space."""
        return choose("agent", agent, self.action_spaces)

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Seen, Infos]:
        """Begin an episode. A seed, or `options["maps"]`, holds for this and all later ones."""
        return self._arrive(self._episodes.reset([seed], options))

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Seen, ByAgent[float], ByAgent[bool], ByAgent[bool], Infos]:
        """Play one step, given an action for every agent."""
        agents = self.agents
        if self._episodes.endings.item() != RUNNING:
            raise self._episode_is_over()
        if not isinstance(actions, Mapping) or actions.keys() != self.action_spaces.keys():
            raise self._wrong_agents(actions)
        chosen = np.array([[checked_action(actions[agent], agent) for agent in agents]], np.int64)
        seen, rewards, infos, ending = self._read(self._episodes.step(chosen))
        terminations = dict.fromkeys(agents, ending & TERMINATED != 0)
        return seen, rewards, terminations, dict.fromkeys(agents, ending & TRUNCATED != 0), infos

    def restore(self, saved: Snapshot | Moment) -> tuple[Seen, Infos]:
        """Go to a snapshot or a replay's moment, and return what is seen there."""
        self._episodes.restore(saved)
        return self._arrive(self._episodes.observe())

    def action_masks(self) -> ByAgent[NDArray[np.int8]]:
        """Return each agent's mask, with a 0 for each action whose trigger would do nothing."""
        return dict(zip(self.possible_agents, self._episodes.action_masks()[0], strict=True))

    def events(self) -> ByAgent[dict[str, int]]:
        """Return each agent's event counts for the last step."""
        events = self._episodes.events()
        return {
            agent: {name: counts.item(place) for name, counts in events.items()}
            for place, agent in enumerate(self.possible_agents)
        }

    def _arrive(self, observations: Observations) -> tuple[Seen, Infos]:
        self.agents = list(self.possible_agents)
        seen, _, infos, _ = self._read(observations)
        return seen, infos

    def _read(self, observations: Observations) -> tuple[Seen, ByAgent[float], Infos, int]:
        seen, rewards, infos = {}, {}, {}
        reports = self._episodes.reports.tolist()[0]
        for place, agent in enumerate(self.possible_agents):
            rewards[agent], score, result, alive, abilities = reports[place]
            seen[agent], mask = observations[0, place], _MASKS[abilities].copy()
            infos[agent] = {"alive": alive, "score": score, "result": result, "action_mask": mask}
        if self._has_pools:
            drawn = self._drawn()
            infos = {agent: info | drawn for agent, info in infos.items()}
        ending = self._episodes.endings.item()
        if ending != RUNNING:
            self.agents = []
        if self._window:
            self.render()
        return seen, rewards, infos, ending

    def _wrong_agents(self, actions: object) -> ValueError:
        if not isinstance(actions, Mapping):
            return ValueError(f"Actions must be a dict by agent, not {actions!r:.60}.")
        for agent in actions:
            self.action_space(agent)
        missing = ", ".join(agent for agent in self.agents if agent not in actions)
        return ValueError(f"No action was given for {missing}. Destroyed tanks need one too.")
