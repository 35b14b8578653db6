"""How the bots behave: what they may know, and the habits that their descriptions promise."""

import numpy as np
import pytest

import tankarena
from tests.envs.helpers import battle_of, field_of, place, play_out

THINKERS = ["sentry", "ambusher", "hunter", "veteran"]


def run(env, ticks):
    for _ in range(ticks):
        env.step(np.zeros((env.num_envs, len(env.agents)), int))
    return env._episodes.battles()


def staged(scenario, bot, battles=50, rival="idle", **options):
    options = {"maps": field_of(), "rules": {"spawn_shield": 0, "bonuses": False}} | options
    env = tankarena.BatchEnv(scenario, battles, seats={"red": bot, "blue": rival}, **options)
    env.reset(seed=0)
    return env


def place_all(env, seat, **fields):
    for slot in range(env.num_envs):
        place(env, seat, slot, **fields)


@pytest.mark.parametrize("scenario", ["Teams", "Siege", "Flags"])
@pytest.mark.parametrize("bot", ["wanderer", *THINKERS])
def test_a_bot_reads_nothing_that_is_hidden(bot, scenario):
    """Two hidden enemies sit in a thicket across a moat, where nothing can come near them."""
    thicket = [(x, y, "%") for x in range(12, 16) for y in range(2)]
    moat = [(x, y, "~") for x in range(8, 16) for y in range(6) if x < 12 or y > 1]
    wall = [(x, y, "X") for x in range(7, 16) for y in range(7) if x == 7 or y == 6]
    field = field_of(
        *thicket, *moat, *wall, (3, 8, "@"), flags=[[1, 8]], bases={"red": [3, 15], "blue": [3, 0]},
        spawns={"red": [[0, 15], [6, 15], [9, 15]], "blue": [[0, 0], [5, 0], [1, 2]]},
    )  # fmt: skip

    def reds_after(first, second, in_sight):
        env = staged(scenario, bot, 10, maps=field)
        for seat, fields in ((3, first), (4, second), (5, in_sight)):
            place_all(env, seat, **fields)
        tanks = run(env, 100)["tanks"]
        assert tanks["hidden"][:, 3:5].all()
        return [tanks[name][:, :3].tolist() for name in ("x", "y", "facing", "reload")]

    usual = reds_after({"x": 200, "y": 4}, {"x": 236, "y": 8}, {})
    other = {"x": 230, "y": 12, "facing": 1, "armor": 10, "stars": 2, "shield": 90, "reload": 5}
    assert reds_after(other, {"x": 196, "y": 0, "frozen": 50}, {"held": 4}) == usual


@pytest.mark.parametrize("scenario", ["Targets", "Duel", "Siege", "Flags", "Arcade"])
@pytest.mark.parametrize("bot", THINKERS)
def test_no_map_holds_a_bot_up(bot, scenario):
    env = tankarena.BatchEnv(scenario, 256, maps="test", seats={"red": bot, "blue": "idle"})
    assert (play_out(env)[0] == 1).mean() >= 0.99


@pytest.mark.parametrize("bot", THINKERS)
def test_teammates_get_past_each_other_in_a_corridor(bot):
    """Flags lie beyond one long corridor, so carriers keep meeting those who come for more."""
    walls = [(x, y, "X") for x in range(16) for y in range(5, 11) if x != 7]
    field = field_of(
        *walls, flags=[[5, 2], [9, 2], [7, 1]], bases={"red": [7, 13], "blue": [0, 3]},
        spawns={"red": [[0, 15], [4, 15], [10, 15], [14, 15]], "blue": [[15, 0]]},
    )  # fmt: skip
    rules = {"points_to_win": None, "respawn_delay": 60, "bonuses": False}
    env = tankarena.BatchEnv(
        "Flags", 40, maps=field, team_sizes=(4, 1), rules=rules, seats={"red": bot, "blue": "idle"}
    )
    env.reset(seed=0)
    assert run(env, 2690)["tanks"]["points"][:, 0].min() >= (5 if bot == "sentry" else 10)


@pytest.mark.parametrize("facing", range(4))
@pytest.mark.parametrize("bot", THINKERS)
def test_a_bot_goes_round_a_teammate_that_stands_in_the_door(bot, facing):
    field = field_of(*((x, 8, "X") for x in range(16) if x not in (2, 13)))
    env = tankarena.BatchEnv(
        "Teams",
        20,
        maps=field,
        team_sizes=(2, 1),
        seats={"red_0": bot, "all": "idle"},
        rules={"bonuses": False},
    )
    env.reset(seed=0)
    place_all(env, 0, x=32, y=200)
    place_all(env, 1, x=32, y=128, facing=facing)
    place_all(env, 2, x=0, y=16)
    assert run(env, 600)["tanks"]["team_damage"][:, 0].all()


def test_the_sentry_stays_by_its_base_while_it_leads():
    distances = {}
    for bot in ("sentry", "hunter"):
        env = staged("Siege", bot, maps="defense-1", rules={"base_armor": 10_000})
        for seat in range(3):
            place_all(env, seat, points=40)
        distances[bot] = (240 - run(env, 300)["tanks"]["y"][:, :3]).mean()
    assert distances["sentry"] < 50 < 150 < distances["hunter"]


def test_the_ambusher_waits_in_hiding():
    hidden = {}
    for bot in ("ambusher", "hunter"):
        env = staged("Duel", bot, 200, maps="hide-and-seek-3")
        place_all(env, 0, points=1)
        hidden[bot] = run(env, 120)["tanks"]["hidden"][:, 0].mean()
    assert hidden["ambusher"] > 0.7 > 0.4 > hidden["hunter"]


def test_the_veteran_leads_a_shot_at_a_tank_that_is_about_to_cross():
    env = tankarena.BatchEnv(
        "Duel", 50, maps=field_of(), rules={"spawn_shield": 0}, seats={"red": "veteran"}
    )
    env.reset(seed=0)
    place_all(env, 0, x=100, y=136, frozen=99)
    place_all(env, 1, x=70, y=100)
    first_shot = np.full(50, 99)
    for _ in range(14):
        env.step(np.full((50, 1), 4))  # right, for blue
        battles = env._episodes.battles()
        fired = (battles["events"]["shots"][:, 0] > 0) & (first_shot == 99)
        first_shot[fired] = battles["tanks"]["x"][fired, 1] - 100
    assert np.median(first_shot) <= -10  # not yet in line
    assert (battles["tanks"]["armor"][:, 1] < 100).mean() > 0.9


def test_the_veteran_shoots_down_a_shell_that_it_cannot_dodge():
    corridor = field_of(*((x, y, "@") for x in (5, 7) for y in range(2, 14)))
    env = tankarena.BatchEnv(
        "Duel", 50, maps=corridor, rules={"spawn_shield": 0}, seats={"blue": "veteran"}
    )
    env.reset(seed=0)
    place_all(env, 0, x=96, y=200)
    place_all(env, 1, x=96, y=60, facing=0, frozen=99, reload=8)
    env.step(np.full((50, 1), 5))
    assert (run(env, 18)["tanks"]["armor"][:, 1] == 100).mean() > 0.9


def test_the_veteran_closes_in_on_an_enemy_that_cannot_fire():
    env = staged("Duel", "veteran")
    place_all(env, 0, x=100, y=170)
    place_all(env, 1, x=116, y=100, reload=99)
    battles = run(env, 15)
    assert np.median(abs(battles["tanks"]["x"][:, 0] - 116)) <= 4
    assert np.median(battles["tanks"]["y"][:, 0]) < 150


def test_the_veteran_keeps_a_shield_until_it_is_needed():
    env = staged("Duel", "veteran", 1)
    place(env, 0, x=0, y=240, held=4)
    place(env, 1, x=240, y=0)
    while battle_of(env).tanks[0].held:
        run(env, 1)
    red, blue = env.describe()["tanks"]
    assert max(abs(red["x"] - blue["x"]), abs(red["y"] - blue["y"])) < 60


def test_veterans_come_at_an_enemy_from_different_sides():
    env = staged("Teams", "veteran", team_sizes=(2, 1))
    place_all(env, 0, x=120, y=200)
    place_all(env, 1, x=100, y=240)
    place_all(env, 2, x=120, y=60, armor=5000)
    facings = np.full((50, 2), -1)
    for _ in range(150):
        battles = run(env, 1)
        fired = battles["events"]["shots"][:, :2] > 0
        facings[fired] = battles["tanks"]["facing"][:, :2][fired]
    assert facings.min() >= 0
    assert (facings[:, 0] != facings[:, 1]).mean() > 0.8


@pytest.mark.parametrize("bot", ["sentry", "ambusher"])
def test_a_bot_at_its_post_stands_still(bot):
    env = staged("Duel", bot, 300, maps="test")
    place_all(env, 0, points=1)
    run(env, 160)
    assert np.mean([run(env, 1)["tanks"]["move"][:, 0] == 0 for _ in range(15)]) > 0.9
