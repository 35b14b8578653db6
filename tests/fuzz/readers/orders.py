"""Orders over the WebSocket of a server that this process starts on loopback."""

import json

from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from tankarena.web import limits
from tests.fuzz.mutation import mutate_json
from tests.fuzz.verdicts import RefusedError
from tests.web.helpers import eventually, joined, open_battle, running_server

ORDERS = [
    {"type": "sit", "seat": "blue_0", "name": "Ann"},
    {"type": "sit"},
    {"type": "steer", "move": "up", "trigger": "fire"},
    {"type": "start"},
    {"type": "leave"},
]
NAMES = ["sit", "steer", "start", "leave", "red_1", "blue_2", "left", "use", "stay", "name"]
LAST = "The last order"


class Orders:
    """Each case has its own battle and socket, so none meets the limit on messages."""

    refusals = RefusedError

    def __init__(self, folder, stack):
        self.api = stack.enter_context(running_server(folder / "maps"))
        self.seeds = [(json.dumps(order).encode(), True) for order in ORDERS]

    def mutate(self, rng, seed):
        is_text = rng.random() < 0.7
        if rng.random() < 0.25:
            return seed[0], is_text
        message = mutate_json(rng, json.loads(seed[0]), NAMES)
        # Text that is not UTF-8 breaks the protocol, and never gets to the application.
        return message.decode(errors="replace").encode() if is_text else message, is_text

    def read(self, case):
        message, is_text = case
        battle = open_battle(self.api)
        room = self.api.site.lobby.find(battle)
        try:
            with joined(self.api, battle) as client:
                notice = self._answer(client, room, message.decode() if is_text else message)
        except ConnectionClosed as closed:
            is_too_big = closed.rcvd is None or closed.rcvd.code == CloseCode.MESSAGE_TOO_BIG
            if not is_too_big or len(message) <= limits.MESSAGE_BYTES:
                raise
            notice = "It is too large."
        finally:
            eventually(lambda: not room.viewers)
            self.api.delete(f"/api/battles/{battle}").raise_for_status()
        if notice:
            raise RefusedError(notice)

    def _answer(self, client, room, message):
        """Return the notice that an order gets, once it is known that the socket still works."""
        client.until(lambda state: True)
        client.socket.send(message)
        # A good order may get no answer. The server takes frames in order, so wait for a pong.
        assert client.socket.ping(ack_on_close=True).wait(60)
        self.api.get("/api/battles")  # by now its event loop has had a turn
        notice = "".join(viewer.notice for viewer in list(room.viewers))
        if notice:
            client.until(lambda state: state["notice"] == notice)
        client.send("sit", seat="red_2", name=LAST)
        client.until(lambda state: LAST in json.dumps(state["seats"]))
        return notice
