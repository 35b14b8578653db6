import gymnasium as gym
import numpy as np
import pytest

import tankarena
from tests.integrations.helpers import BRIEF, LIMIT, example, run_documented, transitions

pytest.importorskip("torchrl", reason='needs the torchrl extra: pip install ".[torchrl]"')

import torch
from torchrl.envs import GymEnv, GymWrapper, PettingZooWrapper, check_env_specs

pytestmark = pytest.mark.filterwarnings(
    "ignore:PettingZoo in TorchRL is tested", "ignore::DeprecationWarning"
)
torch.set_num_threads(1)  # other tests run beside these


def assert_equal(steps, seed, group=()):
    """Compare a rollout of one seat with the single env's. Return how its episodes ended."""
    keys = [
        ("observation",),
        *(("next", key) for key in ("reward", "observation", "terminated", "truncated")),
    ]
    expected = transitions(seed, steps[*group, "action"].flatten().tolist())
    for (*outer, key), wanted in zip(keys, expected, strict=True):
        np.testing.assert_array_equal(
            steps[*outer, *group, key].numpy().reshape(wanted.shape), wanted
        )
    return set(zip(expected[3].tolist(), expected[4].tolist(), strict=True))


def test_the_native_vector_env_gives_the_single_envs_transitions():
    vector = gym.make_vec(
        "tankarena/Duel-v0", 4, autoreset_mode="same_step", max_episode_steps=LIMIT, **BRIEF
    )
    env = GymWrapper(vector, categorical_action_encoding=True)
    check_env_specs(env)
    torch.manual_seed(0)
    steps = env.rollout(
        60, auto_reset=False, tensordict=env.reset(seed=5), break_when_any_done=False
    )
    endings = set().union(*(assert_equal(steps[slot], 5 + slot) for slot in range(4)))
    assert {(True, False), (False, True)} <= endings


def test_pettingzoo_gives_the_single_envs_transitions():
    parallel = tankarena.parallel_env("Duel", opponent="hunter", max_cycles=LIMIT, **BRIEF)
    env = PettingZooWrapper(parallel, return_state=True, categorical_actions=True)
    check_env_specs(env)
    torch.manual_seed(0)
    steps = env.rollout(
        150, auto_reset=False, tensordict=env.reset(seed=5), break_when_any_done=False
    )
    assert {(True, False), (False, True)} <= assert_equal(steps, 5, ("red",))


@pytest.mark.parametrize(
    "make",
    [
        lambda: GymEnv("tankarena/Duel-v0", opponent=["hunter", "idle"]),
        lambda: GymEnv("tankarena/Duel-v0", observation="pixels"),
        lambda: PettingZooWrapper(tankarena.env("Teams"), categorical_actions=True, use_mask=True),
    ],
)
def test_other_ways_in_pass_its_check(make):
    env = make()
    check_env_specs(env)
    assert len(env.rollout(3)) == 3


@pytest.mark.parametrize(("way", "size", "frames"), [("single", 4, 4 * 75), ("team", 2, 75)])
def test_the_example_runs(way, size, frames):
    module = example("torchrl_ppo")
    env, group, critic = getattr(module, way)(size)
    before = [weights.clone() for weights in critic.parameters()]
    returns = module.train(env, group, critic, batches=2, frames=frames)
    assert -1 <= returns[-1] <= 2
    assert not any(map(torch.equal, before, critic.parameters()))


def test_the_documented_code_runs():
    names = run_documented("TorchRL")
    assert names["steps"]["red", "observation"].shape == (10, 3, 234)
