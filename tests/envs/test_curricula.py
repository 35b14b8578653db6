"""Changing the maps between episodes, and by slot."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest

import tankarena
from tankarena.maps import find_maps
from tests.envs.helpers import MAPS, field_of
from tests.envs.test_bad_input import MAKERS, assert_refused


def names(env):
    return [env.describe(slot)["map"] for slot in range(env.num_envs)]


def test_the_default_is_the_train_pool():
    for scenario in tankarena.SCENARIOS:
        env = tankarena.BatchEnv(scenario, 200)
        env.reset(seed=0)
        assert len(set(names(env))) > 150
        assert set(names(env)) <= {field.name for field in find_maps("train")}


@pytest.mark.parametrize("kind", MAKERS)
def test_the_episode_in_progress_goes_on_and_later_ones_change(kind):
    env = MAKERS[kind](maps="open-1")
    env.reset(seed=0)
    before = env.describe()
    env.set_maps("islands-1")
    assert env.describe() == before
    env.reset()
    assert env.describe()["map"] == "islands-1"
    env.reset(options={"maps": "defense-1"})
    env.reset()
    assert env.describe()["map"] == "defense-1"


def test_each_slot_plays_as_an_env_made_with_its_pool():
    env = tankarena.BatchEnv("Duel", 4, max_episode_steps=3)
    env.set_maps("test", 1)
    env.set_maps(MAPS, np.array([False, False, True, True]))
    env.set_maps("open-1", [3])
    alone = [
        tankarena.BatchEnv("Duel", maps=maps, max_episode_steps=3)
        for maps in ("train", "test", MAPS, "open-1")
    ]
    env.reset(seed=0)
    for slot, other in enumerate(alone):
        other.reset(seed=slot)
    for step in range(40):
        env = copy.deepcopy(env) if step == 20 else env
        obs = env.step(np.ones((4, 2), int))[0]
        assert (obs == np.concatenate([other.step([[1, 1]])[0] for other in alone])).all()
        assert names(env) == [other.describe()["map"] for other in alone]


def test_a_masked_reset_gives_maps_to_those_slots_alone():
    env = gym.make_vec("tankarena/Duel-v0", 2, maps="open-1")
    env.reset()
    env.reset(options={"reset_mask": np.array([False, True]), "maps": "islands-1"})
    env.reset()
    assert names(env) == ["open-1", "islands-1"]


def test_a_new_map_for_every_episode_takes_no_more_and_more_memory():
    env = tankarena.BatchEnv("Duel", 8, maps="open-1")
    env.reset(seed=0)
    expected = ["open-1"] * 8
    for nth, field in enumerate(find_maps("train")[:200]):
        playing = names(env)
        env.set_maps(field, nth % 7)
        assert names(env) == playing
        env.reset()
        expected[nth % 7] = field.name
        assert names(env) == expected
    atlas = env._episodes.atlas
    assert max(len(atlas.arenas), len(atlas.maps)) < 40


def test_overlapping_pools_keep_each_map_once():
    env, train = tankarena.BatchEnv("Duel", 50, maps="open-1"), find_maps("train")
    for slot in range(50):
        env.set_maps(train[: 1 + slot], slot)
    env.reset(seed=0)
    assert all(name in [f.name for f in train[: 1 + n]] for n, name in enumerate(names(env)))
    assert len(env._episodes.atlas.arenas) <= 2 * 51


def test_a_stored_pool_is_pickled_by_name():
    env = tankarena.BatchEnv("Duel")
    env.reset(seed=0)
    assert len(pickle.dumps(env)) < 50_000
    assert (pickle.loads(pickle.dumps(env)).reset()[0] == env.reset()[0]).all()


def test_envs_share_a_pool_and_never_change_it():
    first, second = (tankarena.BatchEnv("Duel", 2, maps=MAPS) for _ in range(2))
    assert first._episodes.atlas.arenas is second._episodes.atlas.arenas
    before = second.reset(seed=0)[0]
    first.set_maps("test", 0)
    assert (second.reset(seed=0)[0] == before).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda env: env.set_maps("tset"), "Did you mean 'test'"),
        (lambda env: env.set_maps([]), "empty"),
        (lambda env: env.set_maps(["test", field_of()], 0), "no red base"),
        (lambda env: env.set_maps("test", 2), "from 0 to 1, not 2"),
        (lambda env: env.set_maps("test", [0.5]), "not 0.5"),
        (lambda env: env.set_maps("test", [True]), "2 booleans"),
        (lambda env: env.set_maps("test", [1, 1]), "twice"),
        (lambda env: env.reset(options={"map": "test"}), "Did you mean 'maps'"),
        (lambda env: env.reset(options="test"), "must be a dict"),
        (lambda env: env.reset(seed=-1, options={"maps": "test"}), "seed"),
        (lambda env: env.reset(seed=5, options={"maps": field_of()}), "no red base"),
    ],
)
def test_a_mistake_changes_nothing(call, message):
    env = tankarena.BatchEnv("Siege", 2, maps="open-1")
    env.reset(seed=0)
    assert_refused(env, lambda: call(env), message)
    env.reset()
    assert names(env) == ["open-1"] * 2
