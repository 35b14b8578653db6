"""What the benchmark times, with random actions that are drawn beforehand."""

import importlib.util
import itertools
import math
import os
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from tankarena.bench.timing import Workload
from tankarena.envs.aec import AECTankEnv
from tankarena.envs.batch import BatchEnv
from tankarena.envs.exhibition import play
from tankarena.envs.parallel import ParallelTankEnv
from tankarena.render import write_video
from tankarena.replay import Replay
from tankarena.sim.constants import ACTIONS

_VARIETY = 4096  # steps before the actions repeat


def _random_actions(choices: int, *shape: int) -> Iterator[Any]:
    """Draw actions beforehand, as overlapping windows on one pool, so that they stay in cache."""
    size = math.prod(shape)
    rng = np.random.default_rng(0)
    pool = rng.integers(choices, size=size + 16 * _VARIETY)
    starts = rng.integers(16 * _VARIETY, size=_VARIETY)
    return itertools.cycle([pool[start : start + size].reshape(shape) for start in starts])


def _stepping(env: Any, actions: Iterator[Any], steps: int, units: int) -> Workload:
    def work() -> int:
        for _ in range(steps):
            _held = env.step(next(actions))  # as a training loop holds its last observations
        return steps * units

    return work


def batch_env(
    scenario: str, battles: int, steps: int, seed: int = 0, recorded: bool = False, **options: Any
) -> Workload:
    """Step a `BatchEnv`, which may record every slot into memory. The units are tank-steps."""
    env = BatchEnv(scenario, battles, **options)
    if recorded:
        env.record(last=battles)
    actions = _random_actions(ACTIONS, battles, len(env.agents))
    env.reset(seed=seed)
    return _stepping(env, actions, steps, battles * len(env.describe()["tanks"]))


def observation_bytes(scenario: str, kind: str, battles: int, steps: int) -> dict[str, Workload]:
    """Step a `BatchEnv`, and fill an array that it has returned. The units are bytes."""
    env = BatchEnv(scenario, battles, observation=kind)
    observations, _ = env.reset(seed=0)

    def fill() -> int:
        for _ in range(steps):
            observations.fill(1)
        return steps * observations.nbytes

    actions = _random_actions(ACTIONS, battles, len(env.agents))
    return {"step": _stepping(env, actions, steps, observations.nbytes), "fill": fill}


def vector_env(env_id: str, count: int, steps: int, seed: int = 0, **options: Any) -> Workload:
    """Step what `gymnasium.make_vec` makes."""
    env: Any = gymnasium.make_vec(env_id, count, **options)
    env.reset(seed=seed)
    return _stepping(env, _random_actions(env.single_action_space.n, count), steps, count)


def single_env(env_id: str, steps: int, seed: int = 0, **options: Any) -> Workload:
    """Step what `gymnasium.make` makes."""
    env: Any = gymnasium.make(env_id, **options)
    env.reset(seed=seed)
    actions = np.random.default_rng(0).integers(env.action_space.n, size=steps).tolist()

    def work() -> int:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return steps

    return work


def parallel_env(scenario: str, steps: int, seed: int = 0, **options: Any) -> Workload:
    """Step a PettingZoo parallel env."""
    env = ParallelTankEnv(scenario, **options)
    env.reset(seed=seed)
    drawn = np.random.default_rng(0).integers(ACTIONS, size=(steps, len(env.agents))).tolist()
    actions = [dict(zip(env.agents, row, strict=True)) for row in drawn]

    def work() -> int:
        for action in actions:
            env.step(action)
            if not env.agents:
                env.reset()
        return steps

    return work


def aec_env(scenario: str, steps: int, seed: int = 0, **options: Any) -> Workload:
    """Take turns in a PettingZoo AEC env. The units are rounds of turns."""
    env = AECTankEnv(scenario, **options)
    env.reset(seed=seed)
    actions = np.random.default_rng(0).integers(ACTIONS, size=steps * len(env.agents)).tolist()

    def work() -> int:
        for action in actions:
            if env.last()[2]:
                env.reset()
            env.step(action)
        return steps

    return work


def sb3_env(scenario: str, count: int, steps: int, seed: int = 0, **options: Any) -> Workload:
    """Step our `VecEnv`."""
    from tankarena.integrations.sb3 import TankVecEnv

    return _stepping_sb3(TankVecEnv(scenario, count, **options), steps, seed)


def sb3_dummy_env(env_id: str, count: int, steps: int) -> Workload:
    """Step Stable-Baselines3's own `VecEnv` over our single envs."""
    from stable_baselines3.common.vec_env import DummyVecEnv

    return _stepping_sb3(DummyVecEnv([lambda: gymnasium.make(env_id)] * count), steps, 0)


def _stepping_sb3(env: Any, steps: int, seed: int) -> Workload:
    env.seed(seed)
    env.reset()
    return _stepping(env, _random_actions(ACTIONS, env.num_envs), steps, env.num_envs)


def is_installed(module: str) -> bool:
    """Tell whether a peer from an extra is there."""
    return importlib.util.find_spec(module) is not None


def frames_per_second(env_id: str, frames: int, **options: Any) -> float:
    """Time `render()` alone, with a step between each two frames."""
    env: Any = gymnasium.make(env_id, render_mode="rgb_array", **options)
    env.reset(seed=0)
    env.action_space.seed(0)
    env.render()
    spent = 0.0
    for _ in range(frames):
        if any(env.step(env.action_space.sample())[2:4]):
            env.reset()
        start = time.perf_counter()
        env.render()
        spent += time.perf_counter() - start
    return frames / spent


def video_frames_per_second(duration: float) -> tuple[float, float]:
    """Time playing, drawing and encoding a match; then the encoder alone, on the same frames."""

    def film() -> Iterator[Any]:
        yield from play("Teams", seed=0, rules={"duration": duration}).video(hud=False)

    kept = list(film())  # 4 GB for 180 s
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        write_video(Path(folder, "warm-up.mp4"), kept[:1])
        for frames in (film(), kept):
            start = time.perf_counter()
            write_video(Path(folder, "match.mp4"), frames, 30)
            seconds.append(time.perf_counter() - start)
    return len(kept) / seconds[0], len(kept) / seconds[1]


def replay_costs(matches: int) -> tuple[int, float, float]:
    """Save Teams matches. Return the largest's bytes, and seconds to verify it and to table all."""
    from tankarena import analysis

    env = BatchEnv("Teams", matches, seats={"all": "random"})
    with tempfile.TemporaryDirectory() as folder:
        with env.record(folder) as recording:
            env.reset(seed=0)
            while not env.step(np.empty((matches, 0), int))[2].all():
                pass
        largest = max(recording.paths, key=lambda path: path.stat().st_size)
        checking = timeit.timeit(lambda: Replay.load(largest).verify(), number=20) / 20
        tabling = timeit.timeit(lambda: analysis.events(folder), number=1)
        return largest.stat().st_size, checking, tabling


def seconds_to_first_step(*, cold: bool) -> float:
    """Time a new process from its start to its first step."""
    program = "import tankarena; e = tankarena.BatchEnv('Duel'); e.reset(); e.step([[0, 0]])"
    with tempfile.TemporaryDirectory() as empty:
        settings = os.environ | ({"NUMBA_CACHE_DIR": empty} if cold else {})
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-c", program], env=settings, check=True, capture_output=True
        )
        return time.perf_counter() - start
