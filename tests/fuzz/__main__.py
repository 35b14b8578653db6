"""Fuzz the readers for longer than the tests do. The status is 1 if there is a fault."""

import argparse
import re
import sys

from tests.fuzz.readers import READERS
from tests.fuzz.runner import command_for, fuzz
from tests.fuzz.verdicts import ACCEPTED, FAULT, REFUSED

parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
parser.add_argument("readers", nargs="*", help=f"by default all: {', '.join(READERS)}")
parser.add_argument("--cases", type=int, default=2000, help="for each reader; 1 shows the input")
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--first", type=int, default=0, help="the number of the first case")
options = parser.parse_args()
if set(options.readers) - set(READERS) or options.cases < 1:
    parser.error(f"Give 1 or more cases, and readers from: {', '.join(READERS)}.")

counts = dict.fromkeys(options.readers or READERS, options.cases)
tallies = fuzz(counts, options.seed, options.first)
for name, tally in tallies.items():
    kinds = {}  # one fault usually shows in many cases
    for number, account in tally.faults.items():
        last_line = account.strip().splitlines()[-1]
        kinds.setdefault(re.sub(r"\d+", "", last_line)[:40], []).append(number)
    for first, *others in kinds.values():
        print(f"{command_for(name, options.seed, first)}  # and {len(others)} like it")
        print(tally.faults[first][-2000:].encode(errors="backslashreplace").decode(), end="\n\n")

row = "{:<10}{:>9}{:>10}{:>9}{:>8}{:>9}".format
print(row("reader", "cases", "accepted", "refused", "faults", "cases/s"))
for name, tally in tallies.items():
    verdicts = (tally.verdicts[verdict] for verdict in (ACCEPTED, REFUSED, FAULT))
    print(row(name, options.cases, *verdicts, round(options.cases / (tally.seconds or 1))))
sys.exit(any(tally.faults for tally in tallies.values()))
