from collections import Counter

import pytest

from tests.sim.position import FIRE, HOLD, RED, RIGHT
from tests.sim.scenes import blue, destroyed, history, play, red, scene


def places_of_return(start, seeds=24):
    return Counter(play(start, seed=seed).tanks[0].place for seed in range(seeds))


def test_a_destroyed_tank_is_absent_for_three_seconds():
    ticks = history(scene(red(16, 100, armor=1), blue(0, 100, "right")), HOLD, FIRE, ticks=46)
    assert [after.tanks[0].alive for after in ticks] == [False] * 45 + [True]
    assert ticks[-1].tanks[0].armor == 100


def test_a_tank_with_no_life_left_stays_away():
    tanks = red(16, 100, armor=1), red(0, 0), blue(0, 100, "right")
    start = scene(*tanks, rules={"lives": 1, "respawn_delay": 0})
    assert not play(start, HOLD, HOLD, FIRE, ticks=3).tanks[0].alive


def test_any_point_a_fifth_of_the_field_from_every_enemy_is_as_likely_as_another():
    # From the enemy, these are 51.196, 51.225, 100 and 200 cells away.
    near, *safe = (50, 11), (32, 40), (0, 100), (0, 200)
    start = scene(destroyed(RED), blue(0, 0), red_spawns=(near, *safe))
    places = places_of_return(start, seeds=600)
    assert places.keys() == set(safe)
    assert min(places.values()) > 160


def test_with_no_safe_point_the_farthest_is_taken_and_ties_are_drawn():
    start = scene(destroyed(RED), blue(0, 0), red_spawns=((48, 0), (24, 24), (0, 48)))
    assert places_of_return(start).keys() == {(48, 0), (0, 48)}


def test_a_tank_waits_until_a_point_is_free():
    start = scene(destroyed(RED), red(12, 200, "right"), blue(), red_spawns=((0, 200),))
    ticks = history(start, HOLD, RIGHT, ticks=2)
    assert [after.tanks[0].alive for after in ticks] == [False, True]


def test_two_tanks_with_one_safe_point_back_off_and_both_return():
    start = scene(destroyed(RED), destroyed(RED), blue(0, 0), red_spawns=((0, 24), (0, 200)))
    firsts = set()
    for seed in range(8):
        ticks = history(start, ticks=16, seed=seed)
        assert {tank.respawn for tank in ticks[0].tanks[:2]} <= {1, 2}
        assert {tank.place for tank in ticks[-1].tanks[:2]} == {(0, 24), (0, 200)}
        firsts.add(ticks[-1].tanks[0].place)
    assert len(firsts) == 2


@pytest.mark.parametrize(
    ("point", "facings"),
    [
        ((0, 112), {"down"}),
        ((0, 128), {"up"}),
        ((112, 120), {"right"}),
        ((128, 120), {"left"}),
        ((120, 120), {"up", "right", "down", "left"}),
    ],
)
def test_a_new_tank_faces_the_middle(point, facings):
    start = scene(destroyed(RED), blue(), red_spawns=(point,))
    assert {play(start, seed=seed).tanks[0].facing for seed in range(20)} == facings


@pytest.mark.parametrize(("action", "ticks"), [(HOLD, 45), (FIRE, 0)])
def test_a_new_tank_takes_no_damage_for_three_seconds_or_until_it_fires(action, ticks):
    tanks = destroyed(RED), blue(16, 200, "left")
    spawned = play(scene(*tanks, red_spawns=((0, 200),), rules={"reload": 0}))
    armors = [after.tanks[0].armor for after in history(spawned, action, FIRE, ticks=ticks + 1)]
    assert armors == [100] * ticks + [60]
