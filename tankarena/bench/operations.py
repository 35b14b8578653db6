"""All that users do besides stepping: how long one call of each takes."""

import copy
import functools
import itertools
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

import tankarena
from tankarena.bench.timing import Table, duration, seconds_a_call

Operations = Iterator[tuple[str, Callable[[], object]]]

_SECONDS = 0.4  # for each


def time_operations(seed: int, share: float) -> Table:
    """Time each. `share` scales both the time taken and the sizes of the larger jobs."""
    with tempfile.TemporaryDirectory() as folder:
        operations = itertools.chain(
            _on_one_env(seed),
            _on_batches(seed, share),
            _steps_with_options(seed),
            _on_maps(seed, Path(folder)),
            _contests(seed, share),
            _on_replays(seed, share, Path(folder)),
        )
        rows = [
            [what, duration(seconds_a_call(_SECONDS * share, call))] for what, call in operations
        ]
    return Table("Other operations", ["What", "One call"], rows)


def _on_one_env(seed: int) -> Operations:
    yield "gym.make Teams", lambda: gymnasium.make("tankarena/Teams-v0")
    env: Any = gymnasium.make("tankarena/Teams-v0")
    yield "its reset", lambda: env.reset(seed=seed)
    yield "its snapshot", env.snapshot
    saved = env.snapshot()
    yield "its restore", lambda: env.restore(saved)
    yield "its deepcopy", lambda: copy.deepcopy(env)
    yield "its describe", env.describe


def _on_batches(seed: int, share: float) -> Operations:
    large = tankarena.BatchEnv("Teams", count := round(65_536 * share))
    yield f"BatchEnv Teams, {count:,}: reset", lambda: large.reset(seed=seed)
    env = tankarena.BatchEnv("Teams", 1024)
    yield "BatchEnv Teams, 1,024: reset", lambda: env.reset(seed=seed)
    yield "its snapshot", env.snapshot
    saved, one = env.snapshot(), env.snapshot(0)
    yield "its restore", lambda: env.restore(saved)
    yield "its branch", lambda: env.branch(one, seed)
    yield "its state", env.state
    yield "its events", env.events
    yield "its action_masks", env.action_masks


def _steps_with_options(seed: int) -> Operations:
    choices: dict[str, dict[str, Any]] = {
        "no options": {},
        "same-step autoreset": {"autoreset_mode": "same_step", "stagger": True},
        "sticky actions": {"sticky_actions": 0.25},
        "a frame skip of 4": {"frame_skip": 4},
        "a sight radius": {"rules": {"sight_radius": 100}},
        "a reward function": {"rewards": lambda events: events["kills"] - events["deaths"]},
        "a pool of bots for blue": {"opponent": ["hunter", "veteran"]},
        "a callable for blue": {"opponent": lambda rows: np.zeros(len(rows), int)},
    }
    for label, options in choices.items():
        env = tankarena.BatchEnv("Teams", 1024, **options)
        yield f"its step, with {label}", _stepper(env, seed)


def _stepper(env: tankarena.BatchEnv, seed: int) -> Callable[[], object]:
    env.reset(seed=seed)
    env.action_space.seed(seed)
    actions = itertools.cycle([env.action_space.sample() for _ in range(32)])
    return lambda: env.step(next(actions))


def _on_maps(seed: int, folder: Path) -> Operations:
    recipes = zip(itertools.cycle(tankarena.maps.STYLES), itertools.count(seed))
    fields = [tankarena.generate_map(*next(recipes)) for _ in range(40)]
    yield "generate_map", lambda: tankarena.generate_map(*next(recipes))
    yield "Map.save", lambda: fields[0].save(folder / "map.json")
    yield "Map.load", lambda: tankarena.Map.load(folder / "map.json")
    env, turns = tankarena.BatchEnv("Teams", 1024), itertools.cycle(fields)
    yield "set_maps, with a new map", lambda: env.set_maps(next(turns))


def _contests(seed: int, share: float) -> Operations:
    many, few = round(1000 * share), max(1, round(10 * share))

    def scoring(agent: Any, episodes: int) -> Callable[[], object]:
        return lambda: tankarena.evaluate(
            agent, "Duel", episodes=episodes, seed=seed, progress=False
        )

    match = functools.partial(tankarena.play, "Teams", "veteran", "veteran", seed=seed)
    yield "play, a Teams match of veterans", match
    yield f"evaluate veteran, {many:,} Duels", scoring("veteran", many)
    yield f"evaluate learned, {many:,} Duels", scoring("learned", many)
    yield f"evaluate an Agent class, {few:,} Duels", scoring(_Still, few)
    bots, each = tankarena.BOTS, round(200 * share)
    yield (
        f"tournament of the {len(bots)} bots, {each} Duels a pair, with ratings",
        lambda: (
            tankarena.tournament(bots, "Duel", episodes=each, seed=seed, progress=False).ratings
        ),
    )


class _Still(tankarena.Agent):
    def act(self, view: dict[str, Any]) -> int:
        return tankarena.action()


def _on_replays(seed: int, share: float, folder: Path) -> Operations:
    from tankarena import analysis  # slow to import

    rules = {"duration": 180 * share}
    replays = [tankarena.play("Teams", "veteran", seed=seed + n, rules=rules) for n in range(8)]
    turns, path = itertools.cycle(replays), folder / "match.replay"
    yield "Replay.save, of a Teams match", lambda: next(turns).save(path)
    yield "Replay.load", lambda: tankarena.Replay.load(path)
    yield (
        "loading it, and a picture of its end",
        lambda: tankarena.Replay.load(path).at(-1).picture(),
    )
    yield "its save_stream", lambda: replays[0].save_stream(folder / "match.jsonl")
    for table in (analysis.matches, analysis.tanks, analysis.tracks, analysis.events):
        yield (
            f"analysis.{table.__name__}, of 100 such files",
            functools.partial(table, [path] * 100),
        )
