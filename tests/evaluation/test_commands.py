import sys
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

import tankarena
from tests.test_cli import tankarena_command  # noqa: F401

MODULE = """
import numpy as np

def still(obs):
    return np.zeros(len(obs), int)

def wrong(obs):
    return np.full(len(obs), 99)

number = 3
"""


@pytest.fixture
def command(tankarena_command, monkeypatch):  # noqa: F811
    Path("mine.py").write_text(MODULE)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setenv("MPLBACKEND", "agg")
    yield tankarena_command
    sys.modules.pop("mine", None)


def test_run_takes_agents_from_the_current_folder(command):
    line = "run Duel --red {0} --blue hunter --seed 0"
    ours, bots = command(line.format("mine:still")), command(line.format("idle"))
    assert ours.replace("still", "idle").split() == bots.split()


def test_evaluate_prints_the_result(command):
    out = command("evaluate Duel hunter --opponent random --episodes 9 --seed 3 --map open-1")
    result = tankarena.evaluate("hunter", "Duel", "random", episodes=9, seed=3, maps="open-1")
    assert out == f"{result}\n"


def test_tournament_prints_writes_draws_and_uses_workers(command):
    line = "tournament Duel hunter mine:still --episodes 6 --teams 2 --rule duration=20"
    table = command(line)
    assert table.splitlines()[2].split()[:2] == ["1", "hunter"]
    out = command(f"{line} --workers 2 -o out.csv --plot out.png")
    assert out == f"{table}Wrote out.csv\nWrote out.png\n"
    assert pd.read_csv("out.csv")["opponent"].tolist() == ["mine:still"] * 6
    with Image.open("out.png") as plot:
        assert plot.width > plot.height


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run --red mine:stil", "has no attribute 'stil'"),
        ("run --blue yours:still", "No module named 'yours'"),
        ("run --red mine.py:still", "given as mine:name"),
        ("evaluate Duel mine:number", "An agent is"),
        ("evaluate Duel idle --workers 0", "--workers must be"),
        ("evaluate Duel mine:wrong -o missing/a.csv", "folder does not exist"),
        ("tournament Duel -o missing/a.csv", "folder does not exist"),
        ("tournament Duel idle idle", "more than once"),
        ("tournament Duel idle mine:wrong --workers 2", "The agent 'mine:wrong' in"),
        ("tournament Duel --plot a.txt", "must end in .png"),
        ("tournament Duel --plot missing/a.png -o a.csv", "folder does not exist"),
    ],
)
def test_a_mistake_is_a_message(command, line, message):
    assert message in command(line)
    assert {path.name for path in Path().iterdir()} <= {"mine.py", "__pycache__"}
