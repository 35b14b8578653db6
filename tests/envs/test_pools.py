"""Pools of agents, drawn from for each episode."""

import copy
import gc
import pickle
import weakref

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import api_test

import tankarena
from tests.envs.helpers import random_actions

SHORT = {"rules": {"duration": 1}}


class Constant:
    """A policy that takes one action, and notes how many rows each call has."""

    def __init__(self, action):
        self.action, self.calls = action, []

    def __call__(self, obs):
        self.calls.append(len(obs))
        return np.full(len(obs), self.action)


class Still(tankarena.Agent):
    def act(self, view):
        return tankarena.action("left")


def names(env, info, role="opponent"):
    return np.array(env.pool_names)[info[role].reshape(env.num_envs, -1)[:, 0]]


def run(env, steps):
    return [env.step(actions) for actions in random_actions(steps, *env.action_space.shape)]


def test_members_are_drawn_by_weight_and_afresh_for_each_episode():
    pool = {"hunter": 3, "veteran@0.5": 1, "idle": 0, "mine": (Constant(0), 4)}
    env = tankarena.BatchEnv("Duel", 4000, opponent=pool, **SHORT)
    first = names(env, env.reset(seed=0)[1])
    assert [(first == name).mean() for name in pool] == pytest.approx(
        [3 / 8, 1 / 8, 0, 1 / 2], abs=0.025
    )
    *steps, (*_, after) = run(env, 16)
    assert all((names(env, info) == first).all() for *_, info in steps)
    assert (names(env, after) == first).mean() == pytest.approx(26 / 64, abs=0.03)


@pytest.mark.parametrize("mode", ["next_step", "same_step"])
def test_each_battle_is_played_as_if_its_member_were_the_only_opponent(mode):
    pool = {"hunter": "hunter", "veteran@0.5": "veteran@0.5", "learned": "learned"}
    pool |= {"Constant": Constant(6), "Still": Still}
    options = {"rules": {"duration": 3}, "autoreset_mode": mode}
    mixed = tankarena.BatchEnv("Teams", 24, opponent=list(pool.values()), **options)
    drawn = names(mixed, mixed.reset(seed=0)[1])
    assert set(drawn) == set(pool)
    seen = run(mixed, 44)[-1][0]
    for name, agent in pool.items():
        alone = tankarena.BatchEnv("Teams", 24, opponent=agent, **options)
        alone.reset(seed=0)
        assert (run(alone, 44)[-1][0] == seen)[drawn == name].all()


def test_a_policy_is_called_once_a_step_with_just_its_own_tanks():
    both, one, never = Constant(1), Constant(2), Constant(3)
    opponents = {"both": (both, 1), "one": (one, 1), "never": (never, 0), "hunter": 1}
    env = tankarena.BatchEnv("Teams", 100, opponent=opponents, teammate=[both, "idle"])
    info = env.reset(seed=0)[1]
    run(env, 3)
    rivals, allies = names(env, info), names(env, info, "teammate")
    assert both.calls == [3 * (rivals == "both").sum() + 2 * (allies == "Constant").sum()] * 3
    assert one.calls == [3 * (rivals == "one").sum()] * 3
    assert never.calls == []
    assert len(set(zip(rivals, allies, strict=True))) == 6


def test_a_changed_pool_holds_for_later_episodes_and_lets_old_members_go():
    old, new = Constant(1), Constant(2)
    env = tankarena.BatchEnv("Duel", 8, opponent={"latest": (old, 1), "idle": 0}, **SHORT)
    env.reset(seed=0)
    passing = Constant(3)
    env.set_pool([passing])
    env.set_pool({"latest": (new, 1), "idle": 0})
    passing = weakref.ref(passing)
    gc.collect()
    assert passing() is None
    numbers = [info["opponent"].max() for *_, info in run(env, 18)]
    assert (old.calls, new.calls) == ([8] * 16, [8] * 2)
    assert [env.pool_names[n] for n in numbers] == ["latest"] * 18
    assert numbers[14] != numbers[15]
    before = env.pool_names
    env.set_pool({"latest": (new, 1), "idle": 5})
    assert env.pool_names == before


def test_a_first_member_is_let_go_too_and_a_failure_has_the_pools_name():
    env = tankarena.BatchEnv("Duel", 2, opponent={"mine": (lambda obs: None, 1)})
    env.reset()
    with pytest.raises(tankarena.AgentError, match="'mine' in blue_0"):
        env.step([[0], [0]])
    for _ in range(2):
        env.set_pool(["hunter"])
        env.reset()
    assert pickle.loads(pickle.dumps(env)).pool_names == ["mine", "hunter"]


def test_snapshots_and_copies_keep_who_was_drawn_after_the_pool_has_changed():
    env = tankarena.BatchEnv("Duel", 16, opponent=["hunter", Constant(6)], rules={"duration": 4})
    env.reset(seed=0)
    run(env, 20)
    env.set_pool(["veteran", "learned"])
    saved, clones = env.snapshot(), [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = run(env, 80)
    env.restore(saved)
    for each in (env, *clones):
        assert data_equivalence(run(each, 80), expected, exact=True)


def test_a_snapshot_finds_its_members_by_name_in_another_env():
    env, other = (
        tankarena.BatchEnv("Duel", 32, opponent=pool)
        for pool in (["hunter", "idle", "sentry"], ["idle", "hunter"])
    )
    drawn = names(env, env.reset(seed=0)[1])
    found = names(other, other.restore(env.snapshot())[1])
    assert (found == drawn)[drawn != "sentry"].all()


def test_a_pool_is_plain_data_to_the_checkers_and_to_sync_vector_env():
    options = {"opponent": {"hunter": 1, "learned": 2}, **SHORT}
    env = gym.make("tankarena/Duel-v0", **options)
    check_env(env.unwrapped)
    assert (
        gym.make(gym.envs.registration.EnvSpec.from_json(env.spec.to_json())).reset(seed=1)[1]
        == env.reset(seed=1)[1]
    )
    same_step = {"autoreset_mode": gym.vector.AutoresetMode.SAME_STEP}
    native = gym.make_vec("tankarena/Duel-v0", 6, **same_step, **options)
    wrapped = gym.make_vec("tankarena/Duel-v0", 6, "sync", same_step, **options)
    assert data_equivalence(native.reset(seed=0), wrapped.reset(seed=0), exact=True)
    assert data_equivalence(run(native, 50), run(wrapped, 50), exact=True)


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
def test_seats_take_pools_under_their_own_keys():
    env = tankarena.env("Teams", seats={"blue_0": ["idle"], "blue": ["hunter", "sentry"]}, **SHORT)
    api_test(env, 20)
    env.set_pool(["veteran"], "blue_0")
    env.reset(seed=0)
    assert env.pool_names[env.infos["red_1"]["blue_0"]] == "veteran"
    assert env.pool_names[env.infos["red_1"]["blue"]] in ("hunter", "sentry")


UNFIT = tankarena.Network([(np.zeros((15, 1)), np.zeros(15))], ["flags.0.dx"])


@pytest.mark.parametrize(
    ("pool", "message"),
    [
        ([], "1 to 1,024 agents"),
        (["idle"] * 1025, "1 to 1,024 agents"),
        ("idle", "list of agents"),
        (["idle", "huntr"], "Did you mean 'hunter'"),
        ([["idle"]], "An agent is"),
        ({"idle": 0}, "Every weight is 0"),
        ({"idle": -1}, "needs a weight"),
        ({"idle": np.nan}, "needs a weight"),
        ({"idle": 10**400}, "needs a weight"),
        ({"mine": Constant(0)}, r"or \(agent, weight\)"),
        ({"": ("idle", 1)}, "name"),
        ([Constant(0), UNFIT], "lacks"),
    ],
)
def test_a_wrong_pool_is_refused_and_the_old_one_stays(pool, message):
    env = tankarena.BatchEnv("Duel", 4, opponent=["hunter"])
    with pytest.raises(ValueError, match=message):
        env.set_pool(pool)
    assert set(names(env, env.reset()[1])) == set(env.pool_names) == {"hunter"}


def test_what_is_not_for_pools_says_so():
    with pytest.raises(ValueError, match="has no pool"):
        tankarena.BatchEnv("Duel", opponent="hunter").set_pool(["idle"])
    env = tankarena.BatchEnv("Duel", opponent=["hunter"])
    with pytest.raises(ValueError, match="Unknown role 'teammate'"):
        env.set_pool(["idle"], "teammate")
    with pytest.raises(ValueError, match="change with set_pool"):
        env.set_skill(0.5)
    with pytest.raises(ValueError, match="not a pool"):
        tankarena.evaluate("hunter", "Duel", ["idle"])
