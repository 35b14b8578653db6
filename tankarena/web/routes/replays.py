"""/api/replays."""

import hashlib
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from tankarena import stream
from tankarena.checks import whole_number
from tankarena.replay import Replay
from tankarena.replay.file import MAX_BYTES
from tankarena.web import limits
from tankarena.web.refusal import RefusalError
from tankarena.web.routes.common import TheSite, raw_body
from tankarena.web.scenes import Occupant, Scene, occupants
from tankarena.web.site import Site

router = APIRouter(prefix="/api/replays", tags=["replays"])


class OpenReplay(BaseModel):
    """A replay that the server holds."""

    id: str
    scenario: str
    map: str
    ticks: int
    seats: list[Occupant]


@router.post(
    "",
    status_code=HTTPStatus.CREATED,
    max_body_size=MAX_BYTES,
    openapi_extra=raw_body("application/octet-stream", {"type": "string", "format": "binary"}),
)
async def open_replay(site: TheSite, request: Request) -> OpenReplay:
    """Open a .replay file. The server holds the few that were last used, in memory."""
    content = await request.body()
    async with site.unpacking:
        replay_id, replay = await run_in_threadpool(_checked, content)
    site.replays[replay_id] = replay
    summary = await get_replay(site, replay_id)
    if len(site.replays) > limits.REPLAYS:
        site.replays.popitem(last=False)
    return summary


@router.get("/{id}")
async def get_replay(site: TheSite, id: str) -> OpenReplay:
    """Sum a replay up."""
    replay = _find(site, id)
    return OpenReplay(
        id=id,
        scenario=replay.game.name,
        map=replay.map.name,
        ticks=replay.ticks,
        seats=occupants(replay.game.lineup, list(replay.players.values()), replay.cpu),
    )


@router.get("/{id}/stream", response_class=Response)
async def stream_replay(
    site: TheSite,
    id: str,
    start: Annotated[int, Query(description="The first tick.")] = 0,
    count: Annotated[int, Query(ge=1, le=limits.TICKS_AT_ONCE)] = 30,
    view: Annotated[str | None, Query(description="A seat, for only what it saw.")] = None,
) -> Response:
    """Return some ticks as a state stream, in JSON Lines."""
    replay = _find(site, id)
    first = whole_number("start", start, 0, replay.ticks)
    eyes = [] if view is None else [replay.game.lineup.index_of(view)]
    ticks = range(first, min(first + count, replay.ticks + 1))
    async with site.unpacking:
        lines = await run_in_threadpool(_lines, replay, ticks, eyes)
    return Response(lines, media_type="application/jsonl")


def _checked(content: bytes) -> tuple[str, Replay]:
    replay = Replay.from_bytes(content)
    replay.timeline  # noqa: B018 - which checks its states
    return hashlib.sha256(content).hexdigest()[:16], replay


def _find(site: Site, replay_id: str) -> Replay:
    if replay_id not in site.replays:
        raise RefusalError(HTTPStatus.NOT_FOUND, "That replay is not open. Open its file again.")
    site.replays.move_to_end(replay_id)
    return site.replays[replay_id]


def _lines(replay: Replay, ticks: range, eyes: list[int]) -> str:
    timeline = replay.timeline
    scenes = (Scene(timeline.staged(tick), replay.game.lineup, replay.cpu) for tick in ticks)
    return "".join(stream.encode(replay.map.to_dict(), (scene.seen_by(eyes) for scene in scenes)))
