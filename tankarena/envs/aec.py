"""The PettingZoo AEC env.

`parallel_to_aec` would pass PettingZoo's tests, but it keeps a turn's state where a snapshot cannot
reach it, and reports a wrong action only when the last agent has acted.
"""

import copy
from dataclasses import dataclass, field
from typing import Any, Unpack

import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray
from pettingzoo import AECEnv

from tankarena.envs.actions import checked_action
from tankarena.envs.options import Options
from tankarena.envs.parallel import Infos, ParallelTankEnv, Seen
from tankarena.envs.plan import TERMINATED, TRUNCATED
from tankarena.envs.scenarios import ScenarioChoice
from tankarena.envs.snapshot import Snapshot
from tankarena.replay import Moment

_TURN = (
    "agents", "agent_selection", "rewards", "_cumulative_rewards",
    "terminations", "truncations", "infos", "_seen", "_pending",
)  # fmt: skip
# What is the same whether agents act in turn or at once.
_SHARED = frozenset({
    "describe", "events", "action_masks", "rules", "observation_spaces", "action_spaces",
    "feature_layout", "state_layout", "reward_weights", "set_maps", "set_skill",
    "channels", "pool_names", "set_pool", "record",
})  # fmt: skip


@dataclass(frozen=True)
class TurnSnapshot:
    """A snapshot of the battle, and of how far the agents have got through their turns."""

    battle: Snapshot
    agents: list[str]
    ending: int
    turn: dict[str, Any] = field(repr=False)


class AECTankEnv(AECEnv):  # type: ignore[misc]
    """`ParallelTankEnv` with the agents taking turns. A step is played after the last."""

    agent_selection: str
    terminations: dict[str, bool]
    truncations: dict[str, bool]
    _cumulative_rewards: dict[str, float]
    _pending: dict[str, int]  # the actions given so far in this round

    def __init__(
        self, scenario: ScenarioChoice, *, max_cycles: int | None = None, **options: Unpack[Options]
    ) -> None:
        self._parallel = parallel = ParallelTankEnv(scenario, max_cycles=max_cycles, **options)
        self.metadata = parallel.metadata | {"is_parallelizable": True}
        self.render_mode, self.state_space = parallel.render_mode, parallel.state_space
        self.possible_agents = parallel.possible_agents
        self.agents: list[str] = []

    def __getattr__(self, name: str) -> Any:
        if name in _SHARED:
            return getattr(self._parallel, name)
        hint = " before reset()" if name in _TURN else ""
        raise AttributeError(f"{type(self).__name__} has no {name!r}{hint}.")

    @property
    def max_cycles(self) -> int | None:
        """The rounds of turns after which an episode is truncated."""
        return self._parallel.max_cycles

    @max_cycles.setter
    def max_cycles(self, limit: int | None) -> None:
        self._parallel.max_cycles = limit

    def observation_space(self, agent: str) -> Box:
        """Return an agent's observation space."""
        return self._parallel.observation_space(agent)

    def action_space(self, agent: str) -> Discrete[Any]:
        """Return an agent's action space."""
        return self._parallel.action_space(agent)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin an episode. A seed, or `options["maps"]`, holds for this and all later ones."""
        self._take_up(*self._parallel.reset(seed, options))

    def step(self, action: Any) -> None:
        """Take the selected agent's action: None once the episode has ended."""
        if not self.agents:
            raise self._parallel._episode_is_over()
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        pending = self._pending | {agent: checked_action(action, agent)}
        if len(pending) == len(self.agents):
            self._begin_round(*self._parallel.step(pending))
        else:
            self._pending, self.agent_selection = pending, self.agents[len(pending)]
            self._cumulative_rewards[agent] = 0.0
            self.rewards = dict.fromkeys(self.agents, 0.0)

    def observe(self, agent: str) -> NDArray[Any]:
        """Return what an agent saw after the last step."""
        self.observation_space(agent)
        self._parallel._episodes.require_start()
        return self._seen[agent].copy()

    def state(self) -> NDArray[np.float32]:
        """Return the global state, for centralized critics."""
        return self._parallel.state()

    def render(self) -> Any:
        """Return a picture or text, or draw in the window, as `render_mode` says."""
        return self._parallel.render()

    def close(self) -> None:
        """Close any window, and end any recording."""
        self._parallel.close()

    def snapshot(self) -> TurnSnapshot:
        """Return an exact, picklable copy of the game in progress, even between two turns."""
        battle = self._parallel.snapshot()
        turn = copy.deepcopy({name: getattr(self, name) for name in _TURN})
        return TurnSnapshot(battle, list(self.possible_agents), self._ending(), turn)

    def restore(self, saved: TurnSnapshot | Snapshot | Moment) -> None:
        """Go to a snapshot or a replay's moment. All but this env's own start a round of turns."""
        if not isinstance(saved, TurnSnapshot):
            self._take_up(*self._parallel.restore(saved))
            return
        if saved.agents != self.possible_agents:
            raise ValueError(f"The snapshot is of other agents: {', '.join(saved.agents)}.")
        self._take_up(*self._parallel.restore(saved.battle))
        if saved.ending == self._ending():  # it may differ under another `max_cycles`
            for name, value in copy.deepcopy(saved.turn).items():
                setattr(self, name, value)

    def _ending(self) -> int:
        return int(self._parallel._episodes.endings.item())

    def _take_up(self, seen: Seen, infos: Infos) -> None:
        self.agents = list(self.possible_agents)
        terminations = dict.fromkeys(self.agents, self._ending() & TERMINATED != 0)
        truncations = dict.fromkeys(self.agents, self._ending() & TRUNCATED != 0)
        self._begin_round(seen, dict.fromkeys(self.agents, 0.0), terminations, truncations, infos)

    def _begin_round(
        self,
        seen: Seen,
        rewards: dict[str, float],
        terminations: dict[str, bool],
        truncations: dict[str, bool],
        infos: Infos,
    ) -> None:
        self._seen, self.infos = seen, infos
        self.rewards, self._cumulative_rewards = rewards, dict(rewards)
        self.terminations, self.truncations = terminations, truncations
        self._pending = {}
        self.agent_selection = self.agents[0]
