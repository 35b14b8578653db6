"""One WebSocket: orders come in, and the state stream goes out."""

import asyncio
import contextlib

from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from tankarena import stream
from tankarena.sim.constants import TICKS_PER_SECOND
from tankarena.web import limits
from tankarena.web.orders import read_order
from tankarena.web.room import Room
from tankarena.web.viewer import Viewer


async def attend(socket: WebSocket, room: Room, first_order: str | None) -> None:
    """Serve a viewer until it leaves, vanishes or sends too much.

    `first_order` is obeyed before anything is sent, so that a player is never a watcher first.
    """
    viewer = room.admit()
    if first_order and room.phase != "over":
        _obey(room, viewer, first_order)
    sender = asyncio.create_task(_send_states(socket, room, viewer))
    try:
        await _take_orders(socket, room, viewer)
    finally:
        sender.cancel()
        room.dismiss(viewer)


async def turn_away(socket: WebSocket, reason: str) -> None:
    """Close a socket, with a reason that fits the frame."""
    with contextlib.suppress(WebSocketDisconnect):
        await socket.close(
            WS_1008_POLICY_VIOLATION, reason.encode("ascii", "replace")[:120].decode()
        )


async def _take_orders(socket: WebSocket, room: Room, viewer: Viewer) -> None:
    rate = limits.Rate(limits.MESSAGES_PER_SECOND)
    while (message := await socket.receive())["type"] == "websocket.receive":
        if not rate.allows_one():
            raise ValueError(f"The limit is {limits.MESSAGES_PER_SECOND} messages a second.")
        _obey(room, viewer, message.get("text") or message.get("bytes") or "")


def _obey(room: Room, viewer: Viewer, message: str | bytes) -> None:
    try:
        room.obey(viewer, read_order(message))
    except ValueError as error:
        viewer.notice = str(error)
        viewer.has_news.set()


async def _send_states(socket: WebSocket, room: Room, viewer: Viewer) -> None:
    """Send the latest state whenever the socket can take one, so a slow client only skips ticks."""
    encoder = stream.Encoder(room.battle.map.to_dict())
    with contextlib.suppress(WebSocketDisconnect):
        while await viewer.has_news.wait():
            viewer.has_news.clear()
            await socket.send_text(encoder.line(room.state_for(viewer)))
            if room.phase != "running":  # when orders, not ticks, bring the news
                await asyncio.sleep(1 / TICKS_PER_SECOND)
