import pytest

from tankarena.maps import Map
from tankarena.sim.rules import Rules
from tests.sim.bridge import Simulation
from tests.sim.position import DOWN, FIRE, HOLD, LEFT, RIGHT, UP
from tests.sim.scenes import LAST_TICK, blue, play, red, results, scene

RED_BASE, BLUE_BASE = (32, 96), (32, 32)


def siege(*tanks, base_armor=(600, 600), **state):
    for tank in tanks:
        tank.points = 600 - base_armor[1 - tank.team]
    bases = RED_BASE, BLUE_BASE
    return scene(*tanks, objective="siege", bases=bases, base_armor=list(base_armor), **state)


@pytest.mark.parametrize(
    ("start", "move", "stop"),
    [
        ((8, 32), RIGHT, (16, 32)),
        ((56, 32), LEFT, (48, 32)),
        ((32, 8), DOWN, (32, 16)),
        ((32, 56), UP, (32, 48)),
    ],
)
def test_a_base_stops_tanks_even_in_flight(start, move, stop):
    assert play(siege(red(*start, flight=99), blue()), move, ticks=5).tanks[0].place == stop


def test_a_hit_takes_armor_off_a_base_and_scores_it():
    after = play(siege(red(16, 32, "right"), red(0, 0), blue(), blue(200, 0)), FIRE)
    assert after.base_armor == [600, 560]
    assert [tank.events for tank in after.tanks] == [
        {"shots": 1, "base_damage_dealt": 40, "points_won": 40},
        {"points_won": 40},
        *[{"base_damage_taken": 40, "points_lost": 40}] * 2,
    ]


@pytest.mark.parametrize(("y", "armor"), [(22, 600), (23, 560), (41, 560), (42, 600)])
def test_a_base_is_hit_from_up_to_nine_cells_off_centre(y, armor):
    assert play(siege(red(16, y, "right"), blue()), FIRE).base_armor == [600, armor]


def test_a_hit_at_a_corner_also_blasts_the_brick_beside_it_but_never_the_base():
    start = siege(red(16, 40, "right", stars=3), blue(), terrain=[""] * 6 + ["....##"])
    after = play(start, FIRE)
    assert after.base_armor == [600, 560]
    assert after.broken == {(8, 12), (9, 12), (8, 13), (9, 13)}


def test_a_blast_that_reaches_a_base_through_brick_does_it_no_harm():
    terrain, broken = [""] * 4 + ["...#"] * 2, frozenset((6, row) for row in range(8, 12))
    after = play(siege(red(12, 32, "right"), blue(), terrain=terrain, broken=broken), FIRE)
    assert (after.base_armor, after.tanks[0].events["pieces_destroyed"]) == ([600, 600], 4)


@pytest.mark.parametrize(("friendly_fire", "lost"), [(False, 0), (True, 40)])
def test_a_team_harms_its_own_base_only_with_friendly_fire_and_its_rival_scores(
    friendly_fire, lost
):
    start = siege(red(16, 96, "right"), blue(), rules={"friendly_fire": friendly_fire})
    after = play(start, FIRE)
    assert (after.base_armor, after.shells) == ([600 - lost, 600], [])
    assert [tank.points for tank in after.tanks] == [0, lost]
    assert not after.tanks[0].events["base_damage_dealt"]


def test_the_last_hit_counts_whole_but_scores_only_the_armor_that_was_left():
    after = play(siege(red(16, 32, "right"), blue(), base_armor=(1, 10)), FIRE)
    assert after.tanks[0].events == {
        "shots": 1,
        "base_damage_dealt": 40,
        "points_won": 10,
        "win": 1,
    }
    assert (after.base_armor, results(after)) == ([1, 0], ["win", "loss"])


def test_bases_that_fall_together_draw():
    start = siege(red(16, 32, "right"), blue(16, 96, "right"), base_armor=(40, 1))
    assert results(play(start, FIRE, FIRE)) == ["draw", "draw"]


def test_at_time_the_base_with_more_armor_wins_and_kills_count_for_nothing():
    tanks = red(100, 0, "right"), blue(116, 0, armor=1)
    after = play(siege(*tanks, base_armor=(599, 600), tick=LAST_TICK), FIRE)
    assert after.tanks[0].events["kills"] == 1
    assert results(after) == ["loss", "win"]


@pytest.mark.parametrize(
    ("points", "used"),
    [
        ([[4.5, 4], [5, 4], [3.5, 3.5], [3, 4], [4, 4.5], [4, 5], [4, 3]], 4),
        ([[4, 4]], 0),
    ],
)
def test_no_bonus_appears_on_a_solid_base(points, used):
    spawns, bases = {"red": [[0, 15]], "blue": [[15, 0]]}, {"red": [4, 4]}
    data = {"terrain": ["." * 16] * 16, "spawns": spawns, "bases": bases, "bonuses": points}
    simulation = Simulation(Map.from_dict(data), (1, 1), Rules(duration=900), "arcade")
    places = set()
    for _ in range(40):
        simulation.skip([[HOLD, HOLD]] * 9 * 15)
        places |= {(bonus.x, bonus.y) for bonus in simulation.position().bonuses.values()}
    assert len(places) == used
    assert places <= {(80, 64), (48, 64), (64, 80), (64, 48)}
