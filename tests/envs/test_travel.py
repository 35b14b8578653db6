"""A snapshot holds all that the future depends on, so it can go to another process."""

import hashlib
import multiprocessing

import tankarena
from tests.envs.helpers import SCENARIOS, random_actions


def used_env(scenario, seed):
    env = tankarena.BatchEnv(
        scenario, 4, opponent=["veteran", "wanderer"], sticky_actions=0.2, rules={"duration": 12}
    )
    env.reset(seed=seed)
    for actions in random_actions(100, *env.action_space.shape, seed=seed):
        env.step(actions)
    return env


def future(env):
    """A digest of the rest of the episode, and of the next."""
    total = hashlib.sha256()
    for actions in random_actions(300, *env.action_space.shape):
        for array in env.step(actions)[:4]:
            total.update(array.tobytes())
    return total.hexdigest()


def future_from(scenario, snapshot):
    env = used_env(scenario, seed=99)
    env.restore(snapshot)
    return future(env)


def test_a_snapshot_repeats_the_future_in_a_used_env_of_another_process():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        for scenario in SCENARIOS:
            env = used_env(scenario, seed=0)
            assert pool.apply(future_from, [scenario, env.snapshot()]) == future(env), scenario
