"""The game rewards skill, and favours no side."""

import itertools

import numpy as np
import pytest

import tankarena
from tests.envs.helpers import MAPS, SCENARIOS, field_of, place, play_out, turret

LAYOUT = tankarena.BatchEnv("Duel").feature_layout
RIVALS = {
    "idle": ("idle", 0.95),
    "random": ("random", 0.95),
    "holds fire": (lambda obs: np.full(len(obs), 5), 0.7),
    "turns and fires": (turret(LAYOUT), 0.7),
}


@pytest.mark.parametrize("field", MAPS)
@pytest.mark.parametrize("name", RIVALS)
def test_hunter_wins_duels_from_both_sides(field, name):
    rival, share = RIVALS[name]
    for side, win in (("red", 1), ("blue", -1)):
        env = tankarena.BatchEnv("Duel", 100, maps=field, seats={side: "hunter", "all": rival})
        assert (play_out(env)[0] == win).mean() >= share


@pytest.mark.parametrize("field", MAPS)
def test_hunter_seldom_draws_with_itself(field):
    results, _ = play_out(tankarena.BatchEnv("Duel", 300, maps=field, seats={"all": "hunter"}))
    assert (results == 0).mean() < 0.2


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_hunter_beats_random_in_every_scenario(scenario):
    first = tankarena.SCENARIOS[scenario].lineup.team_names[0]
    env = tankarena.BatchEnv(scenario, 100, seats={first: "hunter", "all": "random"})
    outnumbered = scenario == "Arcade"
    assert (play_out(env)[0] == 1).mean() >= (0.7 if outnumbered else 0.9)


@pytest.mark.parametrize("scenario", ["Duel", "Teams"])
@pytest.mark.parametrize(("better", "worse"), [("hunter", "wanderer"), ("veteran", "hunter")])
def test_each_rung_beats_the_one_below(scenario, better, worse):
    env = tankarena.BatchEnv(scenario, 100, maps="test", seats={"red": better, "blue": worse})
    results, _ = play_out(env)
    assert (results == 1).mean() >= 0.7
    assert (results == 0).mean() < 0.15


@pytest.mark.parametrize("scenario", ["Duel", "Teams"])
def test_wanderer_wins_most_decided_matches_against_random(scenario):
    env = tankarena.BatchEnv(
        scenario, 300, maps="test", seats={"red": "wanderer", "blue": "random"}
    )
    results, _ = play_out(env)
    assert (results[results != 0] == 1).mean() >= 0.7


@pytest.mark.parametrize("bot", ["wanderer", "sentry", "ambusher", "hunter", "veteran"])
def test_strength_rises_with_skill(bot):
    def lead(skill):
        seats = {"red": tankarena.Bot(bot, skill), "blue": "random"}
        env = tankarena.BatchEnv("Teams", 300, seats=seats)
        env.reset(seed=0)
        for _ in range(900):
            env.step(np.empty((300, 0), int))
        points = env._episodes.battles()["tanks"]["points"]
        return (points[:, 0] - points[:, 3]).mean()

    leads = np.array([lead(skill) for skill in (0, 0.4, 0.6, 0.8, 1)])
    assert abs(leads[0]) < 0.5
    assert np.diff(leads).min() > -0.2
    assert leads[-1] > 2


def test_skill_makes_a_smooth_curriculum():
    def wins(skill):
        seats = {"red": tankarena.Bot("veteran", skill), "blue": "hunter@0.6"}
        return (play_out(tankarena.BatchEnv("Duel", 300, seats=seats))[0] == 1).mean()

    rates = [wins(skill) for skill in np.linspace(0, 1, 11)]
    assert rates[0] < 0.05 < 0.95 < rates[-1]
    assert -0.03 < np.diff(rates).min() <= np.diff(rates).max() < 0.3


SUDDEN_DEATH = {
    "Duel": {"points_to_win": 1},
    "Teams": {"points_to_win": 1, "duration": 60},
    "Siege": {"base_armor": 40, "duration": 60},
    "Flags": {"points_to_win": 1, "duration": 60},
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "scenario"),
    [
        ("random", "Teams"),
        ("wanderer", "Teams"),
        *itertools.product(["sentry", "ambusher", "hunter", "veteran"], ["Duel", "Siege", "Flags"]),
    ],
)
def test_neither_side_is_favoured(bot, scenario):
    close_quarters = field_of(
        spawns={"red": [[5, 9], [7, 9], [9, 9]], "blue": [[10, 6], [8, 6], [6, 6]]}
    )
    options = {"rules": SUDDEN_DEATH[scenario], "seats": {"all": bot}}
    env = tankarena.BatchEnv(
        scenario, 1000, maps=close_quarters if bot == "random" else None, **options
    )
    results = np.concatenate([play_out(env, seed=1000 * nth)[0] for nth in range(20)])
    decided = results[results != 0]
    assert len(decided) > 10_000
    assert abs(decided.mean()) < 4 / np.sqrt(len(decided))


@pytest.mark.parametrize(
    ("scenario", "rival", "share"),
    [
        ("Targets", "idle", 0.97),
        ("Siege", "idle", 0.98),
        ("Flags", "idle", 0.95),
        ("Arcade", "wanderer", 0.5),
    ],
)
def test_hunter_plays_the_objective(scenario, rival, share):
    env = tankarena.BatchEnv(scenario, 200, maps="test", seats={"red": "hunter", "blue": rival})
    assert (play_out(env)[0] == 1).mean() >= share


def test_hunter_storms_the_base_in_arcade_too():
    env = tankarena.BatchEnv(
        "Arcade", 50, seats={"red": "idle", "blue": "hunter"}, rules={"lives": None}
    )
    assert (play_out(env)[0] == -1).all()
    assert env.describe()["tick"] < 60 * 15


def test_wanderers_roam_first_and_then_close_in_on_the_base():
    env = tankarena.BatchEnv(
        "Arcade", 200, maps=field_of(bases={"red": [15, 15]}),
        rules={"base_armor": 10_000, "lives": None}, seats={"red": "idle"},
    )  # fmt: skip
    env.reset(seed=0)
    from_base = []
    for _ in range(40):
        for _ in range(15):
            env.step(np.empty((200, 0), int))
        tanks = env._episodes.battles()["tanks"]
        from_base.append((480 - tanks["x"] - tanks["y"])[:, 1:5].mean())
    assert from_base[2] > 250
    assert from_base[-1] < 80
    assert (env._episodes.battles()["bases"]["armor"][:, 0] < 10_000).mean() > 0.95


@pytest.mark.parametrize("scenario", ["Teams", "Siege", "Flags"])
def test_wanderer_stands_between_random_and_hunter(scenario):
    for better, worse in (("wanderer", "random"), ("hunter", "wanderer")):
        env = tankarena.BatchEnv(scenario, 50, seats={"red": better, "blue": worse})
        assert play_out(env)[0].mean() > 0.6


def test_hunter_shoots_through_brick_and_goes_round_steel_and_water():
    walls = [(x, 4, "#") for x in range(16)]
    walls += [(x, 8, "@") for x in range(1, 16)] + [(x, 11, "~") for x in range(15)]
    env = tankarena.BatchEnv(
        "Duel", 50, maps=field_of(*walls), rules={"points_to_win": 1},
        seats={"red": "hunter", "blue": "idle"},
    )  # fmt: skip
    assert (play_out(env)[0] == 1).all()


def test_hunter_steps_out_of_a_shells_path():
    env = tankarena.BatchEnv(
        "Duel", 50, maps=field_of(), rules={"spawn_shield": 0}, opponent="hunter"
    )
    env.reset(seed=0)
    for slot in range(50):
        place(env, 0, slot, x=100, y=220)
        place(env, 1, slot, x=106, y=20, reload=999)
    env.step(np.full((50, 1), 5))
    for _ in range(25):
        env.step(np.zeros((50, 1), int))
    assert np.mean([env.describe(slot)["tanks"][1]["armor"] == 100 for slot in range(50)]) > 0.8
