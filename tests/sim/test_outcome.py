import pytest

from tests.sim.position import BLUE, FIRE, RED, Shell, Tank
from tests.sim.scenes import LAST_TICK, blue, destroyed, history, play, red, results, scene


def about_to_destroy_each_other(points=0):
    """Two tanks whose shells, fired now, pass each other."""
    return red(0, 0, "right", armor=1, points=points), blue(16, 8, "left", armor=1, points=points)


def test_the_battle_ends_when_time_is_up():
    ticks = history(scene(red(0, 0), blue(), rules={"duration": 1}), ticks=15)
    assert [after.over for after in ticks] == [False] * 14 + [True]


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([2, 1, 0], ["win", "loss", "loss"]),
        ([2, 2, 0], ["draw", "draw", "loss"]),
        ([0, 0, 0], ["draw", "draw", "draw"]),
    ],
)
def test_the_best_team_wins_and_teams_level_at_the_top_draw(points, expected):
    tanks = [Tank(20 * team, 0, team=team, points=points[team]) for team in range(3)]
    assert results(play(scene(*tanks, tick=LAST_TICK))) == expected


def test_ranking_by_damage_counts_only_the_survivors():
    tanks = [
        Tank(0, 0, team=0, team_damage=40, points=1),
        Tank(20, 0, team=1, team_damage=80),
        Tank(40, 0, team=2, team_damage=120, alive=False, armor=0, lives=0),
    ]
    start = scene(*tanks, tick=LAST_TICK, rules={"lives": 1, "ranking": "damage"})
    assert results(play(start)) == ["loss", "win", "loss"]


def test_the_last_team_in_play_wins_whatever_the_points():
    start = scene(red(0, 0, "right"), blue(16, 0, armor=1, points=9), rules={"lives": 1})
    assert results(play(start, FIRE)) == ["win", "loss"]


def test_a_team_that_waits_to_respawn_is_in_play():
    assert not play(scene(red(0, 0), destroyed(BLUE, respawn=45), rules={"lives": 2})).over


def test_a_kill_in_the_last_tick_wins():
    start = scene(red(0, 0, "right"), blue(16, 0, armor=1), tick=LAST_TICK)
    assert results(play(start, FIRE)) == ["win", "loss"]


def test_a_destroyed_tanks_shell_wins():
    tanks = destroyed(RED, respawn=45), blue(100, 0, armor=1)
    start = scene(*tanks, shells=[Shell(0, 90, 6, "right")], rules={"points_to_win": 1})
    assert results(play(start)) == ["win", "loss"]


def test_reaching_the_points_together_is_a_draw():
    start = scene(*about_to_destroy_each_other(points=2), rules={"points_to_win": 3})
    assert results(play(start, FIRE, FIRE)) == ["draw", "draw"]


def test_when_all_are_destroyed_those_that_fell_last_draw():
    fallen_earlier = Tank(100, 100, team=2, alive=False, armor=0, lives=0, points=9)
    start = scene(*about_to_destroy_each_other(), fallen_earlier, rules={"lives": 1})
    assert results(play(start, FIRE, FIRE)) == ["draw", "draw", "loss"]
