import numpy as np
import pytest

from tankarena.art.palette import LIVERIES, PALETTE
from tankarena.maps.terrain import BUSH, GROUND, ICE, WALL
from tankarena.sim.constants import (
    ARCADE,
    BLUE,
    FLAG_RETURN,
    FLAG_WAIT,
    FLAGS,
    KILLS,
    LAST_SPOT,
    NOBODY,
    RED,
    SIEGE,
)
from tests.render.staging import (
    FLAG_BOX,
    HULL_BOX,
    all_differ,
    change,
    count,
    differences,
    draw,
    stage,
)


@pytest.mark.parametrize("armor", [600, 300, 1, 0])
def test_a_solid_base_covers_all_that_lies_under_it(armor):
    def over(kind):
        array, battle = stage(kind, objective=SIEGE)
        battle.tanks[0].alive = False
        change(battle.bases[RED], x=96, y=96, armor=armor)
        return draw(array)[HULL_BOX]

    assert np.array_equal(over(WALL), over(ICE))


def test_a_base_shows_its_damage_and_its_bar_shrinks():
    array, battle = stage(objective=SIEGE)
    walls, bars = [], []
    for battle.bases[BLUE].armor in (600, 400, 200, 1, 0):
        picture = draw(array)
        walls.append(picture[:12, 160:176])
        bars.append(sum(count(picture[13, None, 160:176], PALETTE[ink]) for ink in "eyr"))
    assert all_differ(walls[:3] + walls[4:])
    assert bars == [12, 8, 4, 1, 0]


@pytest.mark.parametrize(("objective", "teams"), [(KILLS, 0), (ARCADE, 1), (SIEGE, 2), (FLAGS, 2)])
def test_the_bases_in_play_wear_their_liveries(objective, teams):
    picture = draw(stage(objective=objective)[0])
    boxes = picture[LAST_SPOT:, 160:176], picture[:16, 160:176]
    for team, box in enumerate(boxes):
        assert (count(box, LIVERIES[team].main) > 0) == (team < teams)


def test_a_tank_covers_a_pad():
    array, battle = stage(objective=FLAGS)
    turret = np.s_[100:110, 98:110]
    before = draw(array)
    change(battle.bases[BLUE], x=96, y=96)
    assert np.array_equal(draw(array)[turret], before[turret])
    assert count(draw(array)[HULL_BOX], LIVERIES[BLUE].dark) > 0


def test_a_flag_waves_and_leaves_a_mark_on_its_point():
    array, battle = stage(objective=FLAGS)
    pictures = [draw(stage()[0])[FLAG_BOX]]
    for battle.tick in range(0, 12, 3):
        pictures.append(draw(array)[FLAG_BOX])
    change(battle.flags[0], x=200, returns=FLAG_RETURN)
    assert all_differ([*pictures, draw(array)[FLAG_BOX]])


@pytest.mark.parametrize("taker", [RED, BLUE])
def test_a_wait_fills_a_ring_in_the_takers_colour(taker):
    array, battle = stage(objective=FLAGS)
    filled = []
    for waited in range(1, FLAG_WAIT, 2):
        change(battle.flags[0], taker=taker, waited=waited)
        filled.append(count(draw(array)[150:186, 22:58], LIVERIES[taker].main))
    assert (np.diff(filled, prepend=0) > 0).all()


def test_a_carrier_and_its_flag_show_above_bush():
    def gold_and_red(kind, carrying):
        array, battle = stage(kind, objective=FLAGS)
        if carrying:
            battle.tanks[0].carrying = True
            change(battle.flags[0], carrier=0, x=96, y=96)
        around = draw(array)[88:120, 88:120]
        return [count(around, colour) for colour in (PALETTE["o"], LIVERIES[RED].main)]

    assert gold_and_red(BUSH, True) == gold_and_red(GROUND, True)
    assert min(gold_and_red(BUSH, True)) > max(gold_and_red(BUSH, False))


@pytest.mark.parametrize(
    ("returns", "taker", "blinks"),
    [(0, NOBODY, False), (FLAG_RETURN, NOBODY, False), (20, NOBODY, True), (20, 0, False)],
)
def test_only_a_flag_that_is_about_to_go_back_blinks(returns, taker, blinks):
    array, battle = stage(objective=FLAGS)
    change(battle.flags[0], x=200, returns=returns, taker=taker)
    shown = set()
    for battle.tick in range(6):
        shown.add(count(draw(array)[160:176, 200:216], PALETTE["y"]) > 5)
    assert shown == {True, not blinks}


@pytest.mark.parametrize("state", [{"carrier": 0}, {"taker": 1, "waited": FLAG_WAIT - 1}])
def test_flags_at_the_edges_stay_in_their_corner(state):
    array, battle = stage(objective=FLAGS)
    change(battle.flags[0], x=128, y=32, returns=FLAG_RETURN)
    elsewhere = draw(array)
    for x, y in np.ndindex(2, 2):
        change(battle.flags[0], x=LAST_SPOT * x, y=LAST_SPOT * y, **state)
        changed = differences(draw(array), elsewhere)
        changed[32:48, 128:144] = False
        assert changed[224 * y :, 224 * x :][:32, :32].sum() == changed.sum() > 100
