"""Runs the application."""

import contextlib
import socket
from collections.abc import Callable

import uvicorn

from tankarena.maps import Map
from tankarena.web import limits
from tankarena.web.app import make_app
from tankarena.web.guard import Access
from tankarena.web.lobby import BattleRequest, Lobby
from tankarena.web.scenes import Scene
from tankarena.web.site import Site


def serve(site: Site, host: str, port: int, on_ready: Callable[[str], object]) -> None:
    """Serve until Ctrl-C. `on_ready` is given the address to open."""
    with listen(host, port) as listener:
        warm_up(site.lobby)
        server = make_server(site)
        on_ready(_address(host, listener.getsockname()[1], site.access))
        with contextlib.suppress(KeyboardInterrupt):
            server.run([listener])


def listen(host: str, port: int) -> socket.socket:
    """Take a port, or any free one for 0."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise OSError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    return listener


def make_server(site: Site) -> uvicorn.Server:
    """Configure a server, which is yet to be given its socket."""
    config = uvicorn.Config(
        make_app(site),
        log_level="warning",
        access_log=False,  # it would show the token
        proxy_headers=False,
        server_header=False,
        limit_concurrency=limits.CONNECTIONS,
        timeout_graceful_shutdown=1,
        ws_max_size=limits.MESSAGE_BYTES,
        ws_ping_interval=limits.SILENT_SECONDS,
        ws_ping_timeout=limits.SILENT_SECONDS,
        ws_per_message_deflate=False,
    )
    return uvicorn.Server(config)


def warm_up(lobby: Lobby) -> None:
    """Compile all that a battle needs now, when the pause stalls no one."""
    field = Map.builtin("open-1")
    for name in lobby.agents:
        with contextlib.suppress(ValueError):  # it may be a policy for another scenario
            lobby.battle_for(BattleRequest(cpus={"all": name}), field)
    battle = lobby.battle_for(BattleRequest(), field)
    battle.step({0: ("Player", 0)})
    Scene(battle.battles, battle.lineup, []).seen_by([])
    if replay := battle.replay():
        replay.to_bytes()


def _address(host: str, port: int, access: Access) -> str:
    name = socket.gethostname() if host in ("0.0.0.0", "::", "") else host
    query = f"?token={access.token}" if access.token else ""
    return f"http://{f'[{name}]' if ':' in name else name}:{port}/{query}"
