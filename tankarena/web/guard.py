"""Lets in only this server's own pages and, off loopback, only those who have its token."""

import functools
import ipaddress
import re
import secrets
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus
from typing import Self

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tankarena.web import limits
from tankarena.web.refusal import RefusalError

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::([0-9]{1,5}))?")
_TOKEN = re.compile(r"[A-Za-z0-9_-]{16,200}")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@dataclass(frozen=True)
class Access:
    """Who may come in.

    Attributes:
        names: The host names by which the server may be reached.
        token: What a visitor must show, if anything. With one, any IP address is a name too.
    """

    names: frozenset[str] = frozenset({"localhost"})
    token: str | None = None

    @classmethod
    def for_address(cls, host: str, names: Sequence[str] = (), token: str | None = None) -> Self:
        """Make up a token, if others can reach the server and none is given."""
        if token is not None and not _TOKEN.fullmatch(token):
            raise ValueError("A token is 16 to 200 letters, digits, dashes and underscores.")
        address = _as_address(host)
        if not names and (address.is_loopback if address else host.lower() == "localhost"):
            return cls(token=token)
        known = ("localhost", host, socket.gethostname(), *names)
        return cls(frozenset(name.lower() for name in known), token or secrets.token_urlsafe(16))

    def knows(self, host: str) -> bool:
        """Tell our names from one that a stranger's DNS has pointed here."""
        if address := _as_address(host):
            return address.is_loopback or self.token is not None
        return host in self.names

    def is_token(self, text: str) -> bool:
        """Compare in constant time."""
        return secrets.compare_digest(text.encode(errors="replace"), (self.token or "").encode())


class Guard:
    """Checks each request and WebSocket, and adds the headers that confine a page."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access
        self._rate_of = functools.lru_cache(4096)(lambda _: limits.Rate(limits.REQUESTS_PER_SECOND))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass a request on, or refuse it."""
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        try:
            added = _HEADERS | self._admit(HTTPConnection(scope))
        except RefusalError as error:
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close"})  # which is sent as 403
            if "text/html" in Headers(scope=scope).get("accept", ""):  # a person is reading
                return await PlainTextResponse(str(error), error.status)(scope, receive, send)
            return await JSONResponse({"detail": str(error)}, error.status)(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(added)
            await send(message)

        return await self._app(scope, receive, send_with_headers)

    def _admit(self, request: HTTPConnection) -> dict[str, str]:
        """Return the headers that remember a visitor, or raise."""
        headers, host = request.headers, request.headers.get("host", "").lower()
        parts = _HOST.fullmatch(host)
        if not parts or not self._access.knows(parts[1] or parts[2]):
            hint = "To allow a name, start the server with --name."
            raise RefusalError(HTTPStatus.FORBIDDEN, f"Unknown Host {host!r:.100}. {hint}")
        # An image or a link sends no Origin, but the browser still says whose page it is on.
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        is_link = headers.get("sec-fetch-dest") == "document"
        own_origins = f"http://{host}", f"https://{host}"
        origin = headers.get("origin", own_origins[0]).lower()
        if origin not in own_origins or (is_foreign and not is_link):
            raise RefusalError(HTTPStatus.FORBIDDEN, "Its Origin is another site.")
        if not self._rate_of(request.client and request.client.host).allows_one():
            message = f"The limit is {limits.REQUESTS_PER_SECOND} requests a second."
            raise RefusalError(HTTPStatus.TOO_MANY_REQUESTS, message)
        return self._check_token(request, f"tankarena-{parts[3] or ''}")  # cookies ignore ports

    def _check_token(self, request: HTTPConnection, cookie: str) -> dict[str, str]:
        access, bearer = self._access, request.headers.get("authorization", "").partition(" ")[2]
        if access.token is None:
            return {}
        if access.is_token(request.query_params.get("token", "")):
            return {"Set-Cookie": f"{cookie}={access.token}; Path=/; HttpOnly; SameSite=Lax"}
        if access.is_token(bearer) or access.is_token(request.cookies.get(cookie, "")):
            return {}
        message = "This server needs its token. Open the address that tankarena serve printed."
        raise RefusalError(HTTPStatus.UNAUTHORIZED, message)


def _as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
