import importlib.util
import re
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


def run_documented(heading):
    """Run the Python under a heading of docs/integrations.md, and return its variables."""
    page = (Path(__file__).parents[2] / "docs/integrations.md").read_text("utf-8")
    section, names = page.split(f"\n## {heading}\n")[1].split("\n## ")[0], {}
    for block in re.findall(r"^```python\n(.*?)^```", section, re.M | re.S):
        exec(block, names)
    return names
