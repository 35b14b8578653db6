"""The package works when installed the ways that users install it."""

import itertools
import os
import subprocess
import sys
import sysconfig
from contextlib import contextmanager
from pathlib import Path

import av
import pytest

ROOT = Path(__file__).parent.parent

# Root writes to read-only folders unless it gives that right up.
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
AS_A_USER = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if IS_ROOT else []


def call(*command, folder, **settings):
    # These would lead back to the source tree, or to a writable cache.
    inherited = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "NUMBA_CACHE_DIR")}
    done = subprocess.run(
        command, cwd=folder, env=inherited | settings, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def built_wheel(folder):
    call(sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT, folder=folder)
    return next(folder.glob("dist/*.whl"))


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@contextmanager
def read_only(*folders):
    paths = [path for top in folders for path in (top, *top.rglob("*")) if not path.is_symlink()]
    modes = {path: path.stat().st_mode for path in paths}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        yield
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


@pytest.mark.slow
@pytest.mark.parametrize(
    "source", [built_wheel, lambda _: f"git+{ROOT.as_uri()}"], ids=["wheel", "git"]
)
def test_a_read_only_install_is_whole_and_runs_the_demo_from_another_folder(tmp_path, source):
    venv, home = tmp_path / "venv", tmp_path / "home"
    call(sys.executable, "-m", "venv", venv, folder=tmp_path)
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": venv}))
    call(scripts / "pip", "install", "--quiet", source(tmp_path), folder=tmp_path)

    package = Path(sysconfig.get_path("purelib", "venv", {"base": venv})) / "tankarena"
    installed = files_in(package)
    tracked = set(call("git", "ls-files", folder=ROOT / "tankarena").splitlines())
    assert {"py.typed", "agents/learned.npz", "web/pages/index.html"} <= tracked
    assert tracked - installed == set()

    home.mkdir()
    demo = [scripts / "tankarena", "run", "Teams", "--red", "learned", "--video", "demo.mp4"]
    with read_only(venv, home):
        out = call(*AS_A_USER, *demo, folder=tmp_path, HOME=str(home), XDG_CACHE_HOME=str(home))
    assert "Teams on" in out
    assert (files_in(package), files_in(home)) == (installed, set())

    with av.open(tmp_path / "demo.mp4") as video:
        assert video.streams.video[0].frames > 2700
        frames = itertools.islice(video.decode(video=0), 0, None, 300)
        pictures = [frame.to_ndarray(format="rgb24") for frame in frames]
    assert all(picture.std() > 10 for picture in pictures)
    assert all((before != after).any() for before, after in itertools.pairwise(pictures))
