import numpy as np
import pytest

from tankarena.art.images import rgba
from tankarena.art.palette import LIVERIES, PALETTE
from tankarena.maps.terrain import GROUND
from tankarena.render.scoreboard import Figure, Scoreboard, Standing, read_scoreboard
from tankarena.sim.constants import ARCADE, BLUE, FLAGS, RED, SIEGE, TARGETS
from tankarena.sim.lineup import Lineup
from tests.render.staging import CROWDS, DUEL, NOW, all_differ, change, count, crowded, draw, stage


@pytest.mark.parametrize("lineup", [DUEL, Lineup.each_for_itself(3), Lineup.each_for_itself(8)])
def test_the_hud_follows_the_battle(lineup):
    array, battle = stage(lineup=lineup, lives=3, duration=86_400)
    last, strips = battle.tanks[len(lineup.seats) - 1], []
    last.team_damage = 123_456_789
    for row, fields in [
        (battle, {}),
        (battle, {"tick": NOW + 15}),
        (last, {"lives": 2}),
        (last, {"points": 7}),
        (battle.terms, {"ranked_by_damage": True}),
        (battle, {"over": True}),
        (last, {"result": 1}),
    ]:
        change(row, **fields)
        strips.append(draw(array, lineup=lineup, hud=True)[:-256])
    assert all_differ(strips)


@pytest.mark.parametrize(
    ("objective", "row_of", "field"),
    [
        (SIEGE, lambda battle: battle.bases[RED], "armor"),
        (SIEGE, lambda battle: battle.bases[BLUE], "armor"),
        (FLAGS, lambda battle: battle.tanks[1], "points"),
        (TARGETS, lambda battle: battle.tanks[1], "lives"),
        (ARCADE, lambda battle: battle.wave, "reserve"),
        (ARCADE, lambda battle: battle.bases[RED], "armor"),
        (ARCADE, lambda battle: battle.tanks[0], "lives"),
    ],
)
def test_the_hud_follows_the_objective(objective, row_of, field):
    array, battle = stage(objective=objective, lives=3)
    strips = []
    for value in (1, 0):
        change(row_of(battle), **{field: value})
        strips.append(draw(array, hud=True)[:-256])
    assert all_differ(strips)


@pytest.mark.parametrize(("objective", "lineup"), CROWDS)
def test_the_hud_shows_every_team_whatever_the_numbers(objective, lineup):
    strip = draw(crowded(objective, lineup)[0], lineup=lineup, hud=True)[:-256]
    for livery in LIVERIES[: len(lineup.team_names)]:
        columns = np.flatnonzero((strip == rgba(livery.dark)[:3]).all(axis=2).any(axis=0))
        assert count(strip[:, columns[0] : columns[-1]], PALETTE["w"]) > 0


def test_the_scoreboard_sums_lives_and_rounds_the_clock_up():
    lineup = Lineup.teams(2, 3)
    _, battle = stage(lineup=lineup, lives=2, duration=70)
    change(battle.tanks[2], points=4, result=1)
    standings = Standing((Figure("score", 0),), 4), Standing((Figure("score", 4),), 6)
    assert read_scoreboard(battle, lineup) == Scoreboard("1:04", standings)
    change(battle, tick=70 * 15, over=True)
    assert read_scoreboard(battle, lineup) == Scoreboard("0:00", standings, True, BLUE)


@pytest.mark.parametrize(
    ("objective", "rules", "red", "blue"),
    [
        (SIEGE, {}, [("base", 600, 600)], [("base", 600, 600)]),
        (FLAGS, {"points_to_win": 3}, [("flags", 2, 3)], [("flags", 0, 3)]),
        (
            FLAGS,
            {"ranking": "damage"},
            [("flags", 2, 0), ("score", 80, 0)],
            [("flags", 0, 0), ("score", 0, 0)],
        ),
        (TARGETS, {}, [("score", 2, 0)], [("left", 3, 3)]),
        (ARCADE, {}, [("base", 600, 600)], [("left", 20, 20)]),
        (ARCADE, {"points_to_win": 5}, [("base", 600, 600), ("score", 2, 5)], [("left", 20, 20)]),
    ],
)
def test_each_objective_has_its_figures(objective, rules, red, blue):
    lineup = Lineup.teams(1, 3)
    _, battle = stage(GROUND, lineup, objective, **rules)
    change(battle.tanks[0], points=2, team_damage=80)
    assert [list(figures) for figures, _ in read_scoreboard(battle, lineup).standings] == [
        red,
        blue,
    ]


def test_each_end_of_a_mission_has_its_own_verdict():
    strips = []
    for winner, red_lives, blue_lives, armor, told in [
        (RED, 1, 0, 1, ("victory", "all clear")),
        (RED, 1, 1, 1, ("victory", "on points")),
        (BLUE, 1, 1, 0, ("defeat", "base lost")),
        (BLUE, 0, 1, 1, ("defeat", "no lives")),
        (BLUE, 1, 1, 1, ("defeat", "time up")),
    ]:
        array, battle = stage(objective=ARCADE, wave=["basic"], lives=1)
        battle.tanks[RED].lives, battle.tanks[BLUE].lives = red_lives, blue_lives
        battle.bases[RED].armor, battle.tanks[winner].result, battle.over = armor, 1, True
        board = read_scoreboard(battle, DUEL)
        assert (board.verdict(DUEL.team_names), board.cause) == told
        strips.append(draw(array, hud=True)[:16, 108:148])
    assert all_differ(strips)
