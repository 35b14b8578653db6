"""An agent that learns nothing, and looks ahead instead: `python examples/search.py`.

Before each step it copies the battle into many slots, tries a random plan in each, and takes the
first action that paid best on average. It knows the true state, hidden tanks included.
"""

import gymnasium as gym
import numpy as np

import tankarena

CHOICES = 10  # the five moves, without and with firing
TRIES = 32  # for each first action
DEPTH = 8  # steps
DISCOUNT = 0.9
OPTIONS = {"opponent": "hunter", "frame_skip": 2}


class LookAhead:
    """Monte Carlo search, in a batch of its own."""

    def __init__(self, seed: int) -> None:
        self.futures = tankarena.BatchEnv("Duel", CHOICES * TRIES, **OPTIONS)
        self.rng = np.random.default_rng(seed)

    def act(self, now: tankarena.Snapshot) -> int:
        """Choose an action for the battle in a snapshot."""
        self.futures.branch(now, seed=self.rng.integers(2**63))
        actions = np.arange(CHOICES).repeat(TRIES)
        returns, weights = np.zeros(len(actions)), np.ones(len(actions))
        for _ in range(DEPTH):
            _, rewards, terminated, _, _ = self.futures.step(actions[:, None])
            returns += weights * rewards[:, 0]
            weights *= DISCOUNT * ~terminated
            changing = self.rng.random(len(actions)) < 0.5
            actions = np.where(changing, self.rng.integers(CHOICES, size=len(actions)), actions)
        return int(returns.reshape(CHOICES, TRIES).mean(axis=1).argmax())


def main(matches: int = 20) -> list[int]:
    """Play Duels on the test maps, and return their results."""
    env = gym.make("tankarena/Duel-v0", maps="test", **OPTIONS)
    agent, results = LookAhead(seed=0), []
    for seed in range(matches):
        env.reset(seed=seed)
        terminated = False
        while not terminated:
            _, _, terminated, _, info = env.step(agent.act(env.unwrapped.snapshot()))
        results.append(info["result"])
    return results


if __name__ == "__main__":
    wins, draws, losses = map(main().count, (1, 0, -1))
    print(f"Against hunter: {wins} won, {draws} drawn, {losses} lost")
