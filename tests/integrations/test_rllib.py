"""RLlib's env runners, in this process. Ray itself is never started: see `conftest.py`."""

import gymnasium as gym
import numpy as np
import pytest

import tankarena
from tests.integrations.helpers import BRIEF, LIMIT, example, run_documented, transitions

ray = pytest.importorskip("ray", reason='needs the rllib extra: pip install ".[rllib]"')

from ray.rllib.env.multi_agent_env_runner import MultiAgentEnvRunner
from ray.rllib.env.single_agent_env_runner import SingleAgentEnvRunner

pytestmark = pytest.mark.filterwarnings("ignore")
configs = example("rllib_ppo")


@pytest.fixture(autouse=True)
def _without_ray(monkeypatch):
    monkeypatch.setattr(ray, "init", lambda *_, **__: pytest.fail("RLlib tried to start Ray."))


def seeded(runner, seed):
    """Have the runner's first reset use a seed."""
    reset, seeds = runner.env.reset, [seed]
    runner.env.reset = lambda **_: reset(seed=seeds.pop() if seeds else None)
    return runner


def test_the_single_agent_runner_gets_the_single_envs_transitions_from_the_native_batch():
    config = configs.single(max_episode_steps=LIMIT, **BRIEF).env_runners(
        num_envs_per_env_runner=3, episodes_to_numpy=False
    )
    runner = seeded(SingleAgentEnvRunner(config=config), 5)
    assert type(runner.env.unwrapped).__name__ == "VectorTankEnv"
    episodes, endings = runner.sample(num_timesteps=240), set()
    for seed in (5, 6, 7):
        actions = []
        while True:  # follow this slot from episode to episode, by how each must begin
            opening = transitions(seed, [*actions, 0])[0][-1]
            episode = next((e for e in episodes if (e.get_observations(0) == opening).all()), None)
            if episode is None or not len(episode):
                break
            episodes.remove(episode)
            actions += episode.get_actions()
            _, rewards, after, terminated, truncated = (
                c[-len(episode) :] for c in transitions(seed, actions)
            )
            assert (np.array(episode.get_observations())[1:] == after).all()
            assert (np.float32(episode.get_rewards()) == rewards).all()
            assert (episode.is_terminated, episode.is_truncated) == (terminated[-1], truncated[-1])
            endings.add((episode.is_terminated, episode.is_truncated))
    assert [episode for episode in episodes if len(episode)] == []
    assert {(True, False), (False, True)} <= endings


@pytest.mark.parametrize("options", [{"rules": {"duration": 2}}, {"max_cycles": 20}])
def test_the_multi_agent_runner_gets_pettingzoos_transitions(options):
    config = configs.team(**options).env_runners(num_envs_per_env_runner=1, episodes_to_numpy=False)
    (episode,) = seeded(MultiAgentEnvRunner(config=config), 5).sample(num_episodes=1)
    env, parts = tankarena.parallel_env("Teams", **options), episode.agent_episodes
    env.reset(seed=5)
    for step in range(len(episode)):
        seen, paid, terminated, truncated, _ = env.step(
            {a: parts[a].get_actions(step) for a in env.agents}
        )
        assert all((parts[agent].get_observations(step + 1) == seen[agent]).all() for agent in seen)
        assert {agent: parts[agent].get_rewards(step) for agent in paid} == paid
    assert env.agents == []
    assert (episode.is_terminated, episode.is_truncated) == (
        terminated["red_0"],
        truncated["red_0"],
    )


def test_its_default_model_takes_pixels_as_floats():
    def make(config):
        env = gym.make_vec("tankarena/Duel-v0", config["num_envs"], observation="pixels")
        return gym.wrappers.vector.DtypeObservation(env, np.float32)

    config = configs.single().environment(make).env_runners(num_envs_per_env_runner=2)
    episodes = SingleAgentEnvRunner(config=config).sample(num_timesteps=4)
    assert sum(map(len, episodes)) == 4


def test_the_documented_code_runs():
    names = run_documented("RLlib")
    assert (
        sum(map(len, SingleAgentEnvRunner(config=names["config"]).sample(num_timesteps=256))) == 256
    )
