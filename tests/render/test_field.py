import numpy as np
import pytest

from tankarena.art.palette import LIVERIES, PALETTE
from tankarena.maps.terrain import BRICK, BUSH, GROUND, ICE, KINDS, PIECES, SAND, STEEL, WATER
from tankarena.render.sprites import build_sheets
from tankarena.sim.constants import ARCADE, BLUE, BONUS_KINDS, KILLS, LAST_SPOT, RED, TARGETS
from tankarena.sim.lineup import Lineup
from tankarena.sim.rules import TankClass
from tankarena.sim.terrain import remove_piece
from tests.render.staging import HULL_BOX, NOW, all_differ, change, count, differences, draw, stage


def test_every_kind_of_terrain_looks_different():
    assert all_differ([draw(stage(kind)[0])[80:92, 80:92] for kind in range(len(KINDS))])


@pytest.mark.parametrize("kind", [WATER, SAND, ICE])
def test_tanks_cover_the_floor(kind):
    turret = np.s_[100:110, 98:110]
    assert np.array_equal(draw(stage(kind)[0])[turret], draw(stage()[0])[turret])


def test_bush_veils_tanks_and_shells_without_erasing_them():
    def contrast(kind, box):
        array, battle = stage(kind)
        change(battle.shells[0], live=True, x=118, y=100)
        shown = draw(array).astype(int)
        battle.tanks[0].alive = battle.shells[0].live = False
        return np.abs(shown - draw(array))[box].mean()

    for box in (HULL_BOX, np.s_[100:104, 118:122]):
        assert 0.2 < contrast(BUSH, box) / contrast(GROUND, box) < 0.8


def test_only_water_moves_by_itself():
    array, battle = stage(WATER)
    before = draw(array)
    battle.tick += 5
    moved = differences(before, draw(array))
    assert moved[80:128, 80:128].sum() == moved.sum() > 0


@pytest.mark.parametrize("kind", [BRICK, STEEL])
@pytest.mark.parametrize(("column", "row"), [(20, 20), (22, 21), (31, 31)])
def test_a_fallen_piece_changes_only_its_place_and_its_shadow(kind, column, row):
    array, battle = stage(kind)
    before = draw(array)
    remove_piece(battle.terrain, row * PIECES + column)
    changed = differences(before, draw(array))
    own_and_shadow = changed[4 * row :, 4 * column :][:6, :6]
    assert own_and_shadow[:4, :4].sum() >= 12
    assert own_and_shadow.sum() == changed.sum()


def test_every_state_of_a_tank_looks_different():
    states = [
        {},
        *({"facing": facing} for facing in (1, 2, 3)),
        *({"stars": stars} for stars in (1, 2, 3)),
        *({"armor": armor} for armor in (60, 20, 1)),
        *({effect: 9} for effect in ("shield", "spawn_shield", "frozen", "haste", "flight")),
        *({"exposed": exposed} for exposed in (15, 14)),
        *({"burst_at": NOW - age, "burst_x": 50, "burst_y": 50} for age in range(4)),
        *({"alive": False, "destroyed_at": NOW - age} for age in (*range(0, 16, 2), 60)),
    ]
    pictures = []
    for state in states:
        array, battle = stage()
        change(battle.tanks[0], **state)
        pictures.append(draw(array))
    assert all_differ(pictures)


def test_treads_move_with_the_tank():
    array, battle = stage()
    treads = []
    for y in (96, 99, 102):
        battle.tanks[0].y = y
        treads.append(draw(array)[y + 3 : y + 15, 97:99])
    assert all_differ(treads)


def test_each_team_wears_its_own_colour():
    lineup = Lineup.each_for_itself(8)
    array, battle = stage(lineup=lineup)
    for seat in range(8):
        change(battle.tanks[seat], alive=True, armor=100, x=32 * seat, y=32)
    picture = draw(array, lineup=lineup)
    for seat, livery in enumerate(LIVERIES):
        assert (
            count(picture[:, 32 * seat :][:, :16], livery.main) == count(picture, livery.main) > 0
        )


def test_bonuses_differ_and_blink_only_at_the_end():
    array, battle = stage()
    bonus, pictures = battle.bonuses[2], []
    for kind in range(len(BONUS_KINDS)):
        change(bonus, kind=kind, x=32, y=32, stays=100)
        pictures.append(draw(array)[35:45, 35:45])
    assert all_differ(pictures)

    def shows(stays):
        bonus.stays = stays
        return not np.array_equal(draw(array)[35:45, 35:45], pictures[0])

    assert all(map(shows, range(60, 90)))
    assert set(map(shows, range(1, 15))) == {True, False}


@pytest.mark.parametrize("x", [0, 97, LAST_SPOT])
@pytest.mark.parametrize("y", [0, 7, 96, LAST_SPOT])
def test_the_cpu_label_is_whole_wherever_the_tank_is(x, y):
    array, battle = stage()
    change(battle.tanks[0], x=x, y=y)
    white = PALETTE["w"]
    assert count(draw(array, cpu=True), white) - count(draw(array), white) == 7 + 8 + 11


@pytest.mark.parametrize("x", [0, 1, 2, 3, 100, 229, 238, 239, LAST_SPOT])
@pytest.mark.parametrize("y", [0, LAST_SPOT])
def test_a_sprite_is_blended_in_place_and_cut_off_at_the_edges(x, y):
    array, battle = stage()
    change(battle.tanks[0], alive=False, x=x, y=y)
    expected = np.pad(draw(array).astype(float), ((32, 32), (32, 32), (0, 0)))
    sheets = build_sheets()
    for image, right, down in (sheets["wreck"][0], sheets["explosion"][3]):
        window = expected[32 + y + down :, 32 + x + right :][: len(image), : image.shape[1]]
        window += (image[..., :3] - window) * (image[..., 3:] / 255)
    battle.tanks[0].destroyed_at = NOW - 6
    assert np.abs(draw(array) - expected[32:-32, 32:-32]).max() <= 3


def test_effects_at_the_edges_stay_near_their_tank():
    array, battle = stage()
    battle.tanks[0].alive = False
    empty = draw(array)
    change(battle.tanks[0], alive=True, shield=9, haste=9, flight=9, frozen=9, exposed=15, stars=3)
    for x, y, facing in np.ndindex(2, 2, 4):
        corner = {"burst_x": 252 * x, "burst_y": 252 * y, "burst_at": NOW - 1}
        change(battle.tanks[0], x=LAST_SPOT * x, y=LAST_SPOT * y, facing=facing, **corner)
        change(battle.shells[0], live=True, x=252 * x, y=252 * y, facing=facing)
        changed = differences(draw(array, cpu=True), empty)
        assert changed[224 * y :, 224 * x :][:32, :32].sum() == changed.sum() > 0


@pytest.mark.parametrize("seat", [RED, BLUE])
def test_arcades_classes_have_hulls_of_their_own(seat):
    def hull(tank_class):
        array, battle = stage(tanks=tank_class)
        battle.tanks[0].alive = False
        change(battle.tanks[seat], alive=True, x=96, y=96)
        return draw(array)[HULL_BOX]

    hulls = [hull(name) for name in ("common", "basic", "fast", "power", "armored")]
    for index, one in enumerate(hulls):
        assert count(one, LIVERIES[seat].main) > 0
        assert all(differences(one, other).mean() > 0.4 for other in hulls[:index])
    for other_class in ("legendary", TankClass(speed=81)):
        assert np.array_equal(hull(other_class), hulls[0])


def test_a_free_for_all_has_only_the_common_hull():
    lineup = Lineup.each_for_itself(8)
    pictures = []
    for tank_class in ("common", "armored"):
        array, battle = stage(lineup=lineup, tanks=tank_class)
        change(battle.tanks[7], alive=True)
        pictures.append(draw(array, lineup=lineup)[:16, :16])
    assert np.array_equal(*pictures)


def test_only_blue_wears_the_targets_hull():
    pictures = []
    for objective in (KILLS, TARGETS):
        array, battle = stage(objective=objective)
        change(battle.tanks[1], alive=True, armor=100)
        pictures.append(draw(array))
    changed = differences(*pictures)
    assert changed[:17, :17].sum() == changed.sum() > 100


def test_seats_that_have_not_entered_leave_no_trace():
    lineup = Lineup.teams(1, 7)
    array, battle = stage(lineup=lineup, objective=ARCADE)
    battle.tick = 0
    assert np.array_equal(draw(array, True, lineup)[:32, :32], draw(stage()[0])[:32, :32])
