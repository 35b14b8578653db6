"""The Gymnasium env."""

from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete
from numpy.typing import NDArray

from tankarena.envs.actions import checked_action
from tankarena.envs.lone import Lone
from tankarena.envs.options import RENDER_MODES, Options, set_up
from tankarena.envs.plan import RUNNING
from tankarena.envs.scenarios import ScenarioChoice
from tankarena.envs.snapshot import Snapshot
from tankarena.replay import Moment
from tankarena.sim.constants import ACTIONS

Observation = NDArray[Any]


class TankEnv(Lone, gymnasium.Env[Observation, Any]):
    """One seat in one battle. `hunter` drives the other seats, unless options say otherwise.

    Observation: features, a grid or pixels. `channels` names its parts.
    Action: `move + 5 * trigger`. Move is stay, up, right, down or left; trigger is none, fire, or
        use the held bonus.
    Info: `alive`; the team's `score`; and `result`, which is 1 or -1 once it has won or lost.
    """

    def __init__(self, scenario: ScenarioChoice, **options: Unpack[Options]) -> None:
        super().__init__(set_up(scenario, options, render_modes=RENDER_MODES, one_learner=True))
        self.observation_space = self._episodes.observer.space()
        self.action_space = Discrete(ACTIONS)
        self._actions = np.zeros((1, 1), np.int64)
        self._seeded_from: np.random.Generator | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begin an episode. A seed, or `options["maps"]`, holds for this and all later ones."""
        drawn = seed
        if seed is None and self.np_random is not self._seeded_from:  # new, or set by the user
            drawn = int(self.np_random.integers(1 << 63))
        observations = self._episodes.reset([drawn], options)
        super().reset(seed=None if seed is None else int(seed))
        return self._arrive(observations)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Play one step."""
        if self._episodes.endings.item() != RUNNING:
            raise self._episode_is_over()
        self._actions[0, 0] = checked_action(action, "this env")
        observations = self._episodes.step(self._actions)
        reward, info = self._read_report()
        return observations[0, 0], reward, self._episodes.endings.item() != RUNNING, False, info

    def restore(self, saved: Snapshot | Moment) -> tuple[Observation, dict[str, Any]]:
        """Go to a snapshot or a replay's moment, and return what is seen there."""
        self._episodes.restore(saved)
        return self._arrive(self._episodes.observe())

    def action_masks(self) -> NDArray[np.int8]:
        """Return a 0 for each action whose trigger would do nothing, and a 1 for the rest."""
        return self._episodes.action_masks().reshape(-1)

    def events(self) -> dict[str, int]:
        """Return the last step's event counts."""
        return {name: counts.item() for name, counts in self._episodes.events().items()}

    def _arrive(self, observations: NDArray[Any]) -> tuple[Observation, dict[str, Any]]:
        self._seeded_from = self.np_random
        return observations[0, 0], self._read_report()[1]

    def _read_report(self) -> tuple[float, dict[str, Any]]:
        if self._window:
            self.render()
        reward, score, result, alive, _ = self._episodes.reports.item()
        info = {"alive": alive, "score": score, "result": result}
        return reward, info | self._drawn() if self._has_pools else info
