"""Frame skip, sticky actions, the caller's buffer and staggered episodes."""

import copy

import gymnasium as gym
import numpy as np
import pytest

import tankarena
from tests.envs.helpers import KINDS_OF_OBSERVATION, field_of, random_actions


@pytest.mark.parametrize("sticky", [0, 0.3])
@pytest.mark.parametrize("skip", [2, 7])
def test_a_skipped_step_is_the_sum_of_its_ticks(skip, sticky):
    options = {"opponent": "hunter", "sticky_actions": sticky, "rules": {"duration": 30.1}}
    skipping, ticking = (
        tankarena.parallel_env("Teams", frame_skip=n, **options) for n in (skip, 1)
    )
    for env in (skipping, ticking):
        env.reset(seed=3)
    for row in random_actions(500, 3):
        actions = dict(zip(skipping.agents, row, strict=True))
        seen, rewards, ended, *_ = skipping.step(actions)
        ticks = [(ticking.step(actions), ticking.events()) for _ in range(skip) if ticking.agents]
        assert skipping.describe() == ticking.describe()
        for agent in actions:
            assert (seen[agent] == ticks[-1][0][0][agent]).all()
            assert rewards[agent] == pytest.approx(sum(step[1][agent] for step, _ in ticks))
            totals = {
                name: sum(each[agent][name] for _, each in ticks) for name in tankarena.EVENTS
            }
            assert skipping.events()[agent] == totals
        if ended["red_0"]:
            break
    assert skipping.describe()["tick"] == 452


def test_limits_and_the_frame_rate_count_steps():
    env = gym.make_vec("tankarena/Duel-v0", 1, frame_skip=3, max_episode_steps=4)
    env.reset()
    assert [env.step([0])[3].item() for _ in range(4)] == [False, False, False, True]
    assert env.describe()["tick"] == 12
    assert env.metadata["render_fps"] == 5
    assert (
        copy.deepcopy(tankarena.env("Duel", frame_skip=3, max_cycles=4)._parallel).max_cycles == 4
    )


def test_a_battle_that_ends_inside_the_last_step_is_truncated_too():
    env = tankarena.BatchEnv("Duel", frame_skip=10, max_episode_steps=2, rules={"duration": 1})
    env.reset()
    assert endings(env, 2) == [[(2, "terminatedtruncated")]]


def test_actions_stick_at_the_given_rate_and_each_seat_has_its_own_luck():
    def go_right(obs):
        return np.full(len(obs), 2)

    seats = {"blue_0": go_right, "blue_1": "wanderer"}
    env = tankarena.BatchEnv("Teams", 4000, maps=field_of(), sticky_actions=0.25, seats=seats)
    env.reset(seed=0)
    stuck = []
    for _ in range(2):
        env.step(np.full((4000, 4), 2))
        stuck.append(env._episodes.battles()["tanks"]["move"][:, :4] == 0)
    assert stuck[0].mean(axis=0) == pytest.approx([0.25] * 4, abs=0.03)
    assert stuck[1].mean(axis=0) == pytest.approx([0.25**2] * 4, abs=0.02)
    assert (stuck[0][:, 0] & stuck[0][:, 1]).mean() == pytest.approx(0.25**2, abs=0.02)


def test_stickiness_leaves_bots_and_the_battles_dice_alone():
    def battle(sticky):
        env = tankarena.BatchEnv("Duel", opponent="hunter", sticky_actions=sticky)
        env.reset(seed=0)
        for _ in range(1200):
            env.step([[0]])
        return env.describe()

    assert battle(0) == battle(0.9)


@pytest.mark.parametrize("observation", KINDS_OF_OBSERVATION)
@pytest.mark.parametrize(
    "make",
    [tankarena.BatchEnv, lambda name, n, **more: gym.make_vec(f"tankarena/{name}-v0", n, **more)],
)
def test_observations_go_into_the_callers_buffer(make, observation):
    options = {"observation": observation, "autoreset_mode": "same_step", "max_episode_steps": 3}
    usual, buffered = (make("Duel", 4, **options) for _ in range(2))
    expected = [usual.reset(seed=0)[0]]
    buffers = np.full((8, *expected[0].shape), 7, expected[0].dtype)
    first = buffers[0]
    assert buffered.reset(seed=0, out=first)[0] is first
    for actions, out in zip(
        random_actions(6, *usual.action_space.shape), buffers[1:], strict=False
    ):
        expected.append(usual.step(actions)[0])
        assert buffered.step(actions, out=out)[0] is out
    some = {"reset_mask": np.arange(4) < 2}
    expected.append(usual.reset(options=some)[0])
    buffered.reset(options=some, out=buffers[-1])
    assert (buffers == expected).all()


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda good: good.astype(np.float64), "must be float32"),
        (lambda good: good[:3], r"not float32 \(3, 2"),
        (lambda good: good.tolist(), "NumPy array"),
        (np.asfortranarray, "contiguous"),
        (read_only, "writable"),
    ],
)
def test_an_unfit_buffer_is_refused(spoil, message):
    env = tankarena.BatchEnv("Duel", 4)
    out, before = spoil(env.reset(seed=0)[0]), env.snapshot()
    for call in (lambda: env.step(np.ones((4, 2), int), out=out), lambda: env.reset(out=out)):
        with pytest.raises(ValueError, match=message):
            call()
    assert env.snapshot() == before


def test_a_failed_reward_function_leaves_the_buffer_alone():
    env = tankarena.BatchEnv("Duel", rewards=lambda events: None)
    out = env.reset(seed=0)[0]
    before = out.copy()
    with pytest.raises(ValueError, match="shape"):
        env.step([[1, 1]], out=out)
    assert (out == before).all()


def endings(env, steps):
    """Each slot's steps on which it ended, and how."""
    found = [[] for _ in range(env.num_envs)]
    for step in range(1, steps + 1):
        _, _, terminated, truncated, _ = env.step(np.zeros(env.action_space.shape, int))
        for slot in np.flatnonzero(terminated | truncated):
            found[slot].append(
                (step, "terminated" * int(terminated[slot]) + "truncated" * int(truncated[slot]))
            )
    return found


def test_stagger_truncates_first_episodes_only_and_evenly():
    env = tankarena.BatchEnv(
        "Duel", 3, rules={"duration": 2}, stagger=True, autoreset_mode="same_step"
    )
    for _ in range(2):
        env.reset(seed=0)
        env.restore(env.snapshot())
        assert endings(copy.deepcopy(env), 60) == [
            [(10, "truncated"), (40, "terminated")],
            [(20, "truncated"), (50, "terminated")],
            [(30, "terminated"), (60, "terminated")],
        ]


def test_stagger_spreads_over_a_step_limit_and_counts_skipped_ticks():
    env = gym.make_vec("tankarena/Teams-v0", 4, stagger=True, max_episode_steps=8, frame_skip=2)
    env.reset(seed=0)
    assert [slot[0][0] for slot in endings(env, 8)] == [2, 4, 6, 8]


@pytest.mark.parametrize(
    "option",
    [
        {"frame_skip": 0},
        {"frame_skip": 61},
        {"frame_skip": 2.0},
        {"sticky_actions": 1.5},
        {"sticky_actions": True},
        {"sticky_actions": np.nan},
        {"stagger": 1},
    ],
    ids=str,
)
def test_a_wrong_value_is_refused_by_name(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        tankarena.BatchEnv("Duel", **option)
