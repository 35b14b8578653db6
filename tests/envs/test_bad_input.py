"""Each mistake gets a message that names its cause, and changes nothing."""

import re

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

import tankarena
from tests.envs.helpers import field_of

MAKERS = {
    "single": lambda **options: gym.make("tankarena/Duel-v0", **options).unwrapped,
    "vector": lambda **options: gym.make_vec("tankarena/Duel-v0", 2, **options),
    "batch": lambda **options: tankarena.BatchEnv("Duel", 2, **options),
    "parallel": lambda **options: tankarena.parallel_env("Duel", **options),
    "aec": lambda **options: tankarena.env("Duel", **options),
}
WITH_ACTION = {
    "single": lambda action: action,
    "vector": lambda action: [action] * 2,
    "batch": lambda action: [[action] * 2] * 2,
    "parallel": lambda action: {"red_0": 1, "blue_0": action},
    "aec": lambda action: action,
}


def assert_refused(env, call, message, error=ValueError):
    before = env.snapshot()
    with pytest.raises(error, match=re.escape(message)):
        call()
    after = env.snapshot()
    assert getattr(after, "battle", after) == getattr(before, "battle", before)


def started(kind, **options):
    env = MAKERS[kind](**options)
    env.reset(seed=0)
    return env


@pytest.mark.parametrize("kind", MAKERS)
@pytest.mark.parametrize(
    ("action", "message"),
    [
        (float("nan"), "not nan"),
        (float("inf"), "not inf"),
        (1.5, "not 1.5"),
        (15, "not 15"),
        (-1, "not -1"),
        (256, "not 256"),
        (np.uint64(2**64 - 1), "from 0 to 14"),
        (2**70, "from 0 to 14"),
        (True, "from 0 to 14"),
        ("up", "from 0 to 14"),
        (None, "from 0 to 14"),
        ([1, 2], "shape"),
    ],
)
def test_a_wrong_action(kind, action, message):
    env = started(kind)
    assert_refused(env, lambda: env.step(WITH_ACTION[kind](action)), message)


@pytest.mark.parametrize("kind", MAKERS)
@pytest.mark.parametrize("action", [7.0, np.uint8(7), np.float32(7), np.array(7)])
def test_any_spelling_of_a_right_action(kind, action):
    env, plain = started(kind), started(kind)
    for _ in range(2):
        env.step(WITH_ACTION[kind](action))
        plain.step(WITH_ACTION[kind](7))
    assert env.describe() == plain.describe()


def test_actions_in_any_memory_layout():
    env, plain = started("batch"), started("batch")
    actions = np.array([[1, 2], [3, 4]])
    frozen = actions.copy()
    frozen.flags.writeable = False
    for odd in (actions.T.copy().T, actions.astype(">i8"), frozen):
        assert (env.step(odd)[0] == plain.step(actions)[0]).all()


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ({"red_0": 0, "blue_0": 0, "blue_1": 0}, "Unknown agent 'blue_1'"),
        ({"red_0": 0}, "No action was given for blue_0"),
        ([0, 0], "a dict by agent"),
    ],
)
def test_wrong_agents(actions, message):
    env = started("parallel")
    assert_refused(env, lambda: env.step(actions), message)


@pytest.mark.parametrize("kind", MAKERS)
@pytest.mark.parametrize("seed", [-1, 2**64, 1.5, "1", [1, -1]])
def test_a_wrong_seed(kind, seed):
    env = started(kind)
    assert_refused(env, lambda: env.reset(seed=seed), "seed must be")


@pytest.mark.parametrize("kind", MAKERS)
def test_everything_needs_a_reset_first(kind):
    env = MAKERS[kind](render_mode="ansi")
    step = lambda: env.step(WITH_ACTION[kind](0))  # noqa: E731
    for call in (step, env.render, env.describe, env.snapshot, env.state, env.action_masks):
        with pytest.raises(ResetNeeded, match=r"Call reset\(\) first"):
            call()


@pytest.mark.parametrize(
    ("kind", "options"),
    [("single", {}), ("parallel", {}), ("batch", {"autoreset_mode": "disabled"})],
)
def test_a_step_after_the_end(kind, options):
    env = started(kind, rules={"duration": 0.2}, **options)
    for _ in range(3):
        env.step(WITH_ACTION[kind](0))
    assert_refused(env, lambda: env.step(WITH_ACTION[kind](0)), "has ended", ResetNeeded)


@pytest.mark.parametrize("kind", MAKERS)
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"oponent": "idle"}, "unexpected keyword argument 'oponent'. Did you mean 'opponent'?"),
        ({"opponent": "huntr"}, "Unknown bot 'huntr'. Did you mean 'hunter'?"),
        ({"seats": {"green": "idle"}}, "Unknown seat or team 'green'"),
        ({"seats": ["idle"]}, "seats must be a dict"),
        ({"maps": "island-1"}, "Unknown map 'island-1'. Did you mean 'islands-1'?"),
        ({"seats": {"red": "idle"}, "opponent": "idle"}, "opponent has no seat"),
        ({"rules": {"tanks": {"sped": 100}}}, "Did you mean 'speed'?"),
        ({"maps": []}, "The list is empty"),
        ({"maps": 3}, "Expected a name, a path or a Map"),
        ({"maps": field_of(spawns={"red": [[0, 0]]})}, "too few blue spawn points"),
        ({"observation": "feature"}, "Did you mean 'features'?"),
        ({"rewards": "dense"}, "Unknown reward 'dense'"),
        ({"rewards": {"kill": 1}}, "Did you mean 'kills'?"),
        ({"rewards": {"kills": float("nan")}}, "The weight of 'kills'"),
        ({"render_size": 10**6}, "render_size must be"),
        ({"render_hud": "no"}, "render_hud must be"),
        ({"rules": {"duraton": 5}}, "Did you mean 'duration'?"),
        ({"rules": {"duration": 0}}, "duration: Input should be greater than or equal to 0.1"),
        ({"rules": {"reload": float("nan")}}, "reload: Input should be a finite number"),
        ({"rules": {"lives": 1.5}}, "lives: Input should be a valid integer"),
        ({"rules": {"tanks": "epic"}}, "Unknown tank class 'epic'"),
        ({"rules": {"tanks": {"red": {"speed": 131}}}}, "tanks.red.speed: Input should be less"),
        ({"rules": {"tanks": {"red_1": "rare"}}}, "Unknown seat or team 'red_1'"),
        ({"rules": "fast"}, "rules: "),
    ],
)
def test_a_wrong_option(kind, options, message):
    with pytest.raises((ValueError, TypeError), match=re.escape(message)):
        MAKERS[kind](**options)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: tankarena.BatchEnv("duel"), "Did you mean 'Duel'?"),
        (lambda: tankarena.BatchEnv("Duel", 0), "num_envs must be"),
        (lambda: tankarena.BatchEnv("Duel", 10**9), "num_envs must be"),
        (lambda: tankarena.BatchEnv("Duel", threads=0), "threads must be"),
        (lambda: tankarena.BatchEnv("Duel", max_episode_steps=0), "max_episode_steps must be"),
        (lambda: tankarena.BatchEnv("Duel", autoreset_mode="never"), "Unknown autoreset_mode"),
        (lambda: tankarena.BatchEnv("Duel", render_mode="rgb"), "Unknown render_mode"),
        (lambda: tankarena.Map.builtin("opne-1"), "Did you mean 'open-1'?"),
        (lambda: tankarena.env("Duel", max_cycles=-1), "max_cycles must be"),
        (lambda: tankarena.env("Duel", seats={"all": "idle"}), "every seat"),
        (lambda: gym.make("tankarena/Duel-v0", seats={"all": "idle"}), "every seat"),
        (lambda: tankarena.BatchEnv("Blitz", rules={"tanks": {"tank_0": "rare"}}), "equal tanks"),
        (lambda: started("batch").describe(2), "index must be"),
        (lambda: started("batch").reset(options={"reset_mask": [0, 1]}), "reset_mask must be"),
    ],
)
def test_other_mistakes(make, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        make()


@pytest.mark.parametrize("answer", [[99, 0], [0], None])
def test_a_policy_that_answers_wrongly_is_named(answer):
    env = started("batch", opponent=lambda obs: answer)
    assert_refused(env, lambda: env.step([[0], [0]]), "'<lambda>' in blue_0")


@pytest.mark.parametrize("kind", MAKERS)
def test_unknown_reset_options_are_ignored(kind):
    env = MAKERS[kind]()
    env.reset(seed=0, options={"anything": 1})
    assert env.describe() == started(kind).describe()
