"""/api/battles."""

from http import HTTPStatus

from fastapi import APIRouter, Response, WebSocket
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from tankarena.replay.file import SUFFIX
from tankarena.web.connection import attend, turn_away
from tankarena.web.lobby import BattleRequest
from tankarena.web.refusal import RefusalError
from tankarena.web.room import Phase, Room
from tankarena.web.routes.common import TheSite

router = APIRouter(prefix="/api/battles", tags=["battles"])


class OpenBattle(BaseModel):
    """A battle in the lobby."""

    id: str = Field(description="Its WebSocket is `/api/battles/{id}/stream`.")
    scenario: str
    map: str
    phase: Phase
    tick: int
    seats: int
    players: list[str]
    viewers: int = Field(description="Players included.")


@router.get("")
async def list_battles(site: TheSite) -> list[OpenBattle]:
    """List the open battles, the newest first."""
    return [_summary(room) for room in reversed(site.lobby.rooms.values())]


@router.post("", status_code=HTTPStatus.CREATED)
async def open_battle(site: TheSite, request: BattleRequest) -> OpenBattle:
    """Open a battle, which waits until a viewer starts it."""
    return _summary(site.lobby.open(request, await run_in_threadpool(site.map_of, request.map)))


@router.get("/{id}")
async def get_battle(site: TheSite, id: str) -> OpenBattle:
    """Sum a battle up."""
    return _summary(site.lobby.find(id))


@router.delete("/{id}", status_code=HTTPStatus.NO_CONTENT)
async def close_battle(site: TheSite, id: str) -> None:
    """Close a battle. While anyone is at it, this gets 409."""
    if (room := site.lobby.find(id)).viewers:
        raise RefusalError(HTTPStatus.CONFLICT, "Someone is still at this battle.")
    site.lobby.close(room)


@router.get("/{id}/replay", response_class=Response)
async def download_replay(site: TheSite, id: str) -> Response:
    """Return a .replay file. Until the battle is over, this gets 409."""
    if (replay := (room := site.lobby.find(id)).replay) is None:
        raise RefusalError(HTTPStatus.CONFLICT, "A battle has a replay only once it is over.")
    headers = {"Content-Disposition": f'attachment; filename="{room.scenario}-{room.id}{SUFFIX}"'}
    content = await run_in_threadpool(replay.to_bytes)
    return Response(content, headers=headers, media_type="application/octet-stream")


@router.websocket("/{id}/stream")
async def follow_battle(
    site: TheSite, id: str, socket: WebSocket, order: str | None = None
) -> None:
    """Send the state stream, and take orders."""
    await socket.accept()  # first, as a browser shows no reason for a refused handshake
    try:
        await attend(socket, site.lobby.find(id), order)
    except ValueError as error:
        await turn_away(socket, str(error))


def _summary(room: Room) -> OpenBattle:
    return OpenBattle(
        id=room.id,
        scenario=room.scenario,
        map=room.battle.map.name,
        phase=room.phase,
        tick=room.battle.battles["tick"].item(),
        seats=len(room.battle.lineup.seats),
        players=[player.name for player in room.players.values()],
        viewers=len(room.viewers),
    )
