import os
import signal
from pathlib import Path

import numpy as np

import tankarena

SHORT = {"duration": 10}
BOTS = ["hunter", "idle", "random", "wanderer"]


def by_sight(obs):
    """A policy that depends on what it sees, and on nothing else."""
    return np.count_nonzero(obs > 0, axis=1) % 10


def broken(obs):
    raise RuntimeError("no weights")


class Dicer(tankarena.Agent):
    def act(self, view):
        return self.rng.randrange(10)


class Fused:
    """Plays as `by_sight`, but after some calls removes a file, if it is there, and goes off."""

    def __init__(self, fuse, blast="kill", calls=0):
        self.fuse, self.blast, self.calls = Path(fuse), blast, calls

    def __call__(self, obs):
        self.calls -= 1
        if self.calls < 0 and self._burns():
            if self.blast == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise self.blast
        return by_sight(obs)

    def _burns(self):
        try:
            self.fuse.unlink()
        except FileNotFoundError:
            return False
        return True


def small_tournament(agents, scenario="Duel", **options):
    return tankarena.tournament(agents, scenario, **{"episodes": 10, "rules": SHORT} | options)


def journal_lines(output):
    return Path(f"{output}.jsonl").read_text().splitlines()
