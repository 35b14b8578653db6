import copy
import dataclasses
import json
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import tankarena
from tests.envs.helpers import random_actions

OPTIONS = {"rules": {"duration": 8, "spawn_shield": 0}, "opponent": "hunter"}


def step_single(env, draws):
    step = env.step(draws[0])
    return (step, env.reset()) if step[2] else step


def step_parallel(env, draws):
    step = env.step(dict(zip(env.agents, draws, strict=False)))
    return step if env.agents else (step, env.reset())


def step_aec(env, draws):
    last = env.last()
    env.step(None if last[2] else draws[0])
    return last if env.agents else (last, env.reset())


INTERFACES = {
    "single": (lambda: gym.make("tankarena/Teams-v0", **OPTIONS), step_single),
    "vector": (
        lambda: gym.make_vec("tankarena/Teams-v0", 3, **OPTIONS),
        lambda env, draws: env.step(draws[:3]),
    ),
    "batch": (
        lambda: tankarena.BatchEnv("Teams", 2, threads=2, **OPTIONS),
        lambda env, draws: env.step(draws.reshape(2, 3)),
    ),
    "parallel": (lambda: tankarena.parallel_env("Teams", **OPTIONS), step_parallel),
    "aec": (lambda: tankarena.env("Teams", **OPTIONS), step_aec),
}


@pytest.fixture(params=INTERFACES)
def interface(request):
    make, step = INTERFACES[request.param]

    def play(env, steps=500):
        return tuple(step(env, draws) for draws in random_actions(steps, 6))

    def in_progress(seed=0):
        env = make()
        env.reset(seed=seed)
        play(env, 70)  # which leaves the AEC env between two turns
        return env

    return make, in_progress, play


def test_restoring_repeats_the_future_in_the_same_a_used_or_a_new_env(interface):
    make, in_progress, play = interface
    env = in_progress()
    saved, state = pickle.loads(pickle.dumps(env.unwrapped.snapshot())), env.unwrapped.describe()
    future = play(env)
    for other in (env, in_progress(seed=9), make()):
        other.unwrapped.restore(saved)
        assert other.unwrapped.describe() == state
        assert data_equivalence(play(other), future, exact=True)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_keeps_the_game_in_progress(interface, clone):
    make, in_progress, play = interface
    env = in_progress()
    twin = clone(env)
    assert data_equivalence(play(twin), play(env), exact=True)
    clone(make()).reset(seed=0)


def test_describe_is_json_with_the_promised_keys(interface):
    state = interface[1]().unwrapped.describe()
    assert json.loads(json.dumps(state)) == state
    assert {"name", "team", "x", "y", "facing", "armor", "alive"} <= state["tanks"][0].keys()
    assert {"tick", "shells", "bonuses"} <= state.keys()
    assert np.shape(state["pieces"]) == (16, 16)


def test_restore_returns_what_was_seen():
    env = gym.make("tankarena/Duel-v0").unwrapped
    env.reset(seed=0)
    obs, *_, info = [env.step(action) for action in random_actions(100)][-1]
    saved = env.snapshot()
    env.reset()
    assert data_equivalence(env.restore(saved), (obs, info), exact=True)


def test_a_position_moves_between_interfaces_and_drivers():
    source, target = tankarena.parallel_env("Duel"), gym.make("tankarena/Duel-v0").unwrapped
    seen, _ = source.reset(seed=3)
    assert (target.restore(source.snapshot())[0] == seen["red_0"]).all()
    for _ in range(20):
        target.step(0)
    assert target.describe()["tanks"][1]["y"] != source.describe()["tanks"][1]["y"]


def snapshot_of(scenario="Duel", battles=2, **options):
    env = tankarena.BatchEnv(scenario, battles, **options)
    env.reset(seed=1)
    return env.snapshot()


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (lambda: snapshot_of("Teams"), "is of tankarena/Teams-v0"),
        (lambda: snapshot_of(battles=3), "holds 3 battles"),
        (lambda: snapshot_of(rules={"tanks": "rare"}), "differ from this env's in: tanks"),
        (lambda: dataclasses.replace(snapshot_of(), format=2), "another version"),
        (lambda: dataclasses.replace(s := snapshot_of(), slots=s.slots[::-1]), "damaged"),
        (lambda: dataclasses.replace(snapshot_of(battles=1), battles=2), "not those of 2"),
        (lambda: dataclasses.replace(snapshot_of(), rules="[]"), "not a JSON object"),
        (lambda: dataclasses.replace(snapshot_of(), drawn={"opponent": [0, 1]}), "damaged"),
        (lambda: dataclasses.replace(snapshot_of(), drawn={"opponent": [(0, "a")]}), "damaged"),
        (lambda: {"tick": 0}, "not a dict"),
    ],
)
def test_a_wrong_snapshot_is_refused(wrong, message):
    env = tankarena.BatchEnv("Duel", 2)
    env.reset(seed=0)
    before = env.snapshot()
    with pytest.raises((ValueError, TypeError), match=message):
        env.restore(wrong())
    assert env.snapshot() == before


def test_a_pool_may_take_its_names_from_an_array():
    (name,) = np.array(["champion"])
    env = tankarena.BatchEnv("Duel", 2, opponent={name: ("hunter", 1)})
    env.reset(seed=0)
    env.restore(saved := env.snapshot())
    assert env.snapshot() == saved


def after_steps(count, **options):
    env = tankarena.parallel_env("Duel", **options)
    env.reset(seed=0)
    for _ in range(count):
        env.step(dict.fromkeys(env.agents, 0))
    return env


@pytest.mark.parametrize(("limit", "truncated"), [(2, True), (1, True), (None, False)])
def test_the_limit_of_the_env_restored_into_decides_truncation(limit, truncated):
    source = tankarena.env("Duel", max_cycles=2)
    source.restore(after_steps(2).snapshot())
    target = tankarena.env("Duel", max_cycles=limit)
    target.restore(source.snapshot())
    assert target.last()[2:4] == (False, truncated)


def test_a_copy_meets_a_lowered_limit_as_the_original_does():
    env = after_steps(5)
    env.max_cycles = 3
    for one in (copy.deepcopy(env), env):
        assert all(one.step(dict.fromkeys(one.agents, 0))[3].values())


def test_same_step_autoreset_goes_on_from_an_ended_snapshot():
    rules = {"duration": 0.2}
    env = tankarena.BatchEnv("Duel", autoreset_mode="same_step", rules=rules)
    env.restore(after_steps(3, rules=rules).snapshot())
    env.step([[0, 0]])
    assert env.describe()["tick"] == 1
