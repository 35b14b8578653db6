import functools
import io
import json

import numpy as np

import tankarena
from tankarena.replay import file

# Friendly fire, chance, two-shell tanks and instant respawns make the rarer events common.
WILD = {
    "duration": 45,
    "friendly_fire": True,
    "respawn_delay": 0,
    "spawn_shield": 0,
    "tanks": {"all": "rare"},
}


def watched(scenario, seed=0, **options):
    """Let bots play. Return the replay, and the env's own states, frames and counts by seat."""
    options = {"seats": {"all": "hunter"}, "rules": {"duration": 45}} | options
    env = tankarena.BatchEnv(scenario, render_mode="rgb_array", render_size=256, **options)
    with env.record() as recording:
        env.reset(seed=seed)
        states, frames, counts = [env.describe()], {0: env.render()[0]}, []
        while not states[-1]["over"]:
            env.step(np.empty((1, 0), int))
            states.append(env.describe())
            counts.append(env._episodes.battles()["events"][0].copy())
            if len(counts) % 13 == 0 or states[-1]["over"]:
                frames[len(counts)] = env.render()[0]
    return recording.replays[0], states, frames, np.array(counts)


@functools.cache
def short_replay():
    return tankarena.play("Flags", seed=0, maps="open-4", rules={"duration": 12})


def reloaded(replay, folder):
    replay.save(folder / "again.replay")
    return tankarena.Replay.load(folder / "again.replay")


def forged(path, change):
    """Save the short replay with its header or arrays changed, under a fresh seal."""
    short_replay().save(path)
    with np.load(io.BytesIO(path.read_bytes())) as archive:
        arrays = dict(archive)
    header = json.loads(arrays["header"].tobytes())
    starts = np.cumsum([0, *header["columns"].values()])
    change(header, arrays, dict(zip(header["columns"], starts, strict=False)))
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    path.write_bytes(file.sealed(**arrays))
    return path
