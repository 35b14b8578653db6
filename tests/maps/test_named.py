import pytest

import tankarena
from tankarena.maps import STYLES, Map, builtin_names, load_pool
from tankarena.maps.fitness import shortcoming
from tests.envs.helpers import play_out


def test_each_style_has_four():
    assert builtin_names() == [f"{style}-{number}" for style in STYLES for number in range(1, 5)]


@pytest.mark.parametrize("name", builtin_names())
def test_a_named_map_is_fair_and_fits_every_scenario(name):
    field = Map.builtin(name)
    assert (field.name, field.style) == (name, name.rpartition("-")[0])
    assert shortcoming(field) is None
    for scenario in tankarena.SCENARIOS:
        env = tankarena.BatchEnv(scenario, maps=name)
        env.reset(seed=0)
        assert env.describe()["map"] == name


@pytest.mark.parametrize("name", builtin_names())
def test_hunter_finds_and_beats_an_idle_tank(name):
    env = tankarena.BatchEnv("Duel", 20, maps=name, seats={"red": "hunter", "blue": "idle"})
    assert (play_out(env)[0] == 1).mean() >= 0.95


def test_hunter_does_so_on_generated_maps_too():
    seats = {"red": "hunter", "blue": "idle"}
    env = tankarena.BatchEnv("Duel", 300, maps=load_pool("test"), seats=seats)
    assert (play_out(env)[0] == 1).mean() >= 0.97
