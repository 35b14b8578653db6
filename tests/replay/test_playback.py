"""A replay shows, and goes on from, exactly what the env played."""

import pickle
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import tankarena
from tankarena import Replay, ReplayError
from tankarena.replay import replay as module
from tests.envs.helpers import SCENARIOS, random_actions
from tests.replay.helpers import reloaded, short_replay, watched


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_file_gives_the_envs_states_and_frames_without_the_simulator(
    scenario, tmp_path, monkeypatch
):
    replay, states, frames, _ = watched(scenario)
    loaded = reloaded(replay, tmp_path)
    loaded.verify()
    monkeypatch.setattr(module, "rerun", None)
    loaded = Replay.load(tmp_path / "again.replay")
    assert list(loaded.states()) == states
    assert all((loaded.at(tick).picture(256) == frame).all() for tick, frame in frames.items())
    assert loaded.at(-1).describe() == states[-1]
    assert loaded.points == {team["name"]: team["points"] for team in states[-1]["teams"]}
    assert (loaded.id, loaded.players, repr(loaded)) == (replay.id, replay.players, repr(replay))


def test_the_seed_begins_the_same_episode_again():
    env = tankarena.BatchEnv("Duel", 3, seats={"all": "hunter"}, rules={"duration": 4})
    with env.record(slots=2) as recording:
        env.reset(seed=0)
        for _ in range(130):
            env.step(np.empty((3, 0), int))
    for replay in recording.replays[:2]:
        assert tankarena.play("Duel", seed=replay.seed, rules={"duration": 4}).id == replay.id
    assert recording.replays[0].seed == 2 != recording.replays[1].seed


@pytest.mark.parametrize("scenario", ["Flags", "Arcade", "Battle", "Siege"])
def test_an_env_goes_on_from_a_moment_and_can_record_the_whole(scenario, tmp_path):
    rules = {"duration": 20, "tanks": {"tank_0" if scenario == "Battle" else "red": "rare"}}
    replay = reloaded(tankarena.play(scenario, seed=1, rules=rules), tmp_path)
    env = tankarena.parallel_env(replay, seats={"all": None})
    turn = np.array([0, 3, 4, 1, 2])
    if restored_first := scenario in ("Flags", "Battle"):
        env.restore(replay.at(100))
    with env.record() as recording:
        if not restored_first:
            env.restore(replay.at(100))
        assert env.describe() == replay.at(100).describe()
        for row in replay.actions[100:]:
            turned = turn[row % 5] + row // 5 * 5
            env.step({a: (turned if "blue" in a else row)[i] for i, a in enumerate(env.agents)})
    assert env.describe() == replay.at(-1).describe()
    assert [again.id for again in recording.replays] == [replay.id]


def test_every_interface_takes_a_moment_and_each_slot_has_its_own_luck():
    replay = short_replay()
    single = gym.make("tankarena/Flags-v0", rules={"duration": 12})
    batch = tankarena.BatchEnv(replay, 4, opponent="random", teammate="random")
    aec = tankarena.env(replay)
    for env in (single.unwrapped, batch, aec):
        env.restore(replay.at(30))
        assert env.describe() == replay.at(30).describe()
    for actions in random_actions(20, 1, 1):
        obs, *_ = batch.step(actions.repeat(4, 0))
    assert len({row.tobytes() for row in obs}) == 4


def test_a_scenario_that_is_not_registered_here_can_be_continued(tmp_path):
    game = tankarena.SCENARIOS["Siege"].changed((2, 1), {"base_armor": 50, "duration": 5})
    replay = reloaded(
        tankarena.play(game.__class__(**vars(game) | {"name": "Raid"}), seed=0), tmp_path
    )
    env = tankarena.BatchEnv(replay)
    env.restore(replay.at(9))
    assert (env.describe(), env.agents) == (replay.at(9).describe(), ["red_0", "red_1", "blue_0"])
    assert env.reward_weights["points_won"] == pytest.approx(0.6 / 50)


def test_what_does_not_fit_is_refused():
    replay = short_replay()
    with pytest.raises(ValueError, match="differ from this env's in: duration"):
        tankarena.BatchEnv("Flags").restore(replay.at(0))
    with pytest.raises(TypeError, match="Pass a moment"):
        tankarena.BatchEnv(replay).restore(replay)
    with pytest.raises(ValueError, match="tick must be a whole number from -181 to 180"):
        replay.at(181)
    with pytest.raises(ValueError, match="read-only"):
        replay.actions[0] = 1


def test_a_replay_pickles_small():
    content = pickle.dumps(short_replay())
    assert len(content) < 8000
    assert pickle.loads(content).at(50).describe() == short_replay().at(50).describe()


@pytest.mark.parametrize("agent", ["random", "veteran"])
def test_a_whole_teams_match_is_under_100_kb(agent, tmp_path):
    replay = tankarena.play("Teams", agent, agent, seed=0)
    replay.save(tmp_path / "a.replay")
    assert replay.ticks == 2700
    assert (tmp_path / "a.replay").stat().st_size < 100_000


def test_the_stored_file_of_format_1_opens_whole():
    replay = Replay.load(Path(__file__).with_name("format-1.replay"))
    assert (replay.map.name, replay.ticks, replay.id) == ("open-4", 450, "5e063f0eba738bf1")
    assert replay.at(-1).describe()["teams"][0]["points"] == replay.points["red"]
    assert replay.at(-1).picture().std() > 20
    replay.verify()  # a failure here calls for a new `rules.VERSION`


def test_a_battle_that_was_tampered_with_gives_no_replay(tmp_path):
    env = tankarena.BatchEnv("Duel")
    with env.record() as recording:
        env.reset()
        env._episodes.battles()["tanks"]["points"][0, 0] = 1
        env.step([[0, 0]])
    with pytest.raises(ReplayError, match="did not follow"):
        recording.replays[0].save(tmp_path / "a.replay")
    assert list(tmp_path.iterdir()) == []
