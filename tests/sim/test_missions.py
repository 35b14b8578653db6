import itertools
import math

import pytest

from tankarena import SCENARIOS
from tankarena.maps import Map, builtin_names
from tankarena.sim.rules import Rules
from tests.sim.bridge import Simulation
from tests.sim.oracle.wave import CLASSES
from tests.sim.position import BLUE, BUSH, DOWN, FIRE, HOLD, STOPS_SHELLS, WATER, Bonus
from tests.sim.referee import checked_step
from tests.sim.scenes import LAST_TICK, blue, destroyed, history, play, red, results, scene

BASE = (32, 96)


def arcade(*tanks, wave, base_armor=200, rules=None, **state):
    """The wave's first tanks are the living blue ones."""
    entered = sum(tank.alive and tank.team == BLUE for tank in tanks)
    state |= {"bases": (BASE,), "base_armor": [base_armor], "entered": entered}
    return scene(*tanks, objective="arcade", rules={"wave": wave, **(rules or {})}, **state)


def field_of(*rows, blue_spawns=()):
    """Make a map from its top left corner, with red's one spawn point there and wall all round."""
    terrain = [row.ljust(16, "X") for row in [*rows, *[""] * (16 - len(rows))]]
    spawns = {"red": [[0, 0]], "blue": list(blue_spawns)}
    return Map.from_dict({"terrain": terrain, "spawns": spawns, "bases": {"red": [1, 0]}})


def starts(scenario, field, seeds):
    simulation = Simulation.of(scenario, field)
    for seed in range(seeds):
        simulation.restart(seed)
        yield simulation.position()


@pytest.mark.parametrize("name", builtin_names())
def test_targets_start_far_apart_on_open_squares(name):
    for start in starts(SCENARIOS["Targets"], Map.builtin(name), seeds=5):
        learner, *targets = start.tanks
        assert learner.place in start.arena.spawns[0]
        for tank in targets:
            assert (tank.alive, tank.lives, tank.model) == (True, 1, CLASSES["basic"])
            assert tank.x % 16 == tank.y % 16 == 0
            assert not start.touches(tank.box, STOPS_SHELLS + WATER + BUSH)
        pairs = itertools.combinations(start.tanks, 2)
        assert min(math.dist(first.place, second.place) for first, second in pairs) >= 64


def test_a_target_may_stand_on_any_open_square_in_reach_that_is_four_squares_away():
    field = field_of(".....%:-#.@.", "XXXX~.")
    one_target = SCENARIOS["Targets"].changed((1, 1), None)
    places = {start.tanks[1].place for start in starts(one_target, field, seeds=60)}
    assert places == {(16 * 4, 0), (16 * 6, 0), (16 * 7, 0), (16 * 9, 0), (16 * 5, 16)}


def test_targets_that_cannot_be_four_squares_apart_are_as_far_as_can_be():
    two_targets = SCENARIOS["Targets"].changed((1, 2), None)
    for start in starts(two_targets, field_of("...", "...", "..."), seeds=8):
        assert start.tanks[1].place == (32, 32)
        assert start.tanks[2].place in {(0, 32), (32, 0)}


def test_giving_red_a_class_leaves_the_targets_theirs():
    scenario = SCENARIOS["Targets"].changed(None, {"tanks": {"red": "rare"}})
    start = Simulation.of(scenario, Map.builtin("open-1")).position()
    assert [tank.model for tank in start.tanks] == [CLASSES["rare"], *[CLASSES["basic"]] * 3]


@pytest.mark.parametrize("lives", [None, 3])
def test_a_destroyed_target_never_returns(lives):
    tanks = red(0, 50, "right"), blue(16, 50, armor=1), blue()
    start = scene(*tanks, objective="targets", rules={"lives": lives, "respawn_delay": 0})
    after = play(start, FIRE, ticks=3)
    assert (after.tanks[1].alive, after.tanks[1].lives, after.tanks[0].points) == (False, 0, 1)


@pytest.mark.parametrize(("action", "expected"), [(FIRE, ["win", "loss"]), (HOLD, ["loss", "win"])])
def test_red_loses_at_time_unless_the_last_target_falls(action, expected):
    tanks = red(0, 0, "right", points=2), blue(16, 0, armor=1)
    assert results(play(scene(*tanks, objective="targets", tick=LAST_TICK), action)) == expected


def test_blue_takes_no_bonuses_and_keeps_red_from_none():
    bonuses = {"automatic": Bonus("star", 15, 0)}
    after = play(scene(red(0, 0), blue(16, 0), objective="targets", bonuses=bonuses))
    assert [tank.stars for tank in after.tanks] == [1, 0]


def test_arcade_begins_with_the_first_four_of_twenty_attackers():
    start = Simulation.of(SCENARIOS["Arcade"], Map.builtin("defense-1")).position()
    defender, *attackers = start.tanks
    assert (defender.lives, start.base_armor, start.entered) == (3, [200], 4)
    assert sorted(start.rules.wave) == sorted(["basic", "basic", "fast", "power", "armored"] * 4)
    assert {tank.place for tank in attackers} == set(start.arena.spawns[BLUE])
    assert [tank.model for tank in attackers] == [CLASSES[name] for name in start.rules.wave[:4]]
    assert all(tank.lives == 1 and tank.armor == tank.model.armor for tank in attackers)


def test_seats_beyond_a_short_wave_stay_empty():
    simulation = Simulation(Map.builtin("open-1"), (1, 4), Rules(wave=["2*fast"]), "arcade")
    simulation.skip([[HOLD] * 5] * 60)
    attackers = simulation.position().tanks[1:]
    assert [(tank.alive, tank.lives) for tank in attackers] == [(True, 1)] * 2 + [(False, 0)] * 2


def test_attackers_queue_for_a_single_spawn_point_and_enter_in_order():
    field, wave = field_of(*["." * 16] * 16, blue_spawns=[[15, 0]]), ["fast", "armored", "power"]
    simulation = Simulation(field, (1, 3), Rules(wave=wave), "arcade")
    position = simulation.position()
    assert (position.entered, [tank.lives for tank in position.tanks[1:]]) == (1, [1, 1, 1])
    for _ in range(40):
        position, _ = checked_step(simulation, position, [HOLD, *[DOWN] * 3])
    column = sorted(position.living()[1:], key=lambda tank: -tank.y)
    assert [tank.model for tank in column] == [CLASSES[name] for name in wave]


def test_a_destroyed_attackers_seat_returns_with_the_waves_next_class():
    start = arcade(red(0, 50, "right"), blue(16, 50, armor=1), wave=["common", "armored"])
    ticks = history(start, FIRE, ticks=46)
    assert [after.tanks[1].alive for after in ticks] == [False] * 45 + [True]
    assert (ticks[-1].tanks[1].model, ticks[-1].tanks[1].armor) == (CLASSES["armored"], 200)


def test_when_two_fall_with_one_left_to_come_only_one_seat_returns():
    tanks = red(0, 58, "right"), blue(16, 50, armor=1), blue(16, 66, armor=1)
    after = play(arcade(*tanks, wave=["3*common"]), FIRE)
    assert (sorted(tank.lives for tank in after.tanks[1:]), after.over) == ([0, 1], False)


def test_a_seat_does_not_return_for_a_tank_that_another_is_waiting_to_bring():
    tanks = red(0, 50, "right"), blue(16, 50, armor=1), destroyed(BLUE, respawn=9)
    after = play(arcade(*tanks, wave=["2*common"]), FIRE)
    assert ([tank.lives for tank in after.tanks[1:]], after.over) == ([0, 1], False)


@pytest.mark.parametrize(
    ("wave", "expected"), [(["common"], ["win", "loss"]), (["2*common"], ["loss", "win"])]
)
def test_red_loses_with_its_base_unless_the_last_attacker_falls_too(wave, expected):
    tanks = red(0, 96, "right"), blue(16, 96, "right", armor=1)
    after = play(arcade(*tanks, wave=wave, base_armor=40), FIRE, FIRE)
    assert (after.base_armor, results(after)) == ([0], expected)


@pytest.mark.parametrize(
    ("wave", "expected"), [(["common"], ["win", "loss"]), (["2*common"], ["loss", "win"])]
)
def test_red_loses_with_its_last_life_unless_the_last_attacker_falls_too(wave, expected):
    tanks = red(0, 50, "right", armor=1), blue(16, 58, "left", armor=1)
    assert results(play(arcade(*tanks, wave=wave, rules={"lives": 1}), FIRE, FIRE)) == expected
