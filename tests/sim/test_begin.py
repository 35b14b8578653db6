import numpy as np
import pytest

from tankarena.maps import Map, builtin_names
from tankarena.sim.rules import TANK_CLASSES, Rules
from tests.sim.battles import BATTLES
from tests.sim.bridge import Simulation
from tests.sim.oracle.common import ticks
from tests.sim.oracle.hiding import is_hidden
from tests.sim.oracle.spawns import first_facings
from tests.sim.position import SOLID_BASES, Flag, Tank

FIELD = Map.builtin("defense-1")


@pytest.mark.parametrize("name", builtin_names())
@pytest.mark.parametrize("teams", [(1, 1), (4, 4), 3, 8])
def test_tanks_start_fresh_on_distinct_points_of_their_own(name, teams):
    simulation = Simulation(Map.builtin(name), teams, Rules(lives=2, tanks="rare"))
    start = simulation.position()
    simulation.check_caches(start)
    assert (start.tick, start.over, start.shells, start.bonuses) == (0, False, [], {})
    assert not start.broken
    assert len({tank.place for tank in start.tanks}) == len(start.tanks)
    red, blue = start.arena.spawns
    fresh = {"model": TANK_CLASSES["rare"], "armor": 150, "lives": 2, "spawn_shield": 45}
    for tank in start.tanks:
        assert tank.place in (red + blue if start.free_for_all else (red, blue)[tank.team])
        assert tank == Tank(*tank.place, *first_facings(*tank.place), tank.team, **fresh)


@pytest.mark.parametrize("battle", BATTLES, ids=str)
def test_every_scenario_begins_with_nothing_scored_harmed_or_moved(battle):
    simulation, rules = battle.begin(), battle.scenario.rules
    start = simulation.position()
    simulation.check_caches(start)
    assert (start.tick, start.shells, start.bonuses, start.broken) == (0, [], {}, set())
    assert start.base_armor == [rules.base_armor] * SOLID_BASES.get(start.objective, 0)
    assert start.flags == [Flag(*point) for point in start.arena.flag_points]
    for tank in start.living():
        fresh = Tank(*tank.place, tank.facing, tank.team, tank.model, armor=tank.model.armor)
        fresh.lives = 1 if start.is_foe(tank) else rules.lives or 1
        fresh.spawn_shield, fresh.hidden = ticks(rules.spawn_shield), is_hidden(start, tank)
        assert tank == fresh
        assert tank.facing in first_facings(*tank.place)


def test_a_tank_that_starts_under_bush_is_hidden_at_once():
    spawns = {"red": [[0, 15]], "blue": [[15, 0]]}
    field = Map.from_dict({"terrain": ["." * 16] * 15 + ["%" * 16], "spawns": spawns})
    tanks = Simulation(field, (1, 1), Rules()).position().tanks
    assert [tank.hidden for tank in tanks] == [True, False]


@pytest.mark.parametrize(("teams", "points"), [((3, 3), 4), (6, 8)])
def test_every_seat_is_dealt_each_of_its_points_about_equally_often(teams, points):
    simulation, deals = Simulation(FIELD, teams, Rules()), []
    for seed in range(100 * points):
        simulation.restart(seed)
        deals.append([tank.place for tank in simulation.position().tanks])
    for places in zip(*deals, strict=True):
        counts = [places.count(place) for place in set(places)]
        assert len(counts) == points
        assert 60 < min(counts) <= max(counts) < 140


@pytest.mark.parametrize("objective", ["kills", "siege", "flags", "targets", "arcade"])
def test_nothing_that_was_in_memory_survives_the_beginning(objective):
    garbage = np.random.default_rng(0).integers(0, 256, 1 << 16, np.uint8)
    clean, dirty = (
        Simulation(FIELD, (3, 3), Rules(), objective, memory=fill) for fill in (0, garbage)
    )
    assert dirty.memory == clean.memory


def test_the_seed_settles_a_whole_battle_even_in_used_memory():
    actions = np.random.default_rng(0).integers(0, 15, (900, 6))
    simulation, endings = Simulation(FIELD, 6, Rules(tanks="legendary")), []
    for seed in (1, 2, 1):
        simulation.restart(seed)
        simulation.film(actions)
        endings.append((simulation.position(), simulation.memory))
    assert endings[0] == endings[2]
    assert endings[0][0] != endings[1][0]
