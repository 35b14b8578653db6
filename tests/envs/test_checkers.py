"""The official checkers. Any warning fails a test."""

from functools import partial
from types import SimpleNamespace

import gymnasium as gym
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo import test as zoo

import tankarena
from tests.envs.helpers import SCENARIOS

pytestmark = pytest.mark.parametrize("scenario", SCENARIOS)


@pytest.mark.parametrize("render_mode", [None, "rgb_array", "ansi"])
def test_gymnasium_checker(scenario, render_mode):
    check_env(gym.make(f"tankarena/{scenario}-v0", render_mode=render_mode).unwrapped)


def test_pettingzoo_api(scenario):
    zoo.api_test(tankarena.env(scenario, rules={"duration": 10}), num_cycles=200)
    zoo.parallel_api_test(tankarena.parallel_env(scenario), num_cycles=1000)


def test_pettingzoo_seeds(scenario):
    zoo.seed_test(partial(tankarena.env, scenario), num_cycles=100)
    zoo.parallel_seed_test(partial(tankarena.parallel_env, scenario), num_cycles=100)


def test_pettingzoo_state(scenario):
    zoo.state_test(tankarena.env(scenario), tankarena.parallel_env(scenario))


def test_pettingzoo_render(scenario):
    zoo.render_test(partial(tankarena.env, scenario))


def test_pettingzoo_max_cycles(scenario):
    makers = {name: partial(getattr(tankarena, name), scenario) for name in ("env", "parallel_env")}
    zoo.max_cycles_test(SimpleNamespace(**makers))


@pytest.mark.parametrize("kind", ["aec", "parallel"])
def test_pettingzoo_registry(scenario, kind):
    env = pettingzoo.make(kind, f"tankarena/{scenario}-v0", max_cycles=7, maps="open-1")
    env.reset(seed=0)
    assert env.unwrapped.max_cycles == 7
    assert env.unwrapped.describe()["map"] == "open-1"


def test_a_spec_survives_json(scenario):
    env = gym.make(f"tankarena:tankarena/{scenario}-v0", rules={"duration": 5}, opponent="random")
    twin = gym.make(gym.envs.registration.EnvSpec.from_json(env.spec.to_json()))
    assert (twin.reset(seed=3)[0] == env.reset(seed=3)[0]).all()
    assert twin.unwrapped.rules.duration == 5
