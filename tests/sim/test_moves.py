import pytest

from tankarena.sim.rules import TankClass
from tests.sim.position import DOWN, LEFT, RIGHT, STAY, UP
from tests.sim.scenes import blue, history, play, red, scene


@pytest.mark.parametrize(
    ("floor", "state", "cells"),
    [
        (".", {}, 30),
        ("%", {}, 30),
        (":", {}, 24),
        (".", {"haste": 99}, 42),
        (":", {"haste": 99}, 33),
        (":", {"flight": 99}, 30),
        ("~", {"flight": 99}, 30),
        (".", {"model": TankClass(speed=110)}, 33),
        (".", {"frozen": 99}, 0),
    ],
)
def test_distance_driven_in_ten_ticks(floor, state, cells):
    start = scene(red(0, 0, **state), blue(), terrain=[floor * 12] * 2)
    assert play(start, RIGHT, ticks=10).tanks[0].place == (cells, 0)


@pytest.mark.parametrize(("x", "cells"), [(8, 3), (7, 2)])
def test_sand_slows_a_tank_with_more_than_half_its_hull_on_it(x, cells):
    start = scene(red(x, 0), blue(), terrain=["::"] * 4)
    assert play(start, DOWN).tanks[0].y == cells


@pytest.mark.parametrize("glyph", "~#@X")
def test_a_tank_drives_right_up_to_an_obstacle(glyph):
    start = scene(red(0, 0), blue(), terrain=["..." + glyph] * 2)
    assert play(start, RIGHT, ticks=5).tanks[0].place == (8, 0)


@pytest.mark.parametrize("frozen", [0, 9])
def test_a_tank_that_cannot_move_still_turns(frozen):
    tank = play(scene(red(0, 0, frozen=frozen), blue()), LEFT).tanks[0]
    assert (tank.place, tank.facing) == ((0, 0), "left")


@pytest.mark.parametrize(("floor", "cells"), [("-", 16), (".", 0)])
def test_a_tank_glides_on_ice_after_it_stops_driving(floor, cells):
    driven = play(scene(red(0, 0), blue(), terrain=[floor * 12] * 2), RIGHT)
    assert play(driven, STAY, ticks=10).tanks[0].x == driven.tanks[0].x + cells


@pytest.mark.parametrize(
    ("x", "path"),
    [
        (10, [(13, 8), (16, 8), (16, 5)]),
        (20, [(17, 8), (16, 8), (16, 5)]),
        (9, [(9, 8), (9, 8), (9, 8)]),
    ],
)
def test_a_tank_sidesteps_up_to_six_cells_into_a_gap(x, path):
    start = scene(red(x, 8), blue(), terrain=["@@..@@"])
    assert [after.tanks[0].place for after in history(start, UP, ticks=3)] == path


def test_a_tank_is_stopped_by_where_another_stood():
    after = play(scene(red(0, 0), blue(17, 0)), RIGHT, RIGHT)
    assert [tank.x for tank in after.tanks] == [1, 20]


@pytest.mark.parametrize(("x", "places"), [(21, [0, 21]), (22, [3, 19])])
def test_tanks_that_would_overlap_both_stay(x, places):
    after = play(scene(red(0, 0), blue(x, 0)), RIGHT, LEFT)
    assert [tank.x for tank in after.tanks] == places


def test_a_destroyed_tank_neither_moves_nor_blocks_nor_is_pushed():
    wreck = red(0, 0, "down", alive=False, armor=0, respawn=45)
    driven_over = play(scene(wreck, blue(0, 20)), RIGHT, UP, ticks=5)
    assert [tank.place for tank in play(driven_over).tanks] == [(0, 0), (0, 5)]
