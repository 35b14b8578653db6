"""No scenario can be won without looking, and the docs say by how much."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import tankarena
from tests.envs.helpers import SCENARIOS

ROOT = Path(__file__).parents[2]
BLIND = runpy.run_path(str(ROOT / "benchmarks/blind.py"))


def most_wins(scenario):
    """Blitz's two hunters can destroy each other, and leave even an idle tank the winner."""
    return 0.25 if scenario == "Blitz" else 0.05


def win_rate(policy, scenario):
    result = tankarena.evaluate(policy, scenario, episodes=120)
    return result.wins / len(result.matches)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_best_constant_action_seldom_wins(scenario):
    assert win_rate(BLIND["best_constant"](scenario, battles=8), scenario) <= most_wins(scenario)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_tuned_sequence_of_actions_seldom_wins(scenario):
    policy = BLIND["best_sequence"](scenario, rounds=10, battles=128)
    assert win_rate(policy, scenario) <= most_wins(scenario)


@pytest.mark.parametrize("policy", ["best constant", "open loop"])
def test_the_docs_give_blind_scores_for_every_scenario(policy):
    lines = (ROOT / "docs/baselines.md").read_text("utf-8").splitlines()
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
    scenarios = next(row[1:] for row in rows if row[0] == "Wins (draws), %")
    wins = next([float(cell.split()[0]) for cell in row[1:]] for row in rows if row[0] == policy)
    assert scenarios == SCENARIOS
    assert (np.divide(wins, 100) <= [most_wins(scenario) for scenario in scenarios]).all()
