import pytest
from websockets.exceptions import InvalidStatus

from tankarena.web import limits
from tankarena.web.guard import Access
from tests.web.helpers import (
    UPGRADE,
    joined,
    open_battle,
    plain,
    refusal,
    running_server,
    socket_to,
)

TOKEN = "a-token-for-this-test"


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:9", "127.0.0.1:80", "[::1]:8000"])
def test_loopback_names_are_let_in(api, host):
    assert api.get("/api/maps", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.example"},
        {"Host": "192.0.2.1"},
        {"Host": "localhost@rebound.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
    ],
)
def test_other_hosts_and_sites_are_refused(api, folder, headers):
    assert api.post("/api/maps", json=plain(), headers=headers).status_code == 403
    assert api.get("/", headers=headers).status_code == 403
    assert not folder.exists()


def test_a_link_from_another_site_opens_the_page(api):
    page = api.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    assert page.status_code == 200
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]


def test_the_websocket_checks_origin_and_host(api):
    battle = open_battle(api)
    with (
        pytest.raises(InvalidStatus, match="403"),
        socket_to(api, battle, origin="http://other.example"),
    ):
        pass
    upgrade = UPGRADE | {"Host": "rebound.example"}
    assert api.get(f"/api/battles/{battle}/stream", headers=upgrade).status_code == 403
    with joined(api, battle, origin=str(api.base_url).rstrip("/")) as client:
        assert client.sit("red_0")["you"] == 0


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "some.example"])
def test_any_other_address_gets_a_token(host):
    first, second = Access.for_address(host), Access.for_address(host)
    assert len(first.token) >= 20
    assert first.token != second.token


def test_loopback_needs_no_token_unless_it_is_given_another_name():
    assert {Access.for_address(host).token for host in ("127.0.0.1", "::1", "localhost")} == {None}
    assert Access.for_address("127.0.0.1", ["proxy.example"]).token
    with pytest.raises(ValueError, match="16 to 200"):
        Access.for_address("0.0.0.0", token="short")


def test_a_token_is_needed_everywhere_and_is_remembered(folder):
    access = Access.for_address("127.0.0.1", ["proxy.example"], TOKEN)
    with running_server(folder, access=access) as api:
        for path in ("/", "/api/catalog", "/openapi.json", "/api/maps?token=", "/?token=é"):
            assert api.get(path).status_code == 401
        assert api.get("/", headers={"Accept": "text/html"}).text.startswith("This server needs")
        bearer = {"Authorization": f"Bearer {TOKEN}"}
        assert api.get("/", headers=bearer | {"Host": "proxy.example"}).status_code == 200
        assert api.get("/", headers=bearer | {"Host": "rebound.example"}).status_code == 403
        assert "HttpOnly" in api.get(f"/?token={TOKEN}").headers["Set-Cookie"]
        battle = open_battle(api)
        with pytest.raises(InvalidStatus, match="403"), socket_to(api, battle):
            pass
        with joined(api, battle, additional_headers=bearer) as client:
            assert client.sit("red_0")["you"] == 0


@pytest.mark.parametrize("path", ["maps", "maps/validate", "battles", "landscape"])
def test_a_body_has_a_limit_even_if_its_length_is_not_given(api, path):
    chunks = (b" " * 4096 for _ in range(limits.REQUEST_BYTES // 4096 + 1))
    response = api.post(
        f"/api/{path}", content=chunks, headers={"Content-Type": "application/json"}
    )
    assert refusal(response) == (413, "The body is larger than this route's limit.")


def test_requests_have_a_rate(folder, monkeypatch):
    monkeypatch.setattr(limits, "REQUESTS_PER_SECOND", 1)
    with running_server(folder) as api:
        statuses = [api.get("/api/battles").status_code for _ in range(30)]
    assert statuses[:2] == [200, 200]
    assert 429 in statuses


@pytest.mark.parametrize("agent", ["os:getcwd", "this:s", "learned.npz", "/agent.npz", "os:x@1"])
def test_a_request_cannot_name_code_or_a_file(api, agent):
    status, reason = refusal(api.post("/api/battles", json={"cpus": {"all": agent}}))
    assert (status, reason[:7]) == (422, "Unknown")
    trial = {"map": "open-1", "bot": agent}
    assert refusal(api.post("/api/maps/balance", json=trial))[1].startswith("Unknown bot")
