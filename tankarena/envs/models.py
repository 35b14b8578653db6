"""Seats a Stable-Baselines3 model, and shows it what its wrappers did in training.

A model is known by its members alone, so nothing here imports that library.
"""

import inspect
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tankarena.envs.dice import SAMPLING, rolls
from tankarena.envs.turn import Turn


class ModelPolicy:
    """Samples as in training, by the episode's dice. The likeliest action often gets stuck."""

    def __init__(self, model: Any) -> None:
        self._model, self._policy = model, getattr(model, "policy", model)
        self._is_maskable = "action_masks" in inspect.signature(model.predict).parameters
        if hasattr(self._policy, "lstm_actor"):
            raise ValueError("A recurrent model needs a callable of your own, to carry its state.")
        self._normalizer: Any = getattr(model, "get_vec_normalize_env", lambda: None)()
        last = getattr(model, "_last_obs", None)  # saved with it, and the only sign of its training
        if (
            self._normalizer is None
            and last is not None
            and (last < model.observation_space.low).any()
        ):
            raise ValueError(
                "This model was trained under VecNormalize, and needs its statistics. Load it with "
                "env=VecNormalize.load(path, venv)."
            )
        self.stacks: dict[int, NDArray[Any]] = {}  # by seat: each slot's frames, oldest first

    def __call__(self, rows: NDArray[Any], turn: Turn) -> Any:
        """Return an action for each of a turn's rows."""
        wanted = self._model.observation_space.shape
        if rows.shape[1:] == self._normalized_shape():
            rows = self._normalizer.normalize_obs(rows)
        is_image = rows.ndim == 4 and rows.shape[1:3] == wanted[1:] != rows.shape[2:]
        if is_image:  # the library moves an image's channels to the front
            rows = np.moveaxis(rows, -1, 1)
        if rows.shape[1:] != wanted:
            rows = self._stacked(rows, turn, wanted)
            if wanted == self._normalized_shape():
                rows = self._normalizer.normalize_obs(rows)
        return self._choose(rows, turn)

    def _choose(self, rows: NDArray[Any], turn: Turn) -> Any:
        policy = self._policy
        if not hasattr(policy, "get_distribution"):  # as in DQN
            return self._model.predict(rows, deterministic=True)[0]
        policy.set_training_mode(False)
        masks = {"action_masks": turn.masks()} if self._is_maskable else {}
        chances = policy.get_distribution(policy.obs_to_tensor(rows)[0], **masks).distribution.probs
        bounds = chances.detach().cpu().numpy().cumsum(axis=1, dtype=np.float64)
        luck = rolls(turn.slots, turn.indices, turn.seats, SAMPLING)
        return (bounds / bounds[:, -1:] <= luck[:, None]).sum(axis=1)

    def _normalized_shape(self) -> tuple[int, ...] | None:
        normalizer = self._normalizer
        return normalizer.obs_rms.mean.shape if normalizer and normalizer.norm_obs else None

    def _stacked(self, rows: NDArray[Any], turn: Turn, wanted: tuple[int, ...]) -> NDArray[Any]:
        """Join each tank's last observations as VecFrameStack does: zeros before the first."""
        one = rows.shape[1:]
        axes = [axis for axis, size in enumerate(one) if wanted[axis : axis + 1] != (size,)]
        if len(one) != len(wanted) or len(axes) != 1 or math.prod(wanted) % math.prod(one):
            raise ValueError(
                f"It takes observations of shape {wanted}, and these are {one}. Give the scenario, "
                "team_sizes and observation that it was trained with."
            )
        axis, stacked = 1 + axes[0], np.empty((len(rows), *wanted), rows.dtype)
        for seat in np.unique(turn.seats).tolist():
            if seat not in self.stacks:
                self.stacks[seat] = np.zeros((len(turn.slots), *wanted), rows.dtype)
            own, stack = turn.seats == seat, self.stacks[seat]
            slots = turn.indices[own]
            stack[slots[turn.slots["battle"]["tick"][slots] == 0]] = 0
            _, recent = np.split(stack[slots], [rows.shape[axis]], axis)
            stack[slots] = stacked[own] = np.concatenate([recent, rows[own]], axis)
        return stacked
