"""The long soak: `make soak`."""

import argparse
import itertools
import resource
import time
from collections import Counter

from tests.soak.stints import play_stint

MOST_GROWTH = 1.1  # of peak memory, after the first quarter

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=10**9, help="agent-steps, of the caller's seats")
parser.add_argument("--seed", type=int, default=0)
arguments = parser.parse_args()

total, peaks, began = Counter(), [], time.monotonic()
for number in itertools.count():
    total += play_stint(arguments.seed, number, battles=256, steps=3000)
    if total["agent_steps"] >= arguments.steps * (len(peaks) + 1) / 4:
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
        counts = ", ".join(f"{count:,} {what}" for what, count in total.items())
        print(f"{time.monotonic() - began:.0f} s: {counts}; peak RSS {peaks[-1]:,}", flush=True)
    if len(peaks) == 4:
        break
assert peaks[-1] <= MOST_GROWTH * peaks[0], "Memory has grown."
