"""RLlib configurations, to train on a cluster: `python examples/rllib_ppo.py single`, or `team`.

Running this file starts Ray. Importing it does not.
"""

import sys

from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.env.wrappers.pettingzoo_env import ParallelPettingZooEnv

import tankarena


def single(**options: object) -> PPOConfig:
    """One seat against a bot. Each env runner steps one native batch."""
    return (
        PPOConfig()
        # The prefix has each worker import tankarena. Leave autoreset_mode at next-step: under
        # same-step, RLlib silently loses a step of every episode.
        .environment("tankarena:tankarena/Duel-v0", env_config={"opponent": "hunter"} | options)
        .env_runners(num_envs_per_env_runner=256, gym_env_vectorize_mode="vector_entry_point")
        .training(train_batch_size_per_learner=32_768, minibatch_size=2048, num_epochs=2, lr=1e-3)
    )


class TeamsEnv(ParallelPettingZooEnv):
    """RLlib makes an env from its class and a dict."""

    def __init__(self, options: dict) -> None:
        super().__init__(tankarena.parallel_env("Teams", **options))


def team(**options: object) -> PPOConfig:
    """Self-play: all six tanks share one policy, as blue sees the field turned."""
    return (
        PPOConfig()
        .environment(TeamsEnv, env_config=options)
        .multi_agent(policies={"tank"}, policy_mapping_fn=lambda *_, **__: "tank")
        .env_runners(num_envs_per_env_runner=8)
        .training(train_batch_size_per_learner=8192, minibatch_size=2048, num_epochs=2, lr=1e-3)
    )


if __name__ == "__main__":
    configs = {"single": single, "team": team}
    if len(sys.argv) != 2 or sys.argv[1] not in configs:
        sys.exit(__doc__)
    algorithm = configs[sys.argv[1]]().build_algo()
    for _ in range(100):
        print(algorithm.train()["env_runners"].get("episode_return_mean"))
