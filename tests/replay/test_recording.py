import copy
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym
import numpy as np
import pytest

import tankarena
from tankarena import ReplayError
from tests.envs.helpers import SCENARIOS, random_actions

SHORT = {"rules": {"duration": 2}}


def step(env, steps):
    for actions in random_actions(steps, *env.action_space.shape):
        env.step(actions)


def record_every_interface(scenario, folder, episodes, **options):
    """Record `episodes` in each of the three single envs, and twice that in each batched one."""
    env_id = f"tankarena/{scenario}-v0"
    single = gym.make(env_id, **options)
    parallel = tankarena.parallel_env(scenario, frame_skip=3, sticky_actions=0.2, **options)
    aec = tankarena.env(scenario, opponent=["hunter", "learned"], **options)
    vector = gym.make_vec(env_id, 2 * episodes, autoreset_mode="same_step", **options)
    batch = tankarena.BatchEnv(scenario, 300, threads=2, **options)
    slots = {id(batch): range(300 - 2 * episodes, 300)}
    envs = single, parallel, aec, vector, batch
    recordings = [
        env.unwrapped.record(folder, slots=slots.get(id(env)), where=lambda replay: replay.over)
        for env in envs
    ]
    for _ in range(episodes):
        for env in (single, parallel, aec):
            env.reset()
        while not single.step(single.action_space.sample())[2]:
            pass
        while parallel.agents:
            parallel.step(
                {agent: parallel.action_space(agent).sample() for agent in parallel.agents}
            )
        for agent in aec.agent_iter():
            aec.step(None if aec.terminations[agent] else aec.action_space(agent).sample())
    for env in (vector, batch):
        env.reset(seed=0)
        step(env, 15 * options["rules"]["duration"])
    for env in envs:
        env.close()
    return [len(recording.paths) for recording in recordings]


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_every_interface_records_replays_that_verify(scenario, tmp_path):
    assert record_every_interface(scenario, tmp_path, 2, **SHORT) == [2, 2, 2, 4, 4]
    for path in tmp_path.iterdir():
        tankarena.Replay.load(path).verify()


@pytest.mark.slow
def test_a_thousand_replays_verify_in_a_fresh_process(tmp_path):
    for scenario in SCENARIOS:
        record_every_interface(scenario, tmp_path, 17, rules={"duration": 30})
        tankarena.evaluate("veteran", scenario, episodes=8, replays=tmp_path)
    count = len(list(tmp_path.iterdir()))
    command = [sys.executable, "-m", "tankarena", "verify", tmp_path]
    assert count >= 1000
    assert (
        f"Verified {count:,} of"
        in subprocess.run(command, capture_output=True, text=True, check=True).stdout
    )


def test_recording_changes_no_trace_and_is_not_copied():
    plain, recorded = (tankarena.BatchEnv("Teams", 8, opponent="hunter", **SHORT) for _ in range(2))
    recording = recorded.record()
    for env in (plain, recorded):
        env.reset(seed=0)
        step(env, 70)
    assert plain.snapshot() == recorded.snapshot()
    step(copy.deepcopy(recorded), 70)
    assert len(recording.replays) == 16


def test_chosen_slots_a_filter_and_a_limit():
    env = tankarena.BatchEnv("Duel", 50, opponent={"idle": 1, "hunter@0.5": 1}, **SHORT)
    with env.record(slots=[40, 7], where=lambda replay: replay.over, last=3) as recording:
        info = env.reset(seed=0)[1]
        step(env, 30)
        first = recording.replays
        step(env, 70)
    drawn = [env.pool_names[info["opponent"][slot, 0]] for slot in (40, 7)]
    assert [replay.players for replay in first] == [{"red_0": "caller", "blue_0": n} for n in drawn]
    assert [replay.slot for replay in recording.replays] == [7, 40, 7]


def test_episodes_that_are_cut_short_are_kept_as_far_as_they_got():
    env = gym.make("tankarena/Duel-v0", max_episode_steps=5)
    env.reset()
    env.step(0)
    with env.unwrapped.record() as recording:  # too late for this episode
        for steps in (2, 5, 0, 3):
            for _ in range(steps):
                env.step(1)
            if steps != 3:
                env.reset()
    env.step(0)
    assert [(r.ticks, r.over, r.winner) for r in recording.replays] == [
        (5, False, None),
        (3, False, None),
    ]
    assert recording.replays[0].actions[:, 0].tolist() == [1] * 5


def test_looking_ahead_and_going_back_records_what_was_finally_played():
    env = tankarena.BatchEnv("Duel", opponent="hunter", **SHORT)
    with env.record() as recording:
        env.reset(seed=0)
        for _ in range(5):
            saved = env.snapshot()
            step(env, 4)
            env.restore(saved)
            env.step([[2]])
    assert recording.replays[0].actions[:, 0].tolist() == [2] * 5


def test_an_episode_with_an_unknown_past_is_not_recorded_and_says_so():
    env, other = (tankarena.BatchEnv("Duel", maps="open-1", **SHORT) for _ in range(2))
    other.reset(seed=0)
    step(other, 20)
    recording = env.record()
    env.restore(other.snapshot())
    with pytest.warns(UserWarning, match="not recorded"):
        step(env, 41)
    assert [replay.ticks for replay in recording.replays] == [30]


def test_a_branch_that_was_left_and_taken_up_again_is_not_recorded_as_another():
    env = tankarena.BatchEnv("Duel", opponent="idle")
    recording = env.record()
    env.reset(seed=0)
    root, branches = env.snapshot(), []
    for actions in ([0, 0, 10], [0, 0, 0]):  # the same state, by two ways
        env.restore(root)
        for action in (*actions, 0):
            env.step([[action]])
        branches.append(env.snapshot())
    env.restore(branches[0])
    with pytest.warns(UserWarning, match="not recorded"):
        recording.close()
    assert recording.replays == []


def test_restoring_a_moment_keeps_the_episode_that_it_replaces():
    replay = tankarena.play("Duel", seed=0, **SHORT)
    env = tankarena.BatchEnv(replay)
    with env.record() as recording:
        env.reset(seed=5)
        for _ in range(2):
            step(env, 7)
            env.restore(replay.at(10))
    assert [(each.seed, each.ticks) for each in recording.replays] == [(5, 7), (0, 17), (0, 10)]


def test_a_failure_is_raised_before_the_next_step_and_loses_no_other_replay(tmp_path):
    env = tankarena.BatchEnv("Duel", 4, autoreset_mode="same_step", **SHORT)
    recording = env.record(tmp_path / "kept", where=lambda replay: 1 / (replay.slot - 1))
    (tmp_path / "kept").rmdir()
    env.reset()
    step(env, 30)
    before = env.snapshot()
    with pytest.raises(FileNotFoundError):
        step(env, 1)
    assert env.snapshot() == before
    (tmp_path / "kept").mkdir()
    recording.close()
    assert len(recording.paths) == 3
    assert [replay.slot for replay in recording.replays] == [0, 2, 3]


@pytest.mark.parametrize(
    ("rules", "options", "message"),
    [
        ({}, {"slots": 2}, "slot must be"),
        ({}, {"where": True}, "function"),
        ({}, {"last": 0}, "last must be"),
        ({}, {"last": 1, "folder": "x"}, "not both"),
        ({"duration": 7201}, {}, "7,200 s at most"),
    ],
)
def test_wrong_options_start_no_recording(rules, options, message):
    env = tankarena.BatchEnv("Duel", 2, rules=rules)
    with pytest.raises(ValueError, match=message):
        env.record(**options)
    assert env._episodes.tapes is None


def test_one_recording_at_a_time():
    env = tankarena.BatchEnv("Duel")
    with env.record(), pytest.raises(ValueError, match="already"):
        env.record()
    assert env.record().replays == []


def assert_is_of(replay, row):
    team = row["side"].split("+")[0]
    assert (replay.seed, replay.ticks, replay.map.id) == (row["seed"], row["ticks"], row["map_id"])
    assert replay.players[team if team in replay.players else f"{team}_0"] == row["agent"]
    assert max(replay.points[team] for team in row["side"].split("+")) == row["points"]


@pytest.mark.parametrize("scenario", ["Duel", "Blitz", "Arcade"])
def test_any_row_of_a_result_gives_its_replay(scenario):
    options = {"episodes": 6, "frame_skip": 2, "sticky_actions": 0.1}
    results = [
        tankarena.evaluate("learned", scenario, **options),
        pickle.loads(
            pickle.dumps(tankarena.tournament({"a": "hunter", "b": "sentry"}, scenario, **options))
        ),
    ]
    for result in results:
        for replay, (_, row) in zip(result.replays(), result.matches.iterrows(), strict=True):
            assert_is_of(replay, row)
        assert result.replay(row.name).id == result.replay(row).id == replay.id


@pytest.mark.parametrize("keep", ["memory", "folder"])
def test_an_agent_with_its_own_dice_needs_its_replays_kept(keep, tmp_path):
    def dicer(obs, rng=np.random.default_rng(0)):  # noqa: B008
        return rng.integers(15, size=len(obs))

    dicer.__name__ = "../<b>"
    with pytest.raises(ReplayError, match="went otherwise"):
        tankarena.evaluate(dicer, "Duel", "idle", episodes=2, **SHORT).replay(0)
    with ThreadPoolExecutor(1) as executor:
        replays = keep == "memory" or tmp_path / "kept"
        result = tankarena.evaluate(dicer, "Duel", episodes=6, replays=replays, executor=executor)
    for replay, (_, row) in zip(result.replays(), result.matches.iterrows(), strict=True):
        assert_is_of(replay, row)
    assert len(list(tmp_path.glob("kept/*.replay"))) == 6 * (keep == "folder")
    with pytest.raises(ValueError, match="not as this result has it"):
        result.replays(result.matches.assign(ticks=1))


def test_a_resumed_tournament_finds_the_replays_that_it_saved(tmp_path):
    agents = {"dicer": lambda obs: np.random.default_rng().integers(15, size=len(obs)), "b": "idle"}
    options = {"episodes": 2, "output": tmp_path / "a.csv", "replays": tmp_path / "kept", **SHORT}
    first, resumed = (tankarena.tournament(agents, "Duel", **options) for _ in range(2))
    assert resumed.replay(1).id == first.replay(1).id
