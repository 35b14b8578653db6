"""Other processes, cold caches, and other ways to run the same kernels."""

import multiprocessing
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tankarena
from tests.envs.helpers import random_actions
from tests.envs.test_traces import digest

ROOT = Path(__file__).parent.parent


def python(program, folder=ROOT, **settings):
    return subprocess.Popen(
        [sys.executable, "-c", program], cwd=folder, env=os.environ | settings,
        stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
    )  # fmt: skip


def output_of(process):
    out, errors = process.communicate(timeout=600)
    assert process.returncode == 0, errors
    return out.strip(), errors


def play_on(env):
    return [env.step(actions)[0] for actions in random_actions(50, 300, 3)][-1].tobytes()


@pytest.mark.filterwarnings("ignore:This process.*is multi-threaded")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_threaded_env_plays_on_in_a_child_process(method):
    env = tankarena.BatchEnv("Teams", 300, threads=2, opponent="hunter")
    env.reset(seed=0)
    play_on(env)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(play_on, [env]).get(timeout=300) == play_on(env)


def test_importing_compiles_nothing_and_stays_light(tmp_path):
    program = (
        "import sys, tankarena; print({'av', 'matplotlib', 'torch', 'typer'} & set(sys.modules))"
    )
    assert output_of(python(program, NUMBA_CACHE_DIR=str(tmp_path))) == ("set()", "")
    assert list(tmp_path.rglob("*.nb?")) == []


def digest_program(steps):
    return f"from tests.envs.test_traces import digest; print(digest('Teams', {steps}, 2))"


@pytest.mark.slow
@pytest.mark.parametrize("setting", [{"NUMBA_DISABLE_JIT": "1"}, {"NUMBA_CPU_NAME": "generic"}])
def test_the_trace_is_the_same_with_no_jit_and_for_any_cpu(setting):
    assert output_of(python(digest_program(700), **setting))[0] == digest("Teams", 700, 2)


PICTURES_AND_NETWORK = (
    "from tests.envs.test_traces import digest;"
    "print([digest('Duel', 40, 1, observation=o, opponent='learned', frame_skip=4,"
    " sticky_actions=0.2) for o in ('grid', 'pixels')])"
)


@pytest.mark.slow
def test_pictures_and_networks_are_the_same_with_no_jit_and_for_any_cpu():
    settings = {}, {"NUMBA_DISABLE_JIT": "1"}, {"NUMBA_CPU_NAME": "generic"}
    assert len({output_of(python(PICTURES_AND_NETWORK, **each))[0] for each in settings}) == 1


@pytest.mark.slow
def test_several_processes_share_one_cold_cache(tmp_path):
    def start():
        return python(digest_program(50), NUMBA_CACHE_DIR=str(tmp_path))

    cold = [output_of(process) for process in [start() for _ in range(3)]]
    assert {out for out, _ in cold} == {digest("Teams", 50, 2)}
    assert any("compiling" in errors for _, errors in cold)
    assert output_of(start()) == (cold[0][0], "")


@pytest.mark.slow
def test_the_cache_notices_a_change_in_another_file(tmp_path):
    shutil.copytree(ROOT / "tankarena", tmp_path / "tankarena", ignore=lambda *_: ["__pycache__"])
    program = (
        "import tankarena; env = tankarena.BatchEnv('Duel', maps='open-1'); env.reset(seed=0);"
        "env.step([[0, 1]]); print(env.describe()['tanks'][1]['y'])"
    )
    assert output_of(python(program, tmp_path))[0] == "3"
    constants = tmp_path / "tankarena/sim/constants.py"
    constants.write_text(constants.read_text().replace("TANK_PACE = 3", "TANK_PACE = 2 "))
    assert output_of(python(program, tmp_path))[0] == "2"
