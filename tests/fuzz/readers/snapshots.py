"""Snapshots with a field changed.

The checksum is never made to fit other states: it guards against accidents, and a snapshot travels
as a pickle, so whoever can forge one can run code anyway.
"""

import dataclasses
import json

import numpy as np

from tankarena import BatchEnv
from tests.fuzz.mutation import mutate_data, mutate_json

BATTLES = 2
GAMES = {
    "Duel": {"opponent": ["hunter", "sentry", "learned"]},
    "Flags": {"opponent": "veteran"},
    "Siege": {"opponent": ["hunter", "veteran"]},
}
# Those that the checksum leaves out come up more often.
FIELDS = ["format", "scenario", "battles", "slot_layout", "mind_layout", "slots", "checksum"]
FIELDS += ["rules", "minds", "drawn"] * 3


def _play(env, steps):
    for step in range(steps):
        env.step(np.full(env.action_masks().shape[:-1], step % 15))


class Snapshots:
    refusals = ValueError

    def __init__(self, folder, stack):
        self.envs, self.starts, self.seeds = {}, {}, []
        for name, options in GAMES.items():
            env = BatchEnv(name, BATTLES, render_mode="rgb_array", render_size=256, **options)
            env.reset(seed=0)
            self.envs[name], self.starts[name] = env, env.snapshot()
            _play(env, 40)
            self.seeds += [(name, "restore", env.snapshot()), (name, "branch", env.snapshot(1))]

    def mutate(self, rng, seed):
        name, method, saved = seed
        field = rng.choice(FIELDS)
        value = mutate_data(rng, getattr(saved, field))
        if rng.random() < 0.15:
            value = getattr(rng.choice(self.seeds)[2], field)
        elif field == "rules" and rng.random() < 0.7:
            value = mutate_json(rng, json.loads(saved.rules)).decode(errors="replace")
        changes = {field: value}
        if rng.random() < 0.05:  # the same bytes, cut up in another way, have the same checksum
            cut = rng.choice((1, len(saved.slots) // 2))
            changes = {"slots": saved.slots[:cut], "minds": {-1: saved.slots[cut:]} | saved.minds}
        return name, method, dataclasses.replace(saved, **changes)

    def read(self, case):
        name, method, saved = case
        env = self.envs[name]
        env.restore(self.starts[name])
        try:
            env.restore(saved) if method == "restore" else env.branch(saved, seed=0)
        except ValueError:
            assert env.snapshot() == self.starts[name], "A refused snapshot changed the env."
            raise
        _play(env, 3)
        env.render()[0], env.describe(), env.snapshot()
