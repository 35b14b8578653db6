"""The docs' shell commands and scripts run as written, but for less time."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import tankarena
from tests.maps.test_stages import STAGE
from tests.test_docs import PAGES, ROOT, blocks

pytestmark = pytest.mark.slow

OWN_AGENTS = """
import numpy as np
import tankarena

def policy(obs):
    return np.zeros(len(obs), int)

class Camper(tankarena.Agent):
    def act(self, view):
        return tankarena.action("stay", "fire")
"""
# Added to a command that holds these words. A later option overrides an earlier one.
SHORTER = {
    "examples/ppo.py": "--minutes 0.02 --episodes 10",
    "tankarena bench": "--quick",
    "mine:Camper": "--episodes 4 --rule duration=5",
}


@pytest.fixture
def shell(tmp_path):
    """Run a line in a folder that has the files that the docs take for granted."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "mine.py").write_text(OWN_AGENTS)
    for folder in ("mine", "levels", "replays"):
        (tmp_path / folder).mkdir()
    tankarena.Map.builtin("open-1").save(tmp_path / "mine/open.json")
    (tmp_path / "levels/stage.json").write_text(json.dumps(STAGE))
    tankarena.play("Duel", rules={"duration": 2}).save(tmp_path / "replays/one.replay")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "text": True}
    return lambda words: subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options
    )


def commands_in(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    return [shlex.split(part, comments=True) for line in lines for part in line.split("&&")]


def finish(process):
    output, _ = process.communicate(timeout=900)
    assert process.returncode == 0, f"{shlex.join(process.args)}\n{output}"


def check_what_ci_runs_itself(words):
    """Installing and testing are what got us here, so look only for what these name."""
    if words[0] == "pip":
        extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
        assert re.fullmatch(rf"\.(\[({'|'.join(extras['optional-dependencies'])})\])?", words[-1])
    elif words[0] == "make":
        assert f"\n{words[1]}:" in (ROOT / "Makefile").read_text()


@pytest.mark.parametrize("page", [*filter(commands_in, PAGES)], ids=lambda page: page.name)
def test_the_commands_in_a_page_run_in_order(page, shell):
    for words in commands_in(page):
        if words[0] in ("pip", "make", "pytest"):
            check_what_ci_runs_itself(words)
        elif words[:2] == ["tankarena", "serve"]:
            with shell([*words, "--port", "0"]) as server:
                announced = any(line.startswith("Open http://127.0.0.1") for line in server.stdout)
                server.terminate()
            assert announced
        else:
            added = [options for key, options in SHORTER.items() if key in " ".join(words)]
            finish(shell(words + " ".join(added).split()))


@pytest.mark.parametrize(
    "script",
    [block for page in PAGES for block in blocks(page, "py")],
    ids=lambda block: block.split()[1],
)
def test_a_script_in_the_docs_runs(script, shell, tmp_path):
    (tmp_path / "script.py").write_text(script)
    finish(shell(["python", "script.py"]))
