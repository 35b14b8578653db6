"""Policies that see nothing but the clock, tuned as well as we can. They should lose."""

import numpy as np
from numpy.typing import NDArray

import tankarena

ACTIONS = 15
HOLD = 5  # ticks for which an open-loop policy keeps each action
TUNING_SEED = 10**9


class OpenLoop:
    """Plays a fixed table of actions, indexed [segment of time, seat]."""

    def __init__(self, table: NDArray[np.int64], scenario: str) -> None:
        env = tankarena.BatchEnv(scenario)
        self.table, self.clock = table, env.feature_layout["own.time_left"]
        self.ticks = round(15 * env.rules.duration)

    def __call__(self, obs: NDArray[np.float32]) -> NDArray[np.int64]:
        """Look the actions up. Rows go through the policy's seats, battle after battle."""
        tick = np.rint((1 - obs[:, self.clock]) * self.ticks).astype(int)
        segments, seats = self.table.shape
        return self.table[np.minimum(tick // HOLD, segments - 1), np.arange(len(obs)) % seats]


def best_constant(scenario: str, battles: int = 256) -> OpenLoop:
    """Try all 15 actions, and keep the one that wins most or, on a tie, earns most."""
    env = _against_hunter(scenario, ACTIONS * battles)
    tables = np.arange(ACTIONS).repeat(battles)[None, :, None]
    rewards, won = _play(env, np.broadcast_to(tables, _shape(env)), TUNING_SEED)
    wins, returns = (x.reshape(ACTIONS, -1).sum(axis=1) for x in (won, rewards.sum(axis=(0, 2))))
    best = np.lexsort([returns, wins])[-1]
    return OpenLoop(np.full((1, 1), best), scenario)


def best_sequence(scenario: str, rounds: int = 100, battles: int = 512) -> OpenLoop:
    """Optimize a table for each seat by policy gradient, and keep its likeliest actions."""
    env, rng = _against_hunter(scenario, battles), np.random.default_rng(0)
    segments, _, seats = _shape(env)
    logits = np.zeros((segments, 1, seats, ACTIONS))
    for nth in range(rounds):
        tables = (logits + rng.gumbel(size=(*_shape(env), ACTIONS))).argmax(axis=-1)
        to_go, _ = _play(env, tables, TUNING_SEED + nth * battles)
        for segment in reversed(range(segments - 1)):
            to_go[segment] += 0.95 * to_go[segment + 1]
        advantage = (to_go - to_go.mean(1, keepdims=True)) / (to_go.std(1, keepdims=True) + 1e-9)
        chosen = tables[..., None] == np.arange(ACTIONS)
        logits += 8 * (advantage[..., None] * chosen).mean(axis=1, keepdims=True)
    return OpenLoop(logits[:, 0].argmax(axis=-1), scenario)


def _against_hunter(scenario: str, battles: int) -> tankarena.BatchEnv:
    """Tune on the very maps of the test, which can only flatter a blind policy."""
    opponent = tankarena.SCENARIOS[scenario].opponent or "hunter"
    return tankarena.BatchEnv(scenario, battles, maps="test", opponent=opponent)


def _shape(env: tankarena.BatchEnv) -> tuple[int, int, int]:
    return round(15 * env.rules.duration) // HOLD, env.num_envs, len(env.agents)


def _play(env: tankarena.BatchEnv, tables: NDArray[np.int64], seed: int) -> tuple[NDArray, NDArray]:
    """Play an episode in each slot. Return the rewards by segment, slot and seat, and the wins."""
    env.reset(seed=seed)
    rewards, running = np.zeros(tables.shape), np.ones(env.num_envs, bool)
    won = ~running
    for tick in range(len(tables) * HOLD):
        _, reward, ended, _, info = env.step(tables[tick // HOLD])
        rewards[tick // HOLD] += reward * running[:, None]
        won |= running & (info["result"][:, 0] == 1)
        running &= ~ended
        if not running.any():
            break
    return rewards, won
