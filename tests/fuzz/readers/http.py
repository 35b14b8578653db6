"""Every HTTP route of a server that this process starts on loopback."""

import json
import re
import shutil
import time
from typing import NamedTuple
from urllib.parse import quote_from_bytes

from tankarena import BOTS, SCENARIOS, Rules
from tankarena.maps import STYLES
from tankarena.web import limits
from tests.fuzz.mutation import NUMBERS, WORDS, mutate_bytes, mutate_json
from tests.fuzz.readers.replays import mutate_replay, short_replays
from tests.fuzz.verdicts import RefusedError
from tests.maps.test_stages import STAGE
from tests.web.helpers import builtin, open_battle, plain, running_server

NAMES = [*SCENARIOS, *BOTS, *STYLES, "hunter@0.5", "hunter@nan", "open-seed-7", "open-1", "mine"]
HEADERS = {
    "If-Match": b'"0123456789abcdef"',
    "Content-Type": b"application/json; charset=utf-8",
    "Range": b"bytes=0-9,20-29",
    "If-Modified-Since": b"Mon, 01 Jan 2024 00:00:00 GMT",
    "Cookie": b'tankarena-1="a"; b=c',
    "Origin": b"http://localhost",
    "Host": b"localhost:1",
}


class Request(NamedTuple):
    method: str
    route: str
    values: tuple = ()  # for the route's braces. None is the battle or replay that is open
    body: bytes = b""
    headers: tuple = ()


def _seeds(replay):
    field, rules = builtin("defense-1") | {"name": "other"}, Rules(duration=3).in_full()
    battle = {"scenario": "Teams", "map": "open-1", "cpus": {"all": "hunter"}, "seed": 1}
    bodies = [
        *((f"/api/maps{end}", field) for end in ("", "/validate", "/picture")),
        ("/api/maps/validate", STAGE),
        ("/api/maps/generate", {"style": "open", "seed": 1}),
        ("/api/maps/balance", {"map": plain(), "scenario": "Duel", "bot": "hunter", "matches": 1}),
        ("/api/landscape", {"terrain": field["terrain"]}),
        ("/api/battles", battle | {"map": plain(), "team_sizes": [2, 1]}),
        ("/api/battles", battle | {"rules": rules | {"tanks": {"red": {"speed": 90}}}}),
        ("/api/battles", battle | {"scenario": "Arcade", "map": "defense-1", "team_sizes": None}),
    ]
    lists = "/api/maps", "/api/battles", "/api/catalog", "/api/sprites", "/openapi.json"
    return [
        *(Request("POST", route, body=json.dumps(body).encode()) for route, body in bodies),
        *(Request("GET", route) for route in lists),
        Request("GET", "/shared/{file}", (b"api.js",)),
        Request("GET", "/api/maps/{name}", (b"mine",)),
        Request("GET", "/api/maps/{name}/picture", (b"open-seed-7",)),
        Request("PUT", "/api/maps/{name}", (b"mine",), json.dumps(field).encode()),
        Request("DELETE", "/api/maps/{name}", (b"mine",)),
        Request("GET", "/api/battles/{id}", (None,)),
        Request("DELETE", "/api/battles/{id}", (None,)),
        Request("GET", "/api/battles/{id}/replay", (None,)),
        Request("POST", "/api/replays", body=replay),
        Request("GET", "/api/replays/{id}", (None,)),
        Request(
            "GET",
            "/api/replays/{id}/stream?start={start}&count={count}&view={view}",
            (None, b"1", b"2", b"red_0"),
        ),
    ]


def _other_value(rng, value):
    if rng.random() < 0.4:
        return mutate_bytes(rng, value or b"0123456789ab")[:6000]
    return str(rng.choice(rng.choice((NUMBERS, WORDS, NAMES)))).encode(errors="surrogatepass")


class Requests:
    refusals = RefusedError

    def __init__(self, folder, stack):
        self.folder, self.replay = folder / "maps", short_replays()[0].to_bytes()
        self.api = stack.enter_context(running_server(self.folder))
        self.seeds = _seeds(self.replay)
        paths = self.api.get("/openapi.json").json()["paths"]
        routes = {(method.upper(), path) for path in paths for method in paths[path]}
        assert routes <= {(seed.method, seed.route.partition("?")[0]) for seed in self.seeds}

    def mutate(self, rng, seed):
        if seed.body and rng.random() < 0.85:
            if seed.route == "/api/replays":
                return seed._replace(body=mutate_replay(rng, seed.body))
            return seed._replace(body=mutate_json(rng, json.loads(seed.body), NAMES))
        if seed.values and rng.random() < 0.7:
            values, at = list(seed.values), rng.randrange(len(seed.values))
            values[at] = _other_value(rng, values[at])
            return seed._replace(values=tuple(values))
        if rng.random() < 0.2:
            return seed._replace(method=rng.choice(("GET", "POST", "PUT", "DELETE", "PATCH")))
        name = rng.choice(list(HEADERS))
        value = re.sub(rb"[\0-\x1f\x7f]", b"", _other_value(rng, HEADERS[name])).strip()
        return seed._replace(headers=((name, value),))

    def read(self, request):
        headers = {"Content-Type": "application/json"}
        opened = self._prepare(request.route, headers)
        values = (opened if each is None else quote_from_bytes(each, "") for each in request.values)
        path = re.sub(r"\{\w+\}", lambda _: next(values), request.route)
        url = self.api.base_url.copy_with(raw_path=path.encode())  # so no input can change the host
        headers |= dict(request.headers)
        response = self._send(request.method, url, content=request.body, headers=headers)
        if response.status_code >= 400:
            assert response.status_code < 500, response.text
            assert response.status_code != 429, "The fuzzer ran into a limit."
            if "range" in response.request.headers and not request.route.startswith("/api"):
                raise RefusedError(response.reason_phrase)  # for a page, the status says it all
            assert "json" in response.headers.get("content-type", ""), f"No detail: {response}"
            raise RefusedError(response.json()["detail"])
        if (request.method, request.route) == ("POST", "/api/replays"):
            ticks = self._send("GET", f"/api/replays/{response.json()['id']}/stream?count=3")
            assert ticks.status_code == 200, ticks.text

    def _prepare(self, route, headers):
        """Begin each case alike, so that it can be repeated alone. Return what is open."""
        for battle in list(self.api.site.lobby.rooms):
            self._send("DELETE", f"/api/battles/{battle}")
        shutil.rmtree(self.folder, ignore_errors=True)
        if route.startswith("/api/maps"):
            headers["If-Match"] = self._send("POST", "/api/maps", json=plain()).headers["ETag"]
        if route.startswith("/api/replays/"):
            return self._send("POST", "/api/replays", content=self.replay).json()["id"]
        if route.startswith("/api/battles/"):
            battle = open_battle(self.api)
            if route.endswith("/replay"):  # rather than wait for it to be played in real time
                room = self.api.site.lobby.find(battle)
                room.replay = short_replays()[0]
            return battle
        return None

    def _send(self, method, url, **options):
        time.sleep(1 / limits.REQUESTS_PER_SECOND)
        return self.api.request(method, url, **options)
