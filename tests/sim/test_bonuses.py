import pytest

from tankarena.maps import Map
from tankarena.sim.rules import Rules, TankClass
from tests.sim.bridge import Simulation
from tests.sim.position import BONUS_CLASSES, FIRE, HOLD, LEFT, RIGHT, USE, Bonus
from tests.sim.scenes import blue, history, play, red, scene

FIELD = Map.builtin("open-1")


@pytest.mark.parametrize(
    ("bonus_class", "kind", "gain"),
    [
        ("automatic", "repair", {"armor": 100}),
        ("automatic", "star", {"stars": 1}),
        ("automatic", "rebirth", {"lives": 2}),
        ("activated", "haste", {"held": "haste", "haste": 0}),
        ("experience", "experience", {"points": 1}),
    ],
)
def test_what_a_bonus_gives(bonus_class, kind, gain):
    bonuses = {bonus_class: Bonus(kind, 18, 0)}
    after = play(scene(red(0, 0, armor=10), blue(), bonuses=bonuses, rules={"lives": 1}), RIGHT)
    assert {name: getattr(after.tanks[0], name) for name in gain} == gain
    assert not after.bonuses


@pytest.mark.parametrize(
    ("x", "held", "taken"), [(9, None, [1, 0]), (10, None, [0, 0]), (9, "shield", [0, 1])]
)
def test_a_bonus_goes_to_the_nearest_tank_that_can_take_it(x, held, taken):
    start = scene(red(0, 0, held=held), blue(20, 0), bonuses={"activated": Bonus("haste", x, 0)})
    assert [tank.events["bonuses_taken"] for tank in play(start).tanks] == taken


@pytest.mark.parametrize(("bonus_time", "ticks"), [(0, 75), (1, 90)])
def test_a_shield_lasts_five_seconds_and_the_bonus_time(bonus_time, ticks):
    user = red(0, 0, held="shield", model=TankClass(bonus_time=bonus_time))
    start = scene(user, blue(16, 0, "left"), rules={"reload": 0})
    armors = [after.tanks[0].armor for after in history(start, USE, FIRE, ticks=ticks + 1)]
    assert armors == [100] * ticks + [60]


def test_a_freeze_holds_enemies_for_two_seconds_from_the_tick_of_its_use():
    start = scene(red(0, 0, held="freeze"), red(0, 50), blue(240, 0))
    ticks = history(start, USE, RIGHT, LEFT, ticks=31)
    assert [after.tanks[2].x for after in ticks] == [240] * 30 + [237]
    assert ticks[0].tanks[1].x == 3


def test_flight_lasts_until_the_hull_is_clear_of_water():
    start = scene(red(0, 0, flight=1), blue(), terrain=["~"])
    assert [after.tanks[0].flight for after in history(start, RIGHT, ticks=3)] == [1, 1, 0]


@pytest.mark.parametrize(
    ("bonus_class", "seconds"), [("automatic", 10), ("activated", 10), ("experience", 30)]
)
def test_how_long_a_bonus_stays(bonus_class, seconds):
    simulation = Simulation.at(scene(red(0, 0), blue(), due={bonus_class: 1}))
    simulation.film([[HOLD, HOLD]] * 15 * seconds)
    assert bonus_class in simulation.position().bonuses
    assert bonus_class not in simulation.step([HOLD, HOLD]).bonuses


def test_a_bonus_waits_while_another_lies_on_its_point():
    lying = {"automatic": Bonus("star", 120, 120, stays=3)}
    start = scene(red(0, 0), blue(), bonuses=lying, due={"activated": 1})
    fields = [list(after.bonuses) for after in history(start, ticks=3)]
    assert fields == [["automatic"], ["automatic"], ["activated"]]


def test_the_first_bonuses_are_due_all_over_their_windows():
    simulation, times = Simulation(FIELD, (1, 1), Rules()), []
    for seed in range(1500):
        simulation.restart(seed)
        times.append(simulation.position().due)
    automatic, activated, experience = ([due[name] for due in times] for name in BONUS_CLASSES)
    assert (min(automatic), max(automatic)) == (20 * 15, 30 * 15)
    assert (min(activated), max(activated)) == (15 * 15, 20 * 15)
    assert 15 * 15 <= min(experience) < 16 * 15
    assert 159 * 15 < max(experience) <= 160 * 15


@pytest.mark.parametrize(
    ("rules", "missing"),
    [
        ({"lives": 3}, set()),
        ({}, {"rebirth"}),
        ({"lives": 3, "rebirth": False, "experience": False}, {"rebirth", "experience"}),
    ],
)
def test_every_allowed_kind_appears_and_every_point_is_used(rules, missing):
    simulation, bonuses = Simulation(FIELD, (1, 1), Rules(duration=900, **rules)), []
    for _ in range(100):
        simulation.film([[HOLD, HOLD]] * 9 * 15)
        position = simulation.position()
        bonuses += position.bonuses.values()
    kinds = {"repair", "star", "rebirth", "shield", "flight", "haste", "freeze", "experience"}
    assert {bonus.kind for bonus in bonuses} == kinds - missing
    assert {(bonus.x, bonus.y) for bonus in bonuses} == set(position.arena.bonus_points)


@pytest.mark.parametrize(("name", "least", "most"), [("automatic", 20, 30), ("activated", 15, 20)])
def test_the_wait_for_the_next_bonus_spans_its_window(name, least, most):
    start = scene(red(0, 0), blue(), due={name: 1})
    seconds = [(play(start, seed=seed).due[name] - 1) / 15 for seed in range(100)]
    assert least <= min(seconds) < least + 1
    assert most - 1 < max(seconds) <= most


def test_experience_appears_only_once():
    after = play(scene(red(0, 0), blue(), due={"experience": 1}))
    assert (list(after.bonuses), after.due) == (["experience"], {})


@pytest.mark.parametrize("objective", ["siege", "flags", "targets", "arcade"])
def test_experience_appears_only_in_a_battle_for_kills(objective):
    start = Simulation(FIELD, (1, 1), Rules(), objective).position()
    assert start.due.keys() == {"automatic", "activated"}


def test_bonuses_can_be_turned_off():
    assert Simulation(FIELD, (1, 1), Rules(bonuses=False)).position().due == {}
