"""Replay files. Most are sealed again after the damage, or the hash would stop them all."""

import contextlib
import functools
import hashlib
import json

import numpy as np

import tankarena
from tankarena import Replay, ReplayError, analysis
from tankarena.replay import file
from tankarena.replay.columns import columns_for
from tankarena.sim.constants import OBJECTIVES
from tests.fuzz.archives import arrays_in, mutate_archive
from tests.fuzz.mutation import few, mutate_bytes, mutate_json

NAMES = [*OBJECTIVES, *(scenario.env_id for scenario in tankarena.SCENARIOS.values())]


@functools.cache
def short_replays():
    rules = {"duration": 5, "spawn_shield": 0}
    return [tankarena.play(name, seed=0, rules=rules) for name in tankarena.SCENARIOS]


def mutate_replay(rng, content):
    arrays = arrays_in(content)
    header = json.loads(arrays["header"].tobytes())
    match rng.randrange(10):
        case 0:
            return mutate_bytes(rng, content)
        case 1 | 2 | 3:
            return _resealed(mutate_archive(rng, arrays))
        case 4 | 5 | 6:
            arrays["header"] = np.frombuffer(mutate_json(rng, header, NAMES), np.uint8)
        case _:
            arrays["states"] = _other_states(rng, header, arrays["states"])
    return file.sealed(**arrays)


def _resealed(archive):
    """Seal a zip that may be too broken to open. Its last two bytes give its comment's length."""
    comment = b"tankarena replay "
    body = archive[:-2] + (len(comment) + 64).to_bytes(2, "little") + comment
    return body + hashlib.sha256(body).hexdigest().encode()


def _other_states(rng, header, changes):
    """Put in values at the edges of their bounds, which get past the reader to the kernels."""
    constants, values = header["constants"], changes.cumsum(axis=1)
    columns = columns_for(len(header["players"]), constants["base_count"], constants["flag_count"])
    for _ in range(rng.choice((1, 10, 50))):
        for _ in few(rng):
            row, tick = (
                rng.randrange(len(values)),
                rng.choice((0, 1, rng.randrange(header["ticks"]))),
            )
            low, high = int(columns.lows[row]), int(columns.highs[row])
            value = rng.choice((low, high, min(1, high), rng.randint(low, high)))
            values[row, tick : rng.choice((tick + 1, -1))] = value + (rng.random() < 0.01)
    return np.diff(values, axis=1, prepend=0)


class Replays:
    refusals = ReplayError

    def __init__(self, folder, stack):
        self.path = folder / "case.replay"
        self.seeds = [replay.to_bytes() for replay in short_replays()]

    def mutate(self, rng, seed):
        return mutate_replay(rng, seed)

    def read(self, content):
        self.path.write_bytes(content)
        replay = Replay.load(self.path)
        repr(replay).encode(), replay.id, replay.timeline
        for tick, view in ((0, None), (replay.ticks // 2, next(iter(replay.players))), (-2, None)):
            moment = replay.at(max(tick, -replay.ticks))
            json.dumps(moment.describe())
            moment.picture(256, view=view)
        analysis.events(replay)
        with contextlib.suppress(ReplayError):  # it can be watched, even if it is not true
            replay.verify()
