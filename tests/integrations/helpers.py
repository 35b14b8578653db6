import importlib.util
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np

# Episodes that end both ways within a few dozen steps.
BRIEF = {"rules": {"duration": 20, "points_to_win": 1, "spawn_shield": 0}, "frame_skip": 8}
LIMIT = 14


def example(name):
    spec = importlib.util.spec_from_file_location(
        name, Path(__file__).parents[2] / f"examples/{name}.py"
    )
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def transitions(seed, actions, **options):
    """Play the single env. Return columns: before, reward, after, terminated, truncated."""
    env = gym.make("tankarena/Duel-v0", max_episode_steps=LIMIT, **BRIEF | options)
    before, _ = env.reset(seed=seed)
    rows = []
    for action in actions:
        after, reward, terminated, truncated, _ = env.step(action)
        rows.append((before, np.float32(reward), after, terminated, truncated))
        before = env.reset()[0] if terminated or truncated else after
    return [np.array(column) for column in zip(*rows, strict=True)]
