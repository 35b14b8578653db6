import numpy as np
import pytest

from tankarena.sim.rules import TankClass
from tests.sim.bridge import Simulation
from tests.sim.position import FIRE, HOLD, Shell, Tank
from tests.sim.scenes import blue, history, play, red, scene


def pieces(columns, rows):
    return {(column, row) for column in columns for row in rows}


def test_a_point_blank_shot_hits_in_the_same_tick():
    shooter, target = play(scene(red(0, 0, "right"), blue(16, 0)), FIRE).tanks
    assert shooter.events == {"shots": 1, "damage_dealt": 40}
    assert (target.armor, target.events) == (60, {"damage_taken": 40})


@pytest.mark.parametrize(("stars", "cells"), [(0, 8), (1, 12)])
def test_a_shell_starts_at_the_front_of_the_hull_and_is_faster_with_a_star(stars, cells):
    (shell,) = play(scene(red(0, 50, "right", stars=stars), blue()), FIRE).shells
    assert (shell.x, shell.y) == (12 + cells, 56)


@pytest.mark.parametrize(
    ("facing", "stars", "shots"), [("left", 0, [0, 6, 12]), ("right", 1, [0]), ("right", 2, [0, 6])]
)
def test_firing_waits_for_the_reload_and_for_shells_in_flight(facing, stars, shots):
    ticks = history(scene(red(0, 50, facing, stars=stars), blue()), FIRE, ticks=15)
    assert [tick for tick, after in enumerate(ticks) if after.tanks[0].events["shots"]] == shots


@pytest.mark.parametrize(("offset", "armors"), [(3, [100, 100]), (4, [60, 60]), (9, [60, 60])])
def test_head_on_shells_meet_only_when_nearly_in_line(offset, armors):
    fired = play(scene(red(0, 0, "right"), blue(80, offset, "left")), FIRE, FIRE)
    after = play(fired, HOLD, ticks=9)
    assert ([tank.armor for tank in after.tanks], after.shells) == (armors, [])


def test_a_shell_ten_cells_off_centre_misses():
    after = play(scene(red(0, 0, "right"), blue(40, 10)), FIRE, ticks=9)
    assert after.tanks[1].armor == 100


@pytest.mark.parametrize(("y", "survivors"), [(108, []), (110, [2])])
def test_a_third_shell_is_destroyed_only_if_it_meets_at_the_same_moment(y, survivors):
    shells = [Shell(0, 94, 100, "right"), Shell(1, 106, 100, "left"), Shell(2, 100, y, "up")]
    start = scene(*(Tank(20 * team, 0, team=team) for team in range(3)), shells=shells)
    assert [shell.owner for shell in play(start).shells] == survivors


def test_teammates_shells_pass_through_each_other():
    shells = [Shell(0, 94, 100, "right"), Shell(1, 106, 100, "left")]
    assert len(play(scene(red(0, 0), red(20, 0), blue(), shells=shells)).shells) == 2


def test_a_shell_strikes_everything_at_the_same_distance():
    after = play(scene(red(0, 8, "right"), blue(20, 0), blue(20, 16)), FIRE)
    assert [tank.armor for tank in after.tanks] == [100, 60, 60]


@pytest.mark.parametrize(("friendly_fire", "armor"), [(False, 100), (True, 60)])
def test_a_teammate_stops_a_shell(friendly_fire, armor):
    rules = {"friendly_fire": friendly_fire}
    after = play(scene(red(0, 0, "right"), red(16, 0), blue(), rules=rules), FIRE)
    assert (after.tanks[1].armor, after.shells) == (armor, [])
    assert after.tanks[0].events == {"shots": 1}


@pytest.mark.parametrize(
    ("wall", "state", "broken"),
    [
        ("##", {}, pieces([4, 5], range(4))),
        ("##", {"model": TankClass(damage=79)}, pieces([4, 5, 6], range(4))),
        ("#@#", {"model": TankClass(damage=80)}, pieces([4, 5], range(4))),
        ("@#", {"stars": 2}, set()),
        ("@#", {"stars": 3}, pieces([4, 5], range(4))),
        ("X#", {"stars": 3}, set()),
    ],
)
def test_a_blast_is_a_hull_wide_and_a_piece_deep_for_each_twenty_damage(wall, state, broken):
    after = play(scene(red(0, 0, "right", **state), blue(), terrain=[".." + wall] * 4), FIRE)
    assert after.broken == broken
    assert after.tanks[0].events["pieces_destroyed"] == len(broken)


def test_two_blasts_in_one_tick_see_the_same_terrain():
    start = scene(red(0, 0, "right"), blue(24, 0, "left"), terrain=["..#"] * 2)
    after = play(start, FIRE, FIRE)
    assert after.broken == pieces([4, 5], range(4))
    assert [tank.events for tank in after.tanks] == [{"shots": 1, "pieces_destroyed": 8}] * 2


@pytest.mark.parametrize(("luck", "ricochet"), [(0, 0), (30, 0), (0, 30), (10, 20)])
def test_luck_and_ricochet_come_at_their_rates(luck, ricochet):
    shots = 4000
    start = scene(
        red(0, 0, "right", model=TankClass(luck=luck)),
        blue(16, 0, model=TankClass(ricochet=ricochet), armor=80 * shots),
        rules={"reload": 0, "duration": shots},
    )
    damage = Simulation.at(start).film([[FIRE, HOLD]] * shots).events.damage_taken[:, 1]
    assert set(damage) <= {0, 40, 80}
    for sample, percent in (damage == 0, ricochet), (damage[damage > 0] == 80, luck):
        chance = percent / 100
        standard_error = np.sqrt(chance * (1 - chance) / len(sample))
        assert abs(sample.mean() - chance) <= 4 * standard_error
