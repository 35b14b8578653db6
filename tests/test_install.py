"""The package works when installed the ways that users install it."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import av
import pytest

ROOT = Path(__file__).parent.parent


def call(*command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def built_wheel(folder):
    call(sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT, folder=folder)
    return next(folder.glob("dist/*.whl"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "source", [built_wheel, lambda _: f"git+{ROOT.as_uri()}"], ids=["wheel", "git"]
)
def test_a_plain_install_runs_the_demo_from_another_folder(tmp_path, source):
    call(sys.executable, "-m", "venv", "venv", folder=tmp_path)
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": tmp_path / "venv"}))
    call(scripts / "pip", "install", "--quiet", source(tmp_path), folder=tmp_path)
    out = call(
        scripts / "tankarena",
        "run",
        "Teams",
        "--red",
        "learned",
        "--video",
        "demo.mp4",
        folder=tmp_path,
    )
    assert "Teams on" in out
    with av.open(tmp_path / "demo.mp4") as video:
        assert video.streams.video[0].frames > 2700
    assert any(tmp_path.glob("venv/**/tankarena/py.typed"))
