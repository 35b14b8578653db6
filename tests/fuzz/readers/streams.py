"""The state stream."""

import itertools
import json

from tankarena import stream
from tests.fuzz.mutation import mutate_bytes, mutate_json, mutate_lines
from tests.fuzz.readers.replays import short_replays


class Streams:
    refusals = ValueError

    def __init__(self, folder, stack):
        self.path = folder / "case.jsonl"
        self.seeds = [
            "".join(stream.encode(each.map.to_dict(), itertools.islice(each.states(), 6))).encode()
            for each in short_replays()
        ]

    def mutate(self, rng, seed):
        if rng.random() < 0.3:
            return rng.choice((mutate_bytes, mutate_lines))(rng, seed)
        lines = seed.splitlines()
        at = rng.randrange(len(lines))
        lines[at] = mutate_json(rng, json.loads(lines[at]), ["tanks", "x", "0", "99", "changes"])
        return b"\n".join(lines)

    def read(self, content):
        self.path.write_bytes(content)
        states = list(stream.read(self.path))
        assert states
        assert all(isinstance(state, dict) for state in states)
