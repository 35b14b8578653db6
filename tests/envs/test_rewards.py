import gymnasium as gym
import numpy as np
import pytest

import tankarena
from tests.envs.helpers import SCENARIOS, field_of, place, play_out, random_actions


def charge(obs, rng=np.random.default_rng(0)):  # noqa: B008
    """Drive at the enemy's home, weaving and firing, so that much happens."""
    return rng.choice([6, 6, 6, 7, 9, 8, 11], size=obs.shape[:2])


def test_the_default_is_zero_sum_between_teams_and_a_weighted_sum_of_events():
    env = tankarena.BatchEnv("Teams", 128, rules={"duration": 60})
    obs, _ = env.reset(seed=0)
    totals = dict.fromkeys(tankarena.EVENTS, 0)
    for _ in range(900):
        obs, rewards, *_ = env.step(charge(obs))
        events = env.events()
        weighted = sum(weight * events[name] for name, weight in env.reward_weights.items())
        np.testing.assert_allclose(rewards, weighted, atol=1e-6)
        np.testing.assert_allclose(rewards.sum(axis=1), 0, atol=1e-5)
        totals = {name: totals[name] + events[name].sum() for name in totals}
    assert all(total for name, total in totals.items() if not name.startswith(("base", "flags")))


@pytest.mark.parametrize(
    ("scenario", "events"),
    [
        ("Siege", ["base_damage_dealt", "base_damage_taken"]),
        ("Flags", ["flags_taken", "flags_lost", "flags_delivered"]),
    ],
)
def test_objectives_are_paid_zero_sum_and_less_than_the_result(scenario, events):
    bots = tankarena.BatchEnv(scenario, 8, seats={"all": "hunter"})
    viewer = tankarena.BatchEnv(scenario, 8)
    bots.reset(seed=0)
    totals, returns, results = dict.fromkeys(events, 0), np.zeros((8, 6)), []
    for _ in range(1500):
        ended = bots.step(np.empty((8, 0), int))[2]
        info = viewer.restore(bots.snapshot())[1]
        rewards = viewer._episodes.reports["reward"]
        np.testing.assert_allclose(rewards.sum(axis=1), 0, atol=1e-9)
        totals = {name: total + viewer.events()[name].sum() for name, total in totals.items()}
        returns += rewards
        results += (info["result"][ended] * returns[ended])[info["result"][ended] != 0].tolist()
        returns[ended] = 0
    assert all(totals.values())
    assert min(results) > 0.8


def test_a_shared_kill_is_zero_sum_too():
    env = tankarena.BatchEnv("Teams", maps=field_of(), rules={"spawn_shield": 0})
    env.reset(seed=0)
    place(env, 3, x=100, y=100, armor=10)
    place(env, 0, x=100, y=116, facing=0)
    place(env, 1, x=84, y=100, facing=1)
    rewards = env.step([[5, 5, 0, 0, 0, 0]])[1]
    assert env.events()["kills"].tolist() == [[1, 1, 0, 0, 0, 0]]
    assert rewards.sum() == pytest.approx(0, abs=1e-7)


@pytest.mark.parametrize("scenario", ["Duel", "Teams"])
def test_the_result_dominates_the_default(scenario):
    results, returns = play_out(tankarena.BatchEnv(scenario, 256), charge)
    assert (results != 0).sum() > 20
    assert (np.sign(returns[results != 0, 0]) == results[results != 0]).all()


def test_sparse_pays_the_result_alone():
    results, returns = play_out(tankarena.BatchEnv("Duel", 128, rewards="sparse"), charge)
    assert set(results) == {-1, 0, 1}
    assert (returns == np.stack([results, -results], axis=1)).all()


FARMERS = {
    "stalling": lambda obs: np.zeros(obs.shape[:2], int),
    "shooting bricks": lambda obs: 5 + random_actions(*obs.shape[:2]) % 5,
    "trading deaths": charge,
}


@pytest.mark.parametrize("farmer", FARMERS)
def test_colluding_farmers_earn_less_than_any_winner(farmer):
    env = tankarena.BatchEnv("Duel", 128, rules={"points_to_win": None})
    _, farmed = play_out(env, FARMERS[farmer])
    results, returns = play_out(env, charge)
    assert farmed.mean() == pytest.approx(0, abs=1e-6)
    assert returns[results == 1, 0].min() > 0.5


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_farmer_that_does_not_win_earns_less_than_any_winner(scenario):
    farmed = []
    for farmer in FARMERS.values():
        results, returns = play_out(tankarena.BatchEnv(scenario, 16, opponent="idle"), farmer)
        farmed += returns.mean(axis=1)[results != 1].tolist()
    red = tankarena.SCENARIOS[scenario].lineup.team_names[0]
    bots = tankarena.BatchEnv(scenario, 16, seats={red: "hunter", "all": "idle"})
    bots.reset(seed=0)
    returns, won, running = np.zeros(16), np.zeros(16, bool), np.ones(16, bool)
    while running.any():
        ended = bots.step(np.empty((16, 0), int))[2]
        events = bots._episodes.battles()["events"]
        returns += running * sum(w * events[name][:, 0] for name, w in bots.reward_weights.items())
        won |= running & (events["win"][:, 0] == 1)
        running &= ~ended
    assert max(farmed) < returns[won].min()


def test_every_event_happens_and_its_weight_is_paid():
    weights = {event: nth + 1 for nth, event in enumerate(tankarena.EVENTS)}
    happened = set()
    for scenario in ("Teams", "Siege", "Flags"):
        options = {"rewards": weights, "rules": {"duration": 60}}
        bots = tankarena.BatchEnv(scenario, 16, seats={"all": "hunter"}, **options)
        viewer = tankarena.BatchEnv(scenario, 16, **options)
        bots.reset(seed=0)
        for _ in range(900):
            bots.step(np.empty((16, 0), int))
            viewer.restore(bots.snapshot())
            events = viewer.events()
            due = sum(weight * events[name] for name, weight in weights.items())
            assert (viewer._episodes.reports["reward"] == due).all()
            happened |= {name for name in events if events[name].any()}
    assert happened == set(tankarena.EVENTS)


def team_returns(scenario, red, blue):
    """Each red seat's return in 16 battles between bots, with red's results."""
    bots = tankarena.BatchEnv(scenario, 16, seats={"red": red, "blue": blue})
    bots.reset(seed=0)
    returns, results, running = np.zeros((16, 3)), np.zeros(16), np.ones(16, bool)
    while running.any():
        ended = bots.step(np.empty((16, 0), int))[2]
        battles = bots._episodes.battles()[running]
        for event, weight in bots.reward_weights.items():
            returns[running] += weight * battles["events"][event][:, :3]
        results[running] = battles["tanks"]["result"][:, 0]
        running &= ~ended
    return returns, results


@pytest.mark.parametrize("scenario", ["Teams", "Siege", "Flags"])
def test_in_close_matches_a_team_is_paid_by_its_result(scenario):
    returns, results = team_returns(scenario, "hunter", "hunter")
    assert {-1, 1} <= set(results)
    assert (returns.mean(axis=1) * results)[results != 0].min() > 0.5


@pytest.mark.parametrize("scenario", ["Siege", "Flags"])
def test_farming_kills_all_match_pays_less_than_the_objective(scenario):
    rout, _ = team_returns("Teams", "veteran", "idle")
    teams, weights = (tankarena.BatchEnv(name).reward_weights for name in ("Teams", scenario))
    kills = (rout.mean(axis=1).max() - 1) / (teams["points_won"] + 40 * teams["damage_dealt"])
    assert kills > 40
    assert 40 * kills * weights["damage_dealt"] < weights["win"] + 0.6


def test_a_function_of_the_events_equals_the_same_weights():
    choices = [{"shots": 0.5, "deaths": -2}, lambda e: 0.5 * e["shots"] - 2 * e["deaths"]]
    envs = [gym.make_vec("tankarena/Duel-v0", 16, rewards=choice) for choice in choices]
    rewards = []
    for env in envs:
        env.reset(seed=0)
        rewards.append(np.array([env.step(actions)[1] for actions in random_actions(500, 16)]))
    assert (rewards[0] == rewards[1]).all()
    assert {0.5, -2} <= set(rewards[0].flat)


def test_a_function_pays_nothing_for_an_autoreset_step():
    env = tankarena.BatchEnv("Duel", rules={"duration": 0.2}, rewards=lambda e: e["shots"] + 1)
    env.reset()
    assert [env.step([[0, 0]])[1][0, 0] for _ in range(5)] == [1, 1, 1, 0, 1]


@pytest.mark.parametrize(
    ("function", "message"),
    [(lambda events: 1, "shape"), (lambda events: events["shots"] * np.nan, "NaN")],
)
def test_a_function_that_answers_wrongly_undoes_the_step(function, message):
    env = tankarena.BatchEnv("Duel", opponent="hunter", rewards=function)
    env.reset()
    before = env.snapshot()
    with pytest.raises(ValueError, match=message):
        env.step([[5]])
    assert env.snapshot() == before
    assert env.action_masks()[0, 0, 5]
