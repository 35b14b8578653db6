import contextlib
import json
import threading
import time

import httpx
from websockets.sync.client import connect

from tankarena import Map, stream
from tankarena.web import server
from tankarena.web.guard import Access
from tankarena.web.library import Library
from tankarena.web.lobby import Lobby
from tankarena.web.site import Site

UPGRADE = {
    "Host": "localhost",
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


@contextlib.contextmanager
def running_server(folder, policies=None, access=None):
    site = Site(Library(folder), Lobby(policies or {}), access or Access())
    server.warm_up(site.lobby)
    with server.listen("127.0.0.1", 0) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        runner = server.make_server(site)
        thread = threading.Thread(target=runner.run, args=[[listener]])
        thread.start()
        try:
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                client.site = site
                yield client
        finally:
            runner.should_exit = True
            thread.join()


def plain(name="mine", **changes):
    spawns = {"red": [[7, 15], [2, 15], [13, 15]], "blue": [[8, 0], [2, 0], [13, 0]]}
    return {"name": name, "terrain": ["." * 16] * 16, "spawns": spawns} | changes


def builtin(name):
    return Map.builtin(name).to_dict()


def open_battle(api, **request):
    response = api.post("/api/battles", json={"map": plain()} | request)
    assert response.status_code == 201, response.text
    return response.json()["id"]


def socket_to(api, battle, **options):
    address = f"ws://{api.base_url.netloc.decode()}/api/battles/{battle}/stream"
    return connect(address, proxy=None, max_queue=None, **options)


class Client:
    """Follows a battle with the package's own reader of the state stream."""

    def __init__(self, socket):
        self.socket, self.states = socket, []
        self._decoded = stream.decode(iter(lambda: socket.recv(20), None))

    def send(self, kind, **order):
        self.socket.send(json.dumps({"type": kind} | order))

    def until(self, condition):
        while True:
            self.states.append(state := next(self._decoded))
            if condition(state):
                return state

    def sit(self, seat, name="Player"):
        self.send("sit", seat=seat, name=name)
        return self.until(lambda s: s["you"] is not None and s["seats"][s["you"]]["name"] == seat)

    def to_the_end(self):
        return self.until(lambda state: state["phase"] == "over")


@contextlib.contextmanager
def joined(api, battle, **options):
    with socket_to(api, battle, **options) as socket:
        yield Client(socket)


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.02)
    return result


def refusal(response):
    return response.status_code, response.json()["detail"]
