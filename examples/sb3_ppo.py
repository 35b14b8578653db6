"""Stock Stable-Baselines3 PPO on the native batch: `python examples/sb3_ppo.py`."""

from stable_baselines3 import PPO

import tankarena
from tankarena.integrations.sb3 import TankVecEnv


def main(steps: int = 3_000_000, episodes: int = 1000) -> tankarena.Evaluation:
    """Learn Targets, and score the model on the test maps."""
    env = TankVecEnv("Targets", battles=256, stagger=True)
    model = PPO("MlpPolicy", env, n_steps=64, batch_size=2048, seed=0, verbose=1)
    model.learn(steps, log_interval=20)
    return tankarena.evaluate(model, "Targets", episodes=episodes)


if __name__ == "__main__":
    print(main())
