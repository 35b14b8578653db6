import pytest

from tankarena.maps.terrain import BRICK, PIECES
from tankarena.render import draw_text
from tankarena.sim.constants import ARCADE, BLUE, FLAGS, LAST_SPOT, NOBODY, RED, SIEGE, STAR
from tankarena.sim.equipment import equip, numbers_of
from tankarena.sim.lineup import Lineup
from tankarena.sim.rules import TANK_CLASSES
from tankarena.sim.terrain import remove_piece
from tests.render.staging import CROWDS, DUEL, NOW, change, crowded, plain, stage


def notes(battle, lineup=DUEL):
    return [row[65:] for row in plain(draw_text(battle, lineup)).splitlines()]


def square(battle, x, y):
    return [row[x // 4 :][:4] for row in plain(draw_text(battle, DUEL)).splitlines()[y // 8 :][:2]]


def test_text_shows_the_battle_in_32_rows_of_80_columns():
    _, battle = stage(BRICK, duration=60)
    change(battle.tanks[0], x=LAST_SPOT, y=LAST_SPOT, facing=3, points=2, armor=60)
    change(battle.shells[0], live=True, x=252, y=0)
    change(battle.bonuses[0], kind=STAR, x=0, y=0)
    remove_piece(battle.terrain, 20 * PIECES + 20)
    text = draw_text(battle, DUEL)
    rows = plain(text).splitlines()
    assert text != plain(text)
    assert len(rows) == 32
    assert max(map(len, rows)) <= 80
    assert rows[0].endswith("() 0:54")
    assert rows[1].startswith("star")
    assert [row[65:] for row in rows[3:6]] == ["red", "score 2", " 60/100"]
    assert rows[10][20:32] == "#." + "##" * 5
    assert (rows[30][60:], rows[31][60:]) == (" ◀◀ ", " 60 ")


def test_a_base_shows_its_armor_and_then_a_ruin():
    _, battle = stage(objective=SIEGE, base_armor=10_000)
    battle.bases[BLUE].armor = 350
    assert square(battle, 160, 0) == ["|^^|", "350 "]
    assert square(battle, 160, LAST_SPOT)[1] == "10k "
    assert {"base 10000", "base 350/10000"} <= set(notes(battle))
    battle.bases[BLUE].armor = 0
    assert square(battle, 160, 0)[1] == "ruin"


def test_a_flag_is_followed_from_its_point_to_a_carrier_and_a_drop():
    _, battle = stage(objective=FLAGS, points_to_win=3)
    flag, tank = battle.flags[0], battle.tanks[0]
    assert (square(battle, 32, 160)[1], square(battle, 160, 0)[1]) == ("flag", "base")
    change(flag, taker=0, waited=12)
    assert notes(battle)[4:6] == ["flags 0/3", " 100 |> ==..."]
    change(flag, taker=NOBODY, waited=0, carrier=0, x=96, y=96)
    tank.carrying = True
    assert square(battle, 96, 96) == [" ▲▲ ", "flag"]
    assert square(battle, 32, 160) == [".--.", "'--'"]
    change(flag, carrier=NOBODY, x=0, y=0, returns=20)
    captions = set()
    for battle.tick in range(6):
        captions.add(square(battle, 0, 0)[1])
    assert captions == {"flag", "    "}


def test_each_class_has_its_flanks_and_its_name():
    _, battle = stage(objective=ARCADE)
    change(battle.tanks[1], alive=True, armor=80)
    tops = set()
    for name in ("common", "basic", "fast", "power", "armored"):
        equip(battle.tanks[1], numbers_of(TANK_CLASSES[name]))
        tops.add(square(battle, 0, 0)[0])
        assert f" 80 {name}" in notes(battle)
    assert len(tops) == 5


def test_seats_that_have_not_entered_are_not_called_destroyed():
    lineup = Lineup.teams(1, 3)
    _, battle = stage(lineup=lineup, objective=ARCADE, wave=["2*fast"])
    change(battle.tanks[1], destroyed_at=NOW, lives=0)
    assert notes(battle, lineup)[7:11] == ["left 1/2", " destroyed", " waiting", " not needed"]


def test_a_mission_ends_with_its_verdict_and_the_cause():
    _, battle = stage(objective=ARCADE)
    battle.bases[RED].armor, battle.tanks[1].result, battle.over = 0, 1, True
    assert notes(battle)[1:3] == ["defeat", "base lost"]


@pytest.mark.parametrize(("objective", "lineup"), CROWDS)
def test_the_largest_numbers_fit_in_32_rows_of_80_columns(objective, lineup):
    _, battle = crowded(objective, lineup)
    rows = plain(draw_text(battle, lineup)).splitlines()
    assert len(rows) == 32
    assert max(map(len, rows)) <= 80
    assert sum(" 250" in row[64:] for row in rows) == len(lineup.seats)
