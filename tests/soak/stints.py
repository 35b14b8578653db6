"""One stint of the soak: an env with random options, checked after every step."""

import random
from collections import Counter

import numpy as np

import tankarena
from tests.soak.inspector import Inspector
from tests.soak.settings import draw_options


def play_stint(seed, number, battles, steps):
    """Return how much was played. A failure names the options that led to it."""
    name, options = draw_options(random.Random(f"{seed} {number}"), number)
    if "observation" in options:
        battles //= 8
    try:
        return _play(tankarena.BatchEnv(name, battles, **options), number, steps)
    except Exception as error:
        error.add_note(f"In stint {number} of seed {seed}: {name} with {options}")
        raise


def _play(env, seed, steps):
    rng, shape = np.random.default_rng(seed), env.action_space.shape
    space, counts = env.single_observation_space, Counter()
    triggers = 5 * rng.integers(3, size=(61, *shape))
    with env.record(slots=0, last=2) as recording:
        env.reset(seed=seed * env.num_envs)
        inspector = Inspector(env)
        for step in range(steps):
            if step % 12 == 0:  # so that tanks get somewhere
                moves = rng.integers(5, size=shape)
            seen, rewards, terminated, truncated, _ = env.step(moves + triggers[step % 61])
            inspector.check()
            rows = seen.reshape(-1, *space.shape)
            assert (rows.min(axis=0) >= space.low).all(), "An observation is below its space."
            assert rows.max() <= space.high.min(), "An observation is above its space."
            assert np.isfinite(rewards).all()
            counts["episodes"] += int(np.count_nonzero(terminated | truncated))
    for replay in recording.replays:
        replay.verify()
    return counts + Counter(stints=1, agent_steps=steps * rewards.size)
