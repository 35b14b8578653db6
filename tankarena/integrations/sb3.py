"""The native batch as a Stable-Baselines3 `VecEnv`. This needs the `sb3` extra."""

import io
import itertools
import pickle
import time
from collections.abc import Sequence
from typing import Any, Unpack

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from tankarena.checks import flag
from tankarena.envs.batch import Batched
from tankarena.envs.options import Options, reset_option, set_up
from tankarena.envs.scenarios import ScenarioChoice
from tankarena.envs.seats import NO_SEAT_LEFT

_WAS_CUT = "TimeLimit.truncated"
_OWN_OPTIONS = ("battles", "all_seats", "max_episode_steps", "threads", "stagger")


class TankVecEnv(VecEnv):  # type: ignore[misc]
    """It equals a `DummyVecEnv` of single envs in `Monitor`s, and takes the same options.

    Args:
        scenario: A name, an env id or a `Scenario`.
        battles: How many are played at once.
        all_seats: Whether the policy has every seat that is not given away, each as an env of its
            own, battle by battle. Otherwise it has one seat in each, and bots have the rest.

    Attributes:
        batch: The battles, with `record`, `set_pool`, `snapshot` and the rest.
    """

    def __init__(
        self,
        scenario: ScenarioChoice,
        battles: int = 1,
        *,
        all_seats: bool = False,
        max_episode_steps: int | None = None,
        threads: int = 1,
        stagger: bool = False,
        **options: Unpack[Options],
    ) -> None:
        one_learner = not flag("all_seats", all_seats)
        setup = set_up(scenario, options, also=_OWN_OPTIONS, one_learner=one_learner)
        if not setup.agents:
            raise ValueError(NO_SEAT_LEFT)
        self.batch = batch = Batched(
            setup, battles, "same_step", max_episode_steps, threads, stagger
        )
        self._shape = batch.num_envs, len(setup.agents)
        super().__init__(
            batch.num_envs * len(setup.agents),
            batch.single_observation_space,
            batch.single_action_space,
        )
        self.metadata["render_fps"] = batch.metadata["render_fps"]
        self._returns, self._lengths = np.zeros(self._shape), np.zeros(batch.num_envs, np.int64)
        self._began = time.time()

    def reset(self) -> NDArray[Any]:
        """Begin new episodes, by the last `seed` and `set_options`. Battle `i` gets `seed + i`."""
        battles, seats = self._shape
        maps = [reset_option(options, "maps") for options in self._options[::seats]]
        for _, run in itertools.groupby(range(battles), lambda slot: id(maps[slot])):
            if maps[(slots := list(run))[0]] is not None:
                self.batch.set_maps(maps[slots[0]], slots)
        observations, info = self.batch.reset(seed=self._seeds[:battles])
        self._reset_seeds()
        self._reset_options()
        self._returns[:], self._lengths[:] = 0, 0
        self.reset_infos = _by_env(info)
        for each in self.reset_infos:
            del each[_WAS_CUT]
        return _flat(observations)

    def step_async(self, actions: NDArray[Any]) -> None:
        """Note an action for each env."""
        if np.shape(actions) != (self.num_envs,):
            raise ValueError(
                f"Actions must have shape {(self.num_envs,)}, not {np.shape(actions)}."
            )
        self._actions = np.reshape(actions, self._shape)

    def step_wait(self) -> VecEnvStepReturn:
        """Play one step. A battle that ends begins anew at once."""
        observations, rewards, terminated, truncated, info = self.batch.step(self._actions)
        self._returns += rewards
        self._lengths += 1
        infos, ended = _by_env(info), terminated | truncated
        for battle in np.flatnonzero(ended).tolist():
            self._finish(battle, not terminated[battle], info, infos)
        return _flat(observations), rewards.ravel(), ended.repeat(self._shape[1]), infos

    def _finish(
        self, battle: int, was_cut: bool, info: dict[str, Any], infos: list[dict[str, Any]]
    ) -> None:
        """Give each seat its last info, observation and statistics."""
        seats, seconds = self._shape[1], round(time.time() - self._began, 6)
        for seat in range(seats):
            index = battle * seats + seat
            last = {key: values.item(index) for key, values in info["final_info"].items()}
            self.reset_infos[index] = {key: infos[index][key] for key in last}
            episode = {
                "r": round(self._returns.item(index), 6),
                "l": self._lengths.item(battle),
                "t": seconds,
            }
            infos[index] = last | {
                _WAS_CUT: was_cut,
                "terminal_observation": info["final_obs"][battle][seat],
                "episode": episode,
                "is_success": last["result"] == 1,
            }
        self._returns[battle], self._lengths[battle] = 0, 0

    def action_masks(self) -> NDArray[np.bool_]:
        """Return each env's mask, for MaskablePPO."""
        return _flat(self.batch.action_masks()).view(np.bool_)

    def get_images(self) -> Sequence[NDArray[np.uint8] | None]:
        """Draw each battle."""
        return list(self.batch.render()) if self.render_mode == "rgb_array" else [None]

    def close(self) -> None:
        """End any recording."""
        self.batch.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """Return one of the batch's attributes, once for each env."""
        single = (
            f"single_{attr_name}"
            if attr_name in ("observation_space", "action_space")
            else attr_name
        )
        return [getattr(self.batch, single)] * len([*self._get_indices(indices)])

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Refuse: no attribute changes a battle."""
        raise AttributeError(
            f"{attr_name} cannot be set. Call set_maps, set_pool or set_skill on .batch."
        )

    def env_method(
        self,
        method_name: str,
        *method_args: Any,
        indices: VecEnvIndices = None,
        **method_kwargs: Any,
    ) -> list[Any]:
        """Return each env's masks, description or frame; or call another method once, for all."""
        chosen, seats = [*self._get_indices(indices)], self._shape[1]
        if method_name == "action_masks":
            return list(self.action_masks()[chosen])
        if method_name == "describe":
            return [self.batch.describe(index // seats) for index in chosen]
        if method_name == "render":
            frames = self.batch.render()
            return [frames and frames[index // seats] for index in chosen]
        if len(chosen) != self.num_envs:
            raise ValueError(f"{method_name} acts on the whole batch. Call it on .batch instead.")
        return [getattr(self.batch, method_name)(*method_args, **method_kwargs)] * self.num_envs

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        """Pass for a `Monitor`, whose statistics it gives."""
        return [wrapper_class is Monitor] * len([*self._get_indices(indices)])


def frozen(model: Any) -> Any:
    """Copy a model as it stands, with any VecNormalize statistics, to put in a pool."""
    file = io.BytesIO()
    model.save(file)
    # With a seed, loading would reseed torch. The rollout buffer is of no use to an opponent.
    unwanted = {"seed": None, "n_envs": 1, "n_steps": 1, "buffer_size": 1}
    copy = type(model).load(file, device=model.device, custom_objects=unwanted)
    if normalizer := model.get_vec_normalize_env():
        copy._vec_normalize_env = pickle.loads(pickle.dumps(normalizer))  # without its env
    return copy


def _flat(by_battle_and_seat: NDArray[Any]) -> NDArray[Any]:
    return by_battle_and_seat.reshape(-1, *by_battle_and_seat.shape[2:])


def _by_env(info: dict[str, Any]) -> list[dict[str, Any]]:
    """Turn a batch's info into a dict for each env. Making these is much of a step's time."""
    alive, score, result = (info[key].ravel().tolist() for key in ("alive", "score", "result"))
    infos = [
        {"alive": a, "score": s, "result": r, _WAS_CUT: False}
        for a, s, r in zip(alive, score, result, strict=True)
    ]
    for role in info.keys() - infos[0].keys():
        if "final_" not in role:
            for each, number in zip(infos, info[role].ravel().tolist(), strict=True):
                each[role] = number
    return infos
