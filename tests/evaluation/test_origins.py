"""What results say of who played, and where."""

import functools

import numpy as np
import pytest

import tankarena

QUICK = {"episodes": 2, "rules": {"duration": 1}}


def constant(obs, action):
    return np.full(len(obs), action)


def test_a_partials_arguments_are_part_of_its_origin(tmp_path):
    def play(*actions):
        agents = [functools.partial(constant, action=action) for action in actions]
        return tankarena.tournament(agents, "Duel", output=tmp_path / "a.csv", **QUICK)

    assert play(5, 0).record["agents"]["constant"].endswith(":constant(action=5)")
    with pytest.raises(ValueError, match="action=5"):
        play(0, 5)


def test_agents_that_cannot_be_told_apart_need_names_to_be_resumed(tmp_path):
    agents = [lambda obs, action=action: constant(obs, action) for action in (0, 5)]
    with pytest.raises(ValueError, match="dict of names"):
        tankarena.tournament(agents, "Duel", output=tmp_path / "a.csv", **QUICK)
    assert list(tmp_path.iterdir()) == []


def test_a_result_names_the_teammate_and_the_pool():
    result = tankarena.evaluate("hunter", "Teams", "random", teammate="idle", **QUICK)
    assert repr(result).startswith("hunter with idle against random")
    assert "256 test maps" in repr(result)
    assert set(result.matches["teammate"]) == {"idle"}


def test_a_teammates_name_is_no_formula_in_csv(tmp_path):
    def mate(obs):
        return constant(obs, 0)

    mate.__name__ = "=1+1"
    tankarena.evaluate("idle", "Teams", teammate=mate, **QUICK).save(tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text().count(",'=1+1,") == 2
