"""Gymnasium's and PettingZoo's own wrappers."""

import multiprocessing

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import wrappers
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.wrappers import vector
from pettingzoo.test import api_test, parallel_api_test
from pettingzoo.utils import conversions
from pettingzoo.utils import wrappers as zoo

import tankarena
from tests.envs.helpers import random_actions
from tests.integrations.helpers import BRIEF, LIMIT, run_documented

ID = "tankarena:tankarena/Duel-v0"
OPTIONS = {"max_episode_steps": LIMIT, **BRIEF}
PIXELS = {"observation": "pixels"}


def trace(env):
    steps = [env.reset(seed=3), *map(env.step, random_actions(40, env.num_envs))]
    for *_, info in steps:
        for each in info if isinstance(info, list) else [info]:
            each.get("episode", {}).pop("t", None)
    env.close()
    return steps


@pytest.mark.parametrize(
    ("wrap", "options"),
    [
        (vector.RecordEpisodeStatistics, {}),
        (vector.DictInfoToList, {"opponent": ["hunter", "idle"]}),
        (vector.NormalizeObservation, {}),
        (vector.NormalizeReward, {}),
        (lambda env: vector.ClipReward(env, -0.1, 0.1), {}),
        (lambda env: vector.RescaleObservation(env, np.float32(0), np.float32(1)), {}),
        (lambda env: vector.DtypeObservation(env, np.float32), {"observation": "grid"}),
        (vector.FlattenObservation, {"observation": "grid"}),
        (vector.GrayscaleObservation, PIXELS),
        (lambda env: vector.ReshapeObservation(env, (64, 192)), PIXELS),
    ],
)
def test_a_vector_wrapper_does_to_the_native_batch_what_it_does_to_single_envs(wrap, options):
    native, sync = (
        wrap(gym.make_vec(ID, 3, mode, **OPTIONS, **options))
        for mode in ("vector_entry_point", "sync")
    )
    assert data_equivalence(trace(native), trace(sync), exact=True)


@pytest.mark.parametrize(
    ("wrap", "options"),
    [
        (lambda env: wrappers.FrameStackObservation(env, 4), PIXELS),
        (wrappers.GrayscaleObservation, PIXELS),
        (wrappers.FlattenObservation, {"observation": "grid"}),
        (wrappers.NormalizeObservation, {}),
        (wrappers.TimeAwareObservation, {}),
        (lambda env: wrappers.DelayObservation(env, 2), {}),
        (lambda env: wrappers.AddRenderObservation(env), {"render_mode": "rgb_array"}),
    ],
)
def test_an_observation_wrapper_stays_in_its_space(wrap, options):
    env = wrappers.Autoreset(wrap(gym.make(ID, **OPTIONS, **options)))
    observations = [env.reset(seed=0)[0], *(env.step(action)[0] for action in random_actions(30))]
    assert all(observation in env.observation_space for observation in observations)
    assert len({observation.tobytes() for observation in observations}) > 20


@pytest.mark.filterwarnings("ignore:This process.*is multi-threaded")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_async_vector_env_equals_the_native_batch(method):
    options = OPTIONS | {"opponent": ["hunter", "learned"]}
    expected = trace(
        gym.make_vec(ID, 2, **options)
    )  # and so this process has stepped before a fork
    assert data_equivalence(
        trace(gym.make_vec(ID, 2, "async", {"context": method}, **options)), expected, exact=True
    )


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "wrap",
    [
        zoo.OrderEnforcingWrapper,
        zoo.AssertOutOfBoundsWrapper,
        lambda env: zoo.TerminateIllegalWrapper(env, -1),
        lambda env: conversions.parallel_to_aec(conversions.aec_to_parallel(env)),
    ],
)
def test_pettingzoos_wrappers_pass_its_test(wrap):
    env = wrap(tankarena.env("Teams", rules={"duration": 1}))
    api_test(env, 40)
    assert env.unwrapped.describe()["duration"] == 15


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "wrap",
    [
        zoo.BaseParallelWrapper,
        lambda env: zoo.MultiEpisodeParallelEnv(env, 2),
        lambda env: conversions.aec_to_parallel(conversions.parallel_to_aec(env)),
    ],
)
def test_pettingzoos_parallel_wrappers_pass_its_test(wrap):
    env = wrap(tankarena.parallel_env("Teams", rules={"duration": 1}))
    parallel_api_test(env, 40)
    assert env.unwrapped.describe()["duration"] == 15


def test_the_documented_code_runs():
    names = run_documented("Gymnasium and PettingZoo")
    assert names["stacked"].reset()[0].shape == (4, 64, 64)
