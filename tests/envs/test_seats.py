import gymnasium as gym
import numpy as np
import pytest

import tankarena
from tests.envs.helpers import battle_of, place, random_actions


@pytest.mark.parametrize(
    ("scenario", "options", "agents"),
    [
        ("Teams", {}, ["red_0", "red_1", "red_2", "blue_0", "blue_1", "blue_2"]),
        ("Teams", {"opponent": "idle"}, ["red_0", "red_1", "red_2"]),
        ("Teams", {"teammate": "idle"}, ["red_0", "blue_0", "blue_1", "blue_2"]),
        ("Teams", {"seats": {"red": "idle"}, "teammate": "idle"}, ["blue_0"]),
        ("Teams", {"seats": {"all": "idle", "blue_1": None}}, ["blue_1"]),
        ("Blitz", {"opponent": "idle"}, ["tank_0"]),
        ("Blitz", {"seats": {"tank_1": "idle"}}, ["tank_0", "tank_2"]),
    ],
)
def test_the_caller_drives_every_seat_not_given_away(scenario, options, agents):
    assert tankarena.parallel_env(scenario, **options).possible_agents == agents
    assert tankarena.BatchEnv(scenario, **options).agents == agents


def test_gymnasium_can_play_blue_and_up_is_toward_the_enemy():
    env = gym.make("tankarena/Duel-v0", seats={"red": "idle"}, maps="open-1").unwrapped
    env.reset(seed=0)
    env.step(1)
    red, blue = env.describe()["tanks"]
    assert (red["y"], blue["y"], blue["facing"]) == (240, 3, "down")


def test_a_policy_in_a_seat_plays_as_the_caller_would():
    calls = []

    def policy(obs):
        calls.append(obs.shape)
        return (np.abs(obs).sum(axis=-1) * 1000).astype(int) % 15

    given, own = tankarena.BatchEnv("Teams", 4, opponent=policy), tankarena.BatchEnv("Teams", 4)
    given.reset(seed=0)
    obs, _ = own.reset(seed=0)
    for actions in random_actions(100, 4, 3):
        seen = given.step(actions)[0]
        obs = own.step(np.hstack([actions, policy(obs[:, 3:])]))[0]
        assert (seen == obs[:, :3]).all()
    assert calls[::2] == [(12, obs.shape[-1])] * 100


def test_a_destroyed_tank_stays_an_agent_and_gets_the_result():
    env = tankarena.parallel_env("Blitz", rules={"duration": 1}, rewards="sparse")
    env.reset(seed=0)
    battle_of(env).tanks[0].team_damage = 40
    place(env, 2, armor=0)
    while env.agents:
        assert env.agents == env.possible_agents
        _, rewards, terminations, truncations, infos = env.step(dict.fromkeys(env.agents, 0))
        assert not infos["tank_2"]["alive"]
    assert rewards == {"tank_0": 1, "tank_1": -1, "tank_2": -1}
    assert all(terminations.values())
    assert not any(truncations.values())


def test_the_spaces_of_a_batch_hold_its_arrays():
    env = tankarena.BatchEnv("Teams", 4, opponent="idle")
    assert env.reset()[0] in env.observation_space
    assert env.step(env.action_space.sample())[0] in env.observation_space


def test_dumped_rules_reload_as_the_same_overrides():
    rules = tankarena.Rules(reload=1, tanks="rare")
    first, second = (tankarena.BatchEnv("Duel", rules=r).rules for r in (rules, rules.model_dump()))
    assert first == second
    assert (second.duration, second.points_to_win, second.reload) == (60, 3, 1)
