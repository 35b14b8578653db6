"""Ctrl-C stops each long command, with no traceback, no stray process and no broken file."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

import tankarena

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="needs process groups"),
]

PATIENCE = 15  # seconds; left alone, each command would take far longer


@pytest.fixture(scope="module")
def long_replay(tmp_path_factory):
    path = tmp_path_factory.mktemp("replay") / "long.replay"
    tankarena.play("Teams", seed=0, rules={"duration": 7200}).save(path)
    return path


def interrupt(line, folder, after=5, **settings):
    command = [sys.executable, "-m", "tankarena", *line.split()]
    options = {"cwd": folder, "env": os.environ | settings, "text": True, "start_new_session": True}
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options
    ) as run:
        time.sleep(after)
        os.killpg(run.pid, signal.SIGINT)  # as a terminal does
        try:
            _, errors = run.communicate(timeout=PATIENCE)  # a stray child would hold the pipe open
        except subprocess.TimeoutExpired:
            os.killpg(run.pid, signal.SIGKILL)
            raise
    assert (run.returncode, "Traceback" in errors) == (130, False), errors


@pytest.mark.parametrize(
    "line",
    [
        "run Teams --rule duration=7200 --video old.mp4",
        "video long.replay -o old.mp4",
        "video long.replay -o new.gif",
        "stream long.replay -o new.jsonl",
        "verify" + " long.replay" * 500,
        "evaluate Teams learned --episodes 100000 -o new.csv",
        "evaluate Teams veteran --episodes 1000000 --workers 2 -o new.csv",
        "tournament Teams --episodes 100000 --plot new.png",
        "maps generate islands --count 100000 -o made",
        "bench",
    ],
    ids=lambda line: line[:40],
)
def test_nothing_is_left_half_written(line, tmp_path, long_replay):
    shutil.copy(long_replay, tmp_path)
    (tmp_path / "old.mp4").write_text("old")
    interrupt(line, tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"long.replay", "old.mp4"}
    assert (tmp_path / "old.mp4").read_text() == "old"


def test_the_replays_saved_so_far_are_whole(tmp_path):
    interrupt("evaluate Duel hunter --episodes 100000 --replays kept", tmp_path, after=8)
    assert all(tankarena.Replay.load(path).over for path in (tmp_path / "kept").iterdir())


@pytest.mark.parametrize("after", [5, 9, 13])
def test_while_compiling(tmp_path, after):
    interrupt("run Teams --video new.mp4", tmp_path, after, NUMBA_CACHE_DIR=str(tmp_path / "cache"))


IN_LLVM = """
import signal, sys
from numba.core.codegen import CPUCodeLibrary
from tankarena.cli import main

def interrupt_in_callback(library, name, value):
    if name == "_compiled_object" and value and b"advance" in value:
        signal.raise_signal(signal.SIGINT)
    object.__setattr__(library, name, value)

CPUCodeLibrary.__setattr__ = interrupt_in_callback
sys.argv[1:] = ["run", "Duel"]
main()
"""


def test_while_llvm_writes_machine_code(tmp_path):
    settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    run = subprocess.run(
        [sys.executable, "-c", IN_LLVM], env=settings, capture_output=True, text=True, check=False
    )
    assert (run.returncode, "Traceback" in run.stderr) == (130, False), run.stderr
