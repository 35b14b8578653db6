"""Team sizes, and users' own scenarios."""

import pickle
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test

import tankarena
from tests.envs.helpers import field_of, play_out


def sizes_of(env):
    env.reset(seed=0)
    teams = [tank["team"] for tank in env.unwrapped.describe()["tanks"]]
    return tuple(teams.count(team) for team in dict.fromkeys(teams))


@pytest.mark.parametrize(
    ("scenario", "given", "sizes", "agents"),
    [
        ("Teams", 4, (4, 4), 8),
        ("Siege", (1, 4), (1, 4), 5),
        ("Flags", np.array([3, 2]), (3, 2), 5),
        ("Battle", [1] * 8, (1,) * 8, 8),
        ("Targets", 2, (2, 3), 2),
        ("Targets", (1, 7), (1, 7), 1),
        ("Arcade", None, (1, 4), 1),
        ("Arcade", 2, (2, 6), 2),
    ],
)
def test_team_sizes(scenario, given, sizes, agents):
    env = tankarena.parallel_env(scenario, team_sizes=given, rules={"duration": 10})
    assert sizes_of(env) == sizes
    assert len(env.possible_agents) == agents
    parallel_api_test(env, num_cycles=200)
    check_env(gym.make(f"tankarena/{scenario}-v0", team_sizes=given).unwrapped)


@pytest.mark.parametrize("scenario", ["Teams", "Siege", "Flags"])
def test_numbers_tell(scenario):
    env = tankarena.BatchEnv(scenario, 64, team_sizes=(1, 4), seats={"all": "hunter"})
    assert (play_out(env)[0] == -1).mean() > 0.8


def test_a_missions_other_side_can_be_changed_or_taken():
    assert tankarena.BatchEnv("Arcade", opponent="hunter").agents == ["red_0"]
    assert len(tankarena.BatchEnv("Arcade", seats={"blue": None}).agents) == 5
    assert tankarena.BatchEnv("Arcade", seats={"blue_1": None}).agents == ["red_0", "blue_1"]


@pytest.mark.parametrize(
    ("scenario", "options", "message"),
    [
        ("Teams", {"team_sizes": 5}, "from 1 to 4, not 5"),
        ("Teams", {"team_sizes": (0, 2)}, "Red's must be"),
        ("Teams", {"team_sizes": (2, 5)}, "Blue's must be"),
        ("Teams", {"team_sizes": "2v2"}, "not '2v2'"),
        ("Teams", {"team_sizes": True}, "not True"),
        ("Teams", {"team_sizes": (2, 2, 2)}, "free-for-all"),
        ("Flags", {"team_sizes": (1, 1, 1)}, "for two teams"),
        ("Battle", {"team_sizes": 4}, "Give a 1 for each tank"),
        ("Battle", {"team_sizes": [1] * 9}, "up to 8"),
        ("Arcade", {"team_sizes": (2, 7)}, "from 1 to 6"),
        ("Teams", {"rules": {"base_armor": 100}}, "no meaning in Teams"),
        ("Siege", {"rules": {"wave": ["fast"]}}, "no meaning in Siege"),
        ("Arcade", {"rules": {"wave": ["4*fsat"]}}, "Did you mean 'fast'"),
        ("Arcade", {"rules": {"wave": ["many*fast"]}}, "like"),
        ("Arcade", {"rules": {"wave": ["65*fast"]}}, "1 to 64 tanks, not 65"),
        ("Arcade", {"rules": {"tanks": {"blue": "rare"}}}, "come from wave"),
        ("Arcade", {"rules": {"wave": []}}, "1 to 64 tanks, not 0"),
    ],
)
def test_a_wrong_size_or_rule(scenario, options, message):
    with pytest.raises(ValueError, match=message):
        tankarena.BatchEnv(scenario, **options)


DEAD_END = ["." * 16] * 14 + ["@@" + "." * 14, "." * 16]
BASES = {"red": [7.5, 15], "blue": [7.5, 0]}


@pytest.mark.parametrize(
    ("scenario", "keys", "message"),
    [
        ("Siege", {"bases": {"red": [7.5, 15]}}, "has no blue base"),
        ("Siege", {"bases": BASES}, r"firing lane from \[7.5, 15.0\] to the base at \[7.5, 0.0\]"),
        ("Flags", {"bases": BASES}, "too few flag points"),
        ("Flags", {"flags": [[7, 7]]}, "has no red base"),
        ("Arcade", {"bases": {"red": [1, 15]}, "terrain": DEAD_END}, "a base in the only way"),
        ("Arcade", {}, "has no red base"),
        ("Targets", {"terrain": ["%" * 16] * 16}, "too few open squares"),
    ],
)
def test_a_map_that_lacks_what_a_scenario_needs(scenario, keys, message):
    with pytest.raises(tankarena.MapError, match=f"'plain' .*{message}"):
        tankarena.BatchEnv(scenario, maps=field_of(name="plain", **keys))


def test_a_snapshot_needs_the_same_team_sizes():
    env = tankarena.BatchEnv("Teams", team_sizes=(2, 4))
    env.reset()
    with pytest.raises(ValueError, match="team_sizes"):
        tankarena.BatchEnv("Teams").restore(env.snapshot())


def register_dash(**changes):
    options = {
        "like": "Flags",
        "team_sizes": (2, 1),
        "rules": {"duration": 20, "points_to_win": 1},
        "maps": "open-1",
        "rewards": {"flags_taken": 0.5},
        "opponent": "idle",
    }
    return tankarena.register_scenario("Dash", **options | changes)


def test_a_users_scenario_is_in_every_interface():
    assert register_dash().env_id == "tankarena/Dash-v0"
    for env in (
        gym.make("tankarena/Dash-v0"),
        gym.make_vec("tankarena/Dash-v0", 2),
        pettingzoo.make("aec", "tankarena/Dash-v0"),
        tankarena.parallel_env("Dash"),
        tankarena.BatchEnv("Dash"),
    ):
        assert sizes_of(env) == (2, 1)
        state = env.unwrapped.describe()
        assert (state["map"], state["duration"], len(state["flags"])) == ("open-1", 300, 1)
        assert env.unwrapped.reward_weights == {"flags_taken": 0.5}
    assert tankarena.BatchEnv("Dash").agents == ["red_0", "red_1"]


def test_options_override_a_users_scenario_and_registering_again_replaces_it():
    register_dash()
    env = tankarena.BatchEnv("Dash", rules={"duration": 5}, rewards="sparse")
    assert (env.rules.duration, env.rules.points_to_win) == (5, 1)
    register_dash(team_sizes=4)
    assert sizes_of(gym.make("tankarena/Dash-v0")) == (4, 4)


def test_a_new_version_retires_the_old_id():
    register_dash()
    register_dash(version=1)
    assert [key for key in gym.registry if "Dash" in key] == ["tankarena/Dash-v1"]
    register_dash()


def test_a_scenarios_policy_is_the_users_own_and_not_a_copy():
    class Counter:
        calls = 0

        def __call__(self, obs):
            self.calls += 1
            return np.zeros(len(obs), int)

    register_dash(opponent=(policy := Counter()))
    env = gym.make("tankarena/Dash-v0")
    env.reset()
    env.step(0)
    assert policy.calls == 1


def test_a_whole_base_is_worth_the_same_whatever_its_armor():
    for armor in (60, 600, 6000):
        weights = tankarena.BatchEnv("Siege", rules={"base_armor": armor}).reward_weights
        assert weights["points_won"] * armor == pytest.approx(0.6)


def test_a_users_scenario_goes_to_a_process_that_has_not_registered_it():
    register_dash()
    program = "import gymnasium, pickle, sys; env = gymnasium.make(pickle.load(sys.stdin.buffer))\n"
    program += "print(env.reset(seed=1)[0].sum())"
    spec = pickle.dumps(gym.spec("tankarena/Dash-v0"))
    done = subprocess.run([sys.executable, "-c", program], input=spec, capture_output=True)
    assert np.float32(done.stdout) == gym.make("tankarena/Dash-v0").reset(seed=1)[0].sum()


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("Teams", {}, "built-in"),
        ("two words", {}, "a word"),
        ("Dash", {"like": "Flag"}, "Did you mean 'Flags'"),
        ("Dash", {"opponent": "hunt"}, "Did you mean 'hunter'"),
        ("Dash", {"rewards": {"flags": 1}}, "Unknown event"),
        ("Dash", {"like": "Siege", "maps": field_of()}, "no red base"),
    ],
)
def test_a_wrong_scenario_is_not_registered(name, changes, message):
    before = dict(tankarena.SCENARIOS)
    with pytest.raises(ValueError, match=message):
        tankarena.register_scenario(name, **changes)
    assert before == tankarena.SCENARIOS
