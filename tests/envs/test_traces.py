"""One seed gives one trace, wherever and however it is played."""

import hashlib
import json

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

import tankarena
from tankarena.envs.options import Options
from tankarena.envs.traffic import TOO_LARGE_TO_CACHE
from tests.envs.helpers import MAPS, SCENARIOS, random_actions

BOTS = {"opponent": "hunter", "teammate": "random"}
SHORT = {"rules": {"duration": 20}}
STEPS = 700  # into the third episode
ACTIONS = random_actions(STEPS)


def row(obs, reward, terminated, info):
    scores = (int(info[key]) for key in ("alive", "score", "result"))
    return obs.tobytes(), np.float32(reward), bool(terminated), *scores


def gymnasium_trace(scenario, seed, **options):
    env = gym.make(f"tankarena/{scenario}-v0", **BOTS | SHORT | options)
    env.reset(seed=seed)
    trace, ended = [], False
    for action in ACTIONS:
        if ended:
            (obs, info), reward, ended = env.reset(), 0, False
        else:
            obs, reward, ended, _, info = env.step(action)
        env.render()
        trace.append(row(obs, reward, ended, info))
    return trace


def parallel_trace(scenario, seed, **options):
    env = tankarena.parallel_env(scenario, **BOTS | SHORT | options)
    env.reset(seed=seed)
    trace, (agent,) = [], env.agents
    for action in ACTIONS:
        if env.agents:
            obs, rewards, ended, _, infos = env.step({agent: action})
        else:
            (obs, infos), rewards, ended = env.reset(), {agent: 0}, {agent: False}
        trace.append(row(obs[agent], rewards[agent], ended[agent], infos[agent]))
    return trace


def aec_trace(scenario, seed, **options):
    env = tankarena.env(scenario, **BOTS | SHORT | options)
    env.reset(seed=seed)
    trace, ended = [], False
    for action in ACTIONS:
        env.reset() if ended else env.step(action)
        obs, reward, ended, _, info = env.last()
        trace.append(row(obs, reward, ended, info))
    return trace


def batched_trace(env, seed, slot):
    obs, _ = env.reset(seed=seed - slot)
    trace = []
    for step, action in enumerate(ACTIONS):
        actions = random_actions(*env.action_space.shape, seed=step)
        actions[slot] = action
        obs, rewards, ended, _, info = env.step(actions)
        own_info = {key: values[slot].item() for key, values in info.items()}
        trace.append(row(obs[slot], rewards[slot].item(), ended[slot], own_info))
    return trace


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_every_interface_slot_and_thread_count_gives_one_trace(scenario):
    expected = gymnasium_trace(scenario, 1000)
    assert sum(step[2] for step in expected) >= 2
    assert gymnasium_trace(scenario, 1000, render_mode="rgb_array", render_size=64) == expected
    assert parallel_trace(scenario, 1000) == expected
    assert aec_trace(scenario, 1000) == expected
    vector = gym.make_vec(f"tankarena/{scenario}-v0", 5, **BOTS, **SHORT)
    assert batched_trace(vector, 1000, slot=3) == expected
    for size, slot, threads in [(1, 0, 1), (400, 399, 3)]:
        batch = tankarena.BatchEnv(scenario, size, threads=threads, **BOTS, **SHORT)
        assert batched_trace(batch, 1000, slot) == expected


@pytest.mark.parametrize(
    "options",
    [
        {"observation": "pixels", "frame_skip": 3, "sticky_actions": 0.25},
        {"observation": {"kind": "grid", "size": 16, "span": 64}, "opponent": "learned"},
        {"opponent": ["hunter", "learned", "idle"], "rules": {"duration": 5}},
    ],
    ids=str,
)
def test_options_for_training_keep_one_trace(options):
    expected = gymnasium_trace("Duel", 1000, **options)
    assert parallel_trace("Duel", 1000, **options) == expected
    assert aec_trace("Duel", 1000, **options) == expected
    vector = gym.make_vec("tankarena/Duel-v0", 5, **BOTS | SHORT | options)
    assert batched_trace(vector, 1000, slot=3) == expected
    batch = tankarena.BatchEnv("Duel", 256, threads=2, **BOTS | SHORT | options)
    assert batched_trace(batch, 1000, slot=200) == expected


def test_every_seat_gets_the_same_in_pettingzoo_and_in_a_batch():
    batch, parallel, aec = (
        make("Teams") for make in (tankarena.BatchEnv, tankarena.parallel_env, tankarena.env)
    )
    for env in (batch, parallel, aec):
        env.reset(seed=4)
    for actions in random_actions(300, 6):
        obs, rewards, *_ = batch.step(actions[None])
        seen, paid, *_, infos = parallel.step(dict(zip(batch.agents, actions, strict=True)))
        for action in actions:
            aec.step(action)
        for seat, agent in enumerate(batch.agents):
            assert obs[0, seat].tobytes() == seen[agent].tobytes() == aec.observe(agent).tobytes()
            assert rewards[0, seat] == np.float32(paid[agent]) == np.float32(aec.rewards[agent])
            assert (batch.action_masks()[0, seat] == infos[agent]["action_mask"]).all()
    assert (batch.state()[0] == parallel.state()).all()


@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_vector_env_equals_sync_vector_env(mode):
    options = {"rules": {"duration": 20, "points_to_win": 1}, "max_episode_steps": 150}
    native = gym.make_vec("tankarena/Duel-v0", 6, autoreset_mode=mode, **options)
    wrapped = gym.make_vec("tankarena/Duel-v0", 6, "sync", {"autoreset_mode": mode}, **options)
    assert native.metadata["autoreset_mode"] is native.autoreset_mode is mode
    assert native.observation_space == wrapped.observation_space
    seeds = [5, 1, 9, 2, 2, 7]
    assert data_equivalence(native.reset(seed=seeds), wrapped.reset(seed=seeds), exact=True)
    endings = set()
    for actions in random_actions(500, 6):
        step = native.step(actions)
        assert data_equivalence(step, wrapped.step(actions), exact=True)
        endings |= set(zip(step[2].tolist(), step[3].tolist(), strict=True))
        if mode is AutoresetMode.DISABLED and (done := step[2] | step[3]).any():
            options = {"reset_mask": done}
            assert data_equivalence(native.reset(options=options), wrapped.reset(options=options))
    assert {(True, False), (False, True)} <= endings


def test_a_seed_settles_later_episodes_and_seeds_differ():
    env = gym.make("tankarena/Teams-v0")

    def openings(seed):
        env.reset(seed=seed)
        return [env.reset()[0].tobytes() for _ in range(5)]

    assert openings(1) == openings(1) != openings(2)


def test_np_random_can_seed_the_single_env():
    def opening(seed):
        env = gym.make("tankarena/Teams-v0")
        env.reset()
        env.np_random = np.random.default_rng(seed)
        return env.reset()[0].tobytes()

    assert opening(1) == opening(1) != opening(2)


def test_unseeded_envs_differ():
    first, second = (tankarena.BatchEnv("Teams", 8).reset()[0] for _ in range(2))
    assert (first != second).any()


def test_nothing_survives_a_reset():
    clean, dirty = (tankarena.BatchEnv("Teams", 4, **BOTS) for _ in range(2))
    for memory in (dirty._episodes._slots, dirty._episodes._minds):
        bytes_ = memory.view(np.uint8)
        bytes_[:] = np.random.default_rng(0).integers(256, size=bytes_.shape)
    assert batched_trace(dirty, 7, 2) == batched_trace(clean, 7, 2)


def digest(scenario, steps=1500, battles=8, **options):
    env = tankarena.BatchEnv(scenario, battles, **{"opponent": "hunter"} | options)
    obs, _ = env.reset(seed=0)
    total = hashlib.sha256()
    for step in range(steps):
        actions = (np.arange(battles * len(env.agents)) * 7 + step // 5 * 4 + step % 2 * 5) % 15
        obs, rewards, *_ = env.step(actions.reshape(obs.shape[:2]))
        total.update((obs + 0).tobytes() + rewards.tobytes())
    total.update(json.dumps(env.describe()).encode() + env.state().tobytes())
    return total.hexdigest()[:16]


# Once these ids are released, a change to any digest calls for a new version in them.
STORED = {
    "tankarena/Targets-v0": "2ac590b14880f97d",
    "tankarena/Duel-v0": "74a25bb6b0ff5ad7",
    "tankarena/Battle-v0": "e5cf23e88cd7d798",
    "tankarena/Blitz-v0": "eb4e4c975decfb3a",
    "tankarena/Teams-v0": "4c315995c48ddebe",
    "tankarena/Siege-v0": "73201b79b8b6ff0e",
    "tankarena/Flags-v0": "44adb4941ccde863",
    "tankarena/Arcade-v0": "e96279ca80215488",
}


@pytest.mark.parametrize("scenario", tankarena.SCENARIOS.values(), ids=SCENARIOS)
def test_the_stored_trace_of_this_version(scenario):
    assert digest(scenario.name, maps=MAPS) == STORED[scenario.env_id]


CHANGES = [
    {"maps": "open-1"},
    {"opponent": "random"},
    {"teammate": "idle"},
    {"seats": {"blue_1": "idle"}},
    {"rewards": "sparse"},
    {"max_episode_steps": 100},
    {"autoreset_mode": "same_step"},
    {"frame_skip": 2},
    {"sticky_actions": 0.1},
    {"stagger": True},
    {"observation": "pixels"},
    {"opponent": ["hunter", "wanderer"]},
    *(
        {"rules": {"duration": 60, "lives": 20, name: value}}
        for name, value in {
            "duration": 50,
            "points_to_win": 2,
            "lives": 2,
            "ranking": "damage",
            "reload": 1,
            "respawn_delay": 1,
            "spawn_shield": 0,
            "sight_radius": 100,
            "friendly_fire": True,
            "bonuses": False,
            "experience": False,
            "rebirth": False,
        }.items()
    ),
    *(
        {"rules": {"duration": 60, "lives": 20, "tanks": {"blue": {name: value}}}}
        for name, value in tankarena.TankClass(
            speed=120, armor=200, damage=60, shell_speed=110, ricochet=30, luck=30, bonus_time=5
        )
    ),
]


def test_every_option_changes_the_trace():
    usual = {"rules": {"duration": 60, "lives": 20}}
    digests = [digest("Teams", 1000, **usual | change) for change in [{}, *CHANGES]]
    assert [change for change, d in zip(CHANGES, digests[1:], strict=True) if d == digests[0]] == []


OTHER_CHANGES = [
    ("Teams", {"team_sizes": (3, 2)}),
    ("Siege", {"rules": {"base_armor": 40}}),
    ("Arcade", {"rules": {"wave": ["20*fast"]}}),
]


@pytest.mark.parametrize(("scenario", "change"), OTHER_CHANGES, ids=str)
def test_sizes_and_the_rules_of_an_objective_change_the_trace(scenario, change):
    assert digest(scenario, 500, **change) != digest(scenario, 500)


def test_no_option_or_rule_is_left_untried():
    changes = [*CHANGES, *(change for _, change in OTHER_CHANGES)]
    rules = {name for change in changes for name in change.get("rules", ())}
    options = {name for name in Options.__annotations__ if not name.startswith("render")}
    assert rules == set(tankarena.Rules.model_fields)
    assert options - {name for change in changes for name in change} == set()


def test_returned_arrays_are_the_callers_own():
    env = tankarena.BatchEnv("Teams", 128)  # large enough that memory is reused
    env.reset(seed=0)
    views, copies = [], []
    for actions in random_actions(12, 128, 6):
        obs, rewards, terminated, truncated, info = env.step(actions)
        kept = [obs[3, 1], rewards, terminated, truncated, *info.values(), env.state()[0]]
        views += kept
        copies += [array.copy() for array in kept]
    assert all((view == copy).all() for view, copy in zip(views, copies, strict=True))


@pytest.mark.parametrize("threads", [1, 3])
def test_a_batch_too_large_to_cache_sees_what_a_small_one_does(threads):
    options = {"autoreset_mode": "same_step", "max_episode_steps": 7}
    large = tankarena.BatchEnv("Teams", 1500, threads=threads, **options)
    small = tankarena.BatchEnv("Teams", 750, **options)
    assert 750 * 6 * len(small.channels) < TOO_LARGE_TO_CACHE <= 1500 * 6 * len(large.channels)
    assert (large.reset(seed=0)[0][750:] == small.reset(seed=750)[0]).all()
    some = np.arange(1500) % 3 == 0
    for step, actions in enumerate(random_actions(20, 1500, 6)):
        assert (large.step(actions)[0][750:] == small.step(actions[750:])[0]).all()
        if step == 3:
            seen, _ = large.reset(options={"reset_mask": some})
            assert (seen[750:] == small.reset(options={"reset_mask": some[750:]})[0]).all()
