import signal
import subprocess
import sys

import httpx
import pytest

from tankarena.web.server import listen
from tests.web.helpers import joined, open_battle, plain

COMMAND = [sys.executable, "-m", "tankarena", "serve"]


def test_serve_offers_a_policy_keeps_maps_in_the_folder_and_stops_on_ctrl_c(tmp_path):
    (tmp_path / "mine.py").write_text("def rest(rows):\n    return [0] * len(rows)\n")
    options = ["--port", "0", "--maps", "own", "--policy", "mine:rest", "--policy", "x=learned"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(COMMAND + options, cwd=tmp_path, **pipes) as server:
        try:
            address = server.stdout.readline().split()[1]
            assert address.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=address, trust_env=False) as api:
                assert api.get("/api/catalog").json()["agents"][-2:] == ["rest", "x"]
                api.post("/api/maps", json=plain())
                with joined(api, open_battle(api, map="mine", cpus={"red": "rest"})) as client:
                    client.send("start")
                    client.until(lambda state: state["tick"] > 2)
                    server.send_signal(signal.SIGINT)
                    assert server.wait(10) == 0
        finally:
            server.kill()
        assert "Traceback" not in server.stderr.read()
    assert (tmp_path / "own/mine.json").is_file()


@pytest.mark.parametrize(
    ("options", "reason"),
    [([], "Cannot listen on 127.0.0.1"), (["--policy", "hunter=learned"], "is a baseline's")],
)
def test_a_mistake_ends_it_with_a_message(tmp_path, options, reason):
    with listen("127.0.0.1", 0) as taken:
        command = [*COMMAND, "--port", str(taken.getsockname()[1]), *options]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr[:11]) == (1, "tankarena: ")
    assert reason in done.stderr
