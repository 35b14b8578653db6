"""Runs cases in a child process, and starts another if a case kills it."""

import collections
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from tests.fuzz.verdicts import FAULT

# Each thread reserves address space, so without these the cap would depend on the machine.
_FEW_THREADS = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}


@dataclass
class Tally:
    next: int
    stop: int
    verdicts: collections.Counter = field(default_factory=collections.Counter)
    faults: dict = field(default_factory=dict)  # accounts, by the case's number
    seconds: float = 0

    def add(self, verdict, account, seconds):
        self.verdicts[verdict] += 1
        if verdict == FAULT:
            self.faults[self.next] = account
        self.next, self.seconds = self.next + 1, self.seconds + seconds


def fuzz(counts, seed, first=0):
    """Return a `Tally` for each reader in `counts`. A case follows from its seed and number."""
    tallies = {name: Tally(first, first + count) for name, count in counts.items()}
    while left := {name: tally for name, tally in tallies.items() if tally.next < tally.stop}:
        with tempfile.TemporaryDirectory() as folder:
            _run_child(left, seed, folder)
    return tallies


def command_for(name, seed, number):
    return f"python -m tests.fuzz {name} --seed {seed} --first {number} --cases 1"


def _run_child(tallies, seed, folder):
    jobs = [(name, tally.next, tally.stop) for name, tally in tallies.items()]
    command = [sys.executable, "-m", "tests.fuzz.worker", json.dumps([seed, jobs, folder])]
    waiting, tally = iter(tallies.values()), None
    options = {"cwd": Path(__file__).parents[2], "env": os.environ | _FEW_THREADS}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as child:
        try:
            for result in map(json.loads, child.stdout):
                if result is None:
                    tally = next(waiting)
                else:
                    tally.add(*result)
        except BaseException:
            child.kill()
            raise
    if tally and tally.next < tally.stop:
        tally.add(FAULT, f"It crashed or hung, with status {child.returncode}: see stderr.", 0)
    elif child.returncode:
        raise RuntimeError(f"The fuzzer failed outside any case, with status {child.returncode}.")
