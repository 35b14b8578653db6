"""The native Gymnasium vector env."""

from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from numpy.typing import NDArray

from tankarena.envs.batch import BATCH_OPTIONS, Batched, Flags, Info, Rewards, Seeds
from tankarena.envs.observations.observer import Observations
from tankarena.envs.options import Options, set_up
from tankarena.envs.scenarios import ScenarioChoice


class VectorTankEnv(Batched, VectorEnv[Any, Any, Any]):  # type: ignore[override]
    """One seat in each of many battles. It equals `SyncVectorEnv` over single envs."""

    _reward_type = np.float64

    def __init__(
        self,
        scenario: ScenarioChoice,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        threads: int = 1,
        stagger: bool = False,
        **options: Unpack[Options],
    ) -> None:
        setup = set_up(scenario, options, also=BATCH_OPTIONS, one_learner=True)
        super().__init__(setup, num_envs, autoreset_mode, max_episode_steps, threads, stagger)
        self._everywhere = np.ones(self.num_envs, bool)

    def reset(
        self,
        *,
        seed: Seeds = None,
        options: Mapping[str, Any] | None = None,
        out: Observations | None = None,
    ) -> tuple[Observations, Info]:
        """Begin new episodes: everywhere, or where `options["reset_mask"]` is true."""
        first = super().reset(seed=seed, options=options, out=out)
        if isinstance(seed, int | np.integer):
            VectorEnv.reset(self, seed=int(seed))  # for wrappers that draw from `np_random`
        return first

    def close(self, **_: Any) -> None:
        """End any recording."""
        if hasattr(self, "_episodes"):  # Gymnasium 1.2 also closes an env whose making failed
            super().close()
        self.closed = True

    def _shaped(self, by_seat: NDArray[Any]) -> NDArray[Any]:
        return by_seat[:, 0]

    def _read_reports(self, valid: Flags | None = None) -> tuple[Rewards, Info]:
        """Add Gymnasium's `_key` masks, and blank what they rule out."""
        rewards, info = super()._read_reports()
        for key in list(info):
            if valid is None:
                info[f"_{key}"] = self._everywhere.copy()
            else:
                info[key][~valid], info[f"_{key}"] = 0, valid.copy()
        return rewards, info
