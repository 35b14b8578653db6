"""The child process. It runs cases under caps, and prints a line of JSON for each."""

import contextlib
import faulthandler
import json
import pkgutil
import random
import resource
import sys
import time
from pathlib import Path

from tests.fuzz.readers import READERS
from tests.fuzz.verdicts import ACCEPTED, judge

SECONDS = 120  # for a case, which may have to compile something
ADDRESS_SPACE = 4 << 30


def run(name, seed, numbers, folder):
    with contextlib.ExitStack() as stack:
        reader = pkgutil.resolve_name(f"tests.fuzz.readers.{READERS[name]}")(folder, stack)
        for valid in reader.seeds:
            verdict, account = judge(reader, valid)
            assert verdict == ACCEPTED, f"A seed was not accepted: {valid!r:.200}\n{account}"
        print(json.dumps(None), flush=True)  # from here on, a death is the fault of a case
        for number in numbers:
            rng = random.Random(f"{name} {seed} {number}")
            began = time.monotonic()
            case = reader.mutate(rng, rng.choice(reader.seeds))
            if len(numbers) == 1:
                print(f"The input: {case!r:.5000}", file=sys.stderr)
            # Unlike a signal's handler, this also stops a kernel that never returns.
            faulthandler.dump_traceback_later(SECONDS, exit=True)
            verdict, account = judge(reader, case)
            faulthandler.cancel_dump_traceback_later()
            print(json.dumps([verdict, account, time.monotonic() - began]), flush=True)


if __name__ == "__main__":
    faulthandler.enable()
    for limit, most in ((resource.RLIMIT_AS, ADDRESS_SPACE), (resource.RLIMIT_CORE, 0)):
        with contextlib.suppress(ValueError):  # it is lower already, or macOS won't have it
            resource.setrlimit(limit, (most, most))
    seed, jobs, folder = json.loads(sys.argv[1])
    for name, first, stop in jobs:
        run(name, seed, range(first, stop), Path(folder))
