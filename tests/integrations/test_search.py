"""Copying one battle into many slots."""

import numpy as np
import pytest

import tankarena
from tests.envs.helpers import random_actions
from tests.integrations.helpers import example, run_documented


def futures(saved, seed, ticks, **options):
    env = tankarena.BatchEnv("Duel", 16, **options)
    env.branch(saved, seed)
    for _ in range(ticks):
        env.step(np.zeros(env.action_space.shape, int))
    return [str(env.describe(slot)) for slot in range(16)]


@pytest.mark.parametrize(
    "options",
    [{"opponent": "random"}, {"opponent": "learned"}, {"opponent": ["wanderer"]}, {}],
    ids=["a bot's luck", "a network's", "a pool's", "the battle's"],
)
def test_branches_begin_alike_and_then_each_has_its_own_luck(options):
    source = tankarena.BatchEnv("Duel", 3, **options)
    source.reset(seed=0)
    for actions in random_actions(20, *source.action_space.shape):
        source.step(actions)
    saved, ticks = source.snapshot(2), 40 if options else 700
    assert set(futures(saved, 0, 0, maps="train", **options)) == {str(source.describe(2))}
    later = futures(saved, 0, ticks, **options)
    assert len(set(later)) > 4
    assert later == futures(saved, 0, ticks, **options) != futures(saved, 1, ticks, **options)


def test_a_moment_branches_and_a_whole_batch_does_not():
    replay = tankarena.play("Duel", seed=0)
    env = tankarena.BatchEnv(replay, 4)
    env.branch(replay.at(50))
    assert env.describe(3) == replay.at(50).describe()
    with pytest.raises(ValueError, match=r"Take snapshot\(index\)"):
        env.branch(env.snapshot())
    with pytest.raises(ValueError, match="use branch"):
        env.restore(env.snapshot(0))


def test_the_look_ahead_agent_beats_hunter():
    assert sum(example("search").main(matches=3)) > 0


def test_the_documented_code_runs():
    names = run_documented("Search")
    assert names["obs"].shape == (320, 1, 182)
