"""Every seat of many battles, as arrays."""

import functools
import numbers
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, Unpack

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete, Space
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from tankarena.buffers import checked_buffer
from tankarena.checks import choose
from tankarena.envs import loop
from tankarena.envs.actions import checked_actions
from tankarena.envs.interface import Frames, Interface
from tankarena.envs.observations.observer import Observations
from tankarena.envs.options import Options, Setup, reset_option, set_up
from tankarena.envs.scenarios import ScenarioChoice
from tankarena.envs.snapshot import Snapshot
from tankarena.replay import Moment
from tankarena.sim.constants import ACTIONS

Seeds: TypeAlias = int | Sequence[int | None] | None
Info: TypeAlias = dict[str, Any]
Flags: TypeAlias = NDArray[np.bool_]
Rewards: TypeAlias = NDArray[np.floating[Any]]
Step: TypeAlias = tuple[Observations, Rewards, Flags, Flags, Info]

BATCH_OPTIONS = ("num_envs", "autoreset_mode", "max_episode_steps", "threads", "stagger")
_MODES = {spelling: mode for mode in AutoresetMode for spelling in (mode.value, mode.name.lower())}


class Batched(Interface):
    """What `BatchEnv` and the Gymnasium vector env share: seeding, autoreset and batched info."""

    _reward_type: type[np.floating[Any]] = np.float32

    def __init__(
        self,
        setup: Setup,
        num_envs: int,
        autoreset_mode: AutoresetMode | str,
        max_episode_steps: int | None,
        threads: int,
        stagger: bool,
    ) -> None:
        super().__init__(setup, num_envs, threads, stagger)
        self._episodes.limit_steps("max_episode_steps", max_episode_steps)
        self.num_envs = self._episodes.count
        self._shape = self._shaped(self._episodes.reports).shape  # of actions and rewards
        self.autoreset_mode = choose(
            "autoreset_mode", getattr(autoreset_mode, "value", autoreset_mode), _MODES
        )
        self.metadata["autoreset_mode"] = self.autoreset_mode
        self.single_observation_space: Space[Any] = self._episodes.observer.space()
        self.single_action_space: Space[Any] = Discrete(ACTIONS)

    @functools.cached_property
    def observation_space(self) -> Space[Any]:
        """The space of a whole batch of observations."""
        return self._batched_space(self.single_observation_space)

    @functools.cached_property
    def action_space(self) -> Space[Any]:
        """The space of a whole batch of actions."""
        return self._batched_space(self.single_action_space)

    def _batched_space(self, single: Space[Any]) -> Space[Any]:
        return functools.reduce(batch_space, self._shape[::-1], single)

    def reset(
        self,
        *,
        seed: Seeds = None,
        options: Mapping[str, Any] | None = None,
        out: Observations | None = None,
    ) -> tuple[Observations, Info]:
        """Begin new episodes: everywhere, or where `options["reset_mask"]` is true.

        An int seed `s` gives slot `i` the seed `s + i`. `options["maps"]` is as `set_maps`, for the
        slots that are reset. `out` is as for `step`.
        """
        chosen = self._checked_mask(reset_option(options, "reset_mask"))
        indices = None if chosen is None else np.flatnonzero(chosen)
        buffer = None if out is None else self._checked_out(out)
        observations = self._episodes.reset(self._seed_list(seed), options, indices, buffer)
        return self._shaped(observations) if out is None else out, self._info(chosen)

    def step(self, actions: ArrayLike, *, out: Observations | None = None) -> Step:
        """Play one step in every battle. The observations go into `out`, if it is given."""
        episodes = self._episodes
        episodes.require_start()
        checked = checked_actions(actions, self._shape, "Actions").reshape(episodes.reports.shape)
        if self.autoreset_mode is not AutoresetMode.NEXT_STEP and episodes.endings.any():
            raise ResetNeeded(
                f"The episode in slot {np.flatnonzero(episodes.endings)[0]} has ended. "
                'Call reset(options={"reset_mask": terminated | truncated}) first.'
            )
        observations = episodes.step(checked, None if out is None else self._checked_out(out))
        rewards, info = self._read_reports()
        terminated, truncated = np.empty(self.num_envs, np.bool_), np.empty(self.num_envs, np.bool_)
        loop.unpack_endings(episodes.endings, terminated, truncated)
        if self.autoreset_mode is AutoresetMode.SAME_STEP and episodes.endings.any():
            info = self._restart_finished(terminated | truncated, observations)
        seen = self._shaped(observations) if out is None else out
        return seen, rewards, terminated, truncated, info

    def restore(self, saved: Snapshot | Moment) -> tuple[Observations, Info]:
        """Go to a snapshot or a replay's moment, and return what is seen there."""
        self._episodes.restore(saved)
        return self._arrive()

    def branch(
        self, saved: Snapshot | Moment, seed: int | None = None
    ) -> tuple[Observations, Info]:
        """Put one battle in every slot, each with fresh luck, and return what is seen there."""
        self._episodes.branch(saved, seed)
        return self._arrive()

    def _arrive(self) -> tuple[Observations, Info]:
        observations = self._episodes.observe()
        if self.autoreset_mode is AutoresetMode.SAME_STEP:  # which never rests on an ending
            self._episodes.restart(np.flatnonzero(self._episodes.endings), observations)
        return self._shaped(observations), self._info()

    def render(self) -> Any:
        """Return a lazy sequence with a frame for each battle, or None with no `render_mode`."""
        return Frames(self, self._episodes.battles()) if self.render_mode else None

    def state(self) -> NDArray[np.float32]:
        """Return each battle's global state, for centralized critics."""
        return self._episodes.state()

    def action_masks(self) -> NDArray[np.int8]:
        """Return a 0 for each action whose trigger would do nothing, and a 1 for the rest."""
        return self._shaped(self._episodes.action_masks())

    def events(self) -> dict[str, NDArray[np.int32]]:
        """Return the last step's event counts, shaped like rewards."""
        return {name: self._shaped(counts) for name, counts in self._episodes.events().items()}

    def _shaped(self, by_seat: NDArray[Any]) -> NDArray[Any]:
        """Give an array indexed by battle and seat the shape that this interface shows."""
        return by_seat

    def _info(self, valid: Flags | None = None) -> Info:
        return self._read_reports(valid)[1]

    def _read_reports(self, valid: Flags | None = None) -> tuple[Rewards, Info]:
        """Return the rewards and the info. Only some slots' info may be `valid`."""
        shape = self._shape
        rewards, alive = np.empty(shape, self._reward_type), np.empty(shape, np.bool_)
        scores, results = np.empty(shape, np.int64), np.empty(shape, np.int64)
        loop.unpack_reports(self._episodes.reports, rewards, alive, scores, results)
        info: Info = {"alive": alive, "score": scores, "result": results}
        if self._has_pools:
            for role, drawn in self._episodes.cast.numbers().items():
                info[role] = np.empty_like(info["score"])
                info[role].T[...] = drawn
        return rewards, info

    def _checked_out(self, out: object) -> Observations:
        """Check a caller's buffer, and view it by battle and seat."""
        observer = self._episodes.observer
        shape = self._shape + observer.shape[2:]
        return checked_buffer(out, shape, observer.dtype).reshape(observer.shape)

    def _restart_finished(self, finished: Flags, observations: Observations) -> Info:
        chosen = np.flatnonzero(finished)
        final_obs = np.full(self.num_envs, None, object)
        for index in chosen:
            final_obs[index] = self._shaped(observations)[index].copy()
        final_info = self._info(finished)
        self._episodes.restart(chosen, observations)
        return self._info() | {
            "final_obs": final_obs,
            "_final_obs": finished,
            "final_info": final_info,
            "_final_info": finished.copy(),
        }

    def _seed_list(self, seed: Seeds) -> Sequence[int | None] | None:
        if seed is None:
            return None
        if isinstance(seed, numbers.Integral) and not isinstance(seed, bool):
            return range(int(seed), int(seed) + self.num_envs)
        if not isinstance(seed, Sequence | np.ndarray) or len(seed) != self.num_envs:
            raise ValueError(f"seed must be an int or a list of {self.num_envs}, not {seed!r:.60}.")
        return seed

    def _checked_mask(self, mask: Any) -> Flags | None:
        if mask is None:
            return None
        array = np.array(mask)
        if array.dtype != bool or array.shape != (self.num_envs,):
            raise ValueError(
                f"reset_mask must be {self.num_envs} booleans, not {array.dtype} {array.shape}."
            )
        return array


class BatchEnv(Batched):
    """Many battles at once, with every seat that is not given away in one array.

    Observations are (num_envs, seats, ...). Actions, rewards and each info entry are
    (num_envs, seats), and `terminated` and `truncated` are (num_envs,).

    Attributes:
        agents: The names of the caller's seats, in the order of that axis.
        single_observation_space: One seat's.
        single_action_space: One seat's.
    """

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
        setup = set_up(scenario, options, also=BATCH_OPTIONS)
        super().__init__(setup, num_envs, autoreset_mode, max_episode_steps, threads, stagger)
        self.agents = setup.agents

    @property
    def unwrapped(self) -> "BatchEnv":
        """The env itself, as in the other interfaces."""
        return self
