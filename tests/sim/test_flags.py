import pytest

from tests.sim.position import FIRE, HOLD, LEFT, RIGHT, Flag
from tests.sim.scenes import blue, history, play, red, results, scene

POINT, RED_BASE, BLUE_BASE = (96, 96), (0, 200), (200, 200)


def contest(*tanks, flags=None, flag_points=(POINT,), **state):
    flags = flags or [Flag(*point) for point in flag_points]
    bases = RED_BASE, BLUE_BASE
    return scene(
        *tanks, objective="flags", bases=bases, flag_points=flag_points, flags=flags, **state
    )


def carrying(carrier, *others, **state):
    return contest(carrier, *others, flags=[Flag(*carrier.place, carrier=0)], **state)


@pytest.mark.parametrize(("x", "carrier"), [(81, 0), (80, None)])
def test_a_tank_that_overlaps_a_flag_takes_it_in_two_seconds(x, carrier):
    ticks = history(contest(red(x, 96), blue()), ticks=30)
    assert [after.flags[0].carrier for after in ticks] == [None] * 29 + [carrier]


@pytest.mark.parametrize("second", [red, blue])
def test_a_second_tank_pauses_the_wait(second):
    flags = [Flag(*POINT, taker=0, waited=10)]
    start = contest(red(84, 96), second(104, 96), blue(), flags=flags)
    ticks = history(start, HOLD, RIGHT, ticks=4)
    assert [after.flags[0].waited for after in ticks] == [10, 10, 11, 12]


def test_the_wait_starts_afresh_for_whoever_is_left():
    start = contest(red(82, 96), blue(104, 96), flags=[Flag(*POINT, taker=0, waited=29)])
    assert play(start, LEFT).flags == [Flag(*POINT, taker=1, waited=1)]


def test_a_tank_on_two_flags_takes_either_and_waits_on_the_other_no_more():
    start = contest(red(100, 96), blue(), flag_points=(POINT, (104, 96)))
    ready = play(start, ticks=29)
    endings = [play(ready, ticks=2, seed=seed).flags for seed in range(12)]
    assert {(first.carrier, second.carrier) for first, second in endings} == {(0, None), (None, 0)}
    assert not any(flag.waited for flags in endings for flag in flags)


@pytest.mark.parametrize(
    ("floor", "state", "cells"),
    [(".", {}, 21), (":", {}, 16), (":", {"flight": 99}, 21), (".", {"haste": 99}, 29)],
)
def test_distance_that_a_flag_is_carried_in_ten_ticks(floor, state, cells):
    after = play(carrying(red(0, 0, **state), blue(), terrain=[floor * 12] * 2), RIGHT, ticks=10)
    assert after.tanks[0].place == after.flags[0].place == (cells, 0)


def test_bush_does_not_hide_a_carrier():
    assert not play(carrying(red(0, 0), blue(), terrain=["%%"] * 2)).tanks[0].hidden


def test_a_carrier_scores_as_it_touches_its_own_base_and_the_flag_goes_back():
    after = play(carrying(red(17, 200), blue()), LEFT)
    assert after.flags == [Flag(*POINT)]
    events = [tank.events for tank in after.tanks]
    assert events == [{"flags_delivered": 1, "points_won": 1}, {"points_lost": 1}]


def test_the_enemys_base_neither_blocks_a_carrier_nor_takes_its_flag():
    after = play(carrying(red(180, 200), blue()), RIGHT, ticks=10)
    assert (after.flags, after.tanks[0].points) == ([Flag(201, 200, carrier=0)], 0)


def test_the_third_flag_wins():
    start = carrying(red(17, 200, points=2), blue(points=2), rules={"points_to_win": 3})
    assert results(play(start, LEFT)) == ["win", "loss"]


def test_a_carrier_destroyed_as_it_arrives_drops_the_flag_and_nobody_scores():
    after = play(carrying(red(17, 200, armor=1), blue(33, 200, "left")), LEFT, FIRE)
    assert (after.flags[0].place, after.flags[0].carrier) == ((15, 200), None)
    assert after.tanks[0].events == {"damage_taken": 40, "deaths": 1, "flags_lost": 1}
    assert [tank.points for tank in after.tanks] == [0, 0]


@pytest.mark.parametrize(("x", "place"), [(7, POINT), (8, (8, 0))])
def test_a_flag_dropped_with_any_of_it_over_water_goes_back_at_once(x, place):
    start = carrying(red(x, 0, armor=1, flight=9), blue(x + 16, 0, "left"), terrain=["~"])
    assert play(start, HOLD, FIRE).flags[0].place == place


def test_a_dropped_flag_goes_back_after_ten_seconds():
    dropped = play(carrying(red(50, 50, armor=1), blue(66, 50, "left")), HOLD, FIRE)
    ticks = [dropped, *history(dropped, ticks=149)]
    assert [after.flags[0].place for after in ticks] == [(50, 50)] * 149 + [POINT]


def test_a_tank_on_a_dropped_flag_stops_its_clock_but_does_not_set_it_back():
    start = contest(red(58, 50), blue(), flags=[Flag(50, 50, returns=2)])
    assert [after.flags[0].returns for after in history(start, RIGHT, ticks=4)] == [2, 2, 1, 0]
