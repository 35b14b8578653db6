"""/api/maps."""

from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from tankarena.agents import Bot
from tankarena.art.images import png_bytes
from tankarena.checks import MAX_SEED, Model, choose
from tankarena.envs.scenarios import SCENARIOS
from tankarena.maps import Map, generate_map
from tankarena.maps.picture import draw_map
from tankarena.maps.reading import read_map
from tankarena.maps.schema import MapFile, Style
from tankarena.maps.terrain import FIELD, to_grid
from tankarena.web import limits
from tankarena.web.balance import Balance, measure_balance
from tankarena.web.library import Entry
from tankarena.web.refusal import RefusalError
from tankarena.web.review import Review, review
from tankarena.web.routes.common import Png, TheSite, raw_body

router = APIRouter(prefix="/api/maps", tags=["maps"])


class Recipe(Model):
    """A map to generate."""

    style: Style
    seed: int = Field(ge=0, le=MAX_SEED)


class Trial(Model):
    """Matches to play on a map."""

    map: str | dict[str, Any] = Field(description="A map's name, or a map itself.")
    scenario: str = "Teams"
    bot: str = Field(default="hunter", description="A scripted one, which has every seat.")
    matches: int = Field(default=300, ge=1, le=limits.TRIAL_MATCHES)
    seed: int = Field(default=0, ge=0, le=MAX_SEED - limits.TRIAL_MATCHES)


async def _sent_map(request: Request) -> MapFile:
    """Read the body as a file would be read, so that stages and a BOM are fine."""
    return MapFile.parse(await run_in_threadpool(read_map, await request.body()))


SentMap = Annotated[MapFile, Depends(_sent_map)]
Version = Annotated[str | None, Header(description="The `version` or ETag that was last read.")]

_TAKES_A_MAP = raw_body("application/json", {"$ref": "#/components/schemas/MapFile"})
_GIVES_A_MAP: dict[int | str, Any] = {HTTPStatus.OK: {"model": MapFile}}


@router.get("")
def list_maps(site: TheSite) -> list[Entry]:
    """List the folder's maps, and then the built-in ones."""
    return site.library.entries()


@router.post("", status_code=HTTPStatus.CREATED, openapi_extra=_TAKES_A_MAP)
def create_map(site: TheSite, file: SentMap, response: Response) -> Entry:
    """Save a valid map in the folder, under its `name`. A name that is taken gets 409."""
    if not file.name:
        raise ValueError("name: A map needs one, to be saved.")
    return _with_etag(site.library.create(file.name, Map(file)), response)


@router.post("/validate", openapi_extra=_TAKES_A_MAP)
def validate_map(file: SentMap) -> Review:
    """List a map's problems. It may be a stage file too. One that is malformed gets 422."""
    return review(file)


@router.post("/generate", responses=_GIVES_A_MAP, response_model=None)
def generate(recipe: Recipe) -> dict[str, Any]:
    """Make a map of a style. It is not saved."""
    return generate_map(recipe.style, recipe.seed).to_dict()


@router.post("/picture", response_class=Png, openapi_extra=_TAKES_A_MAP)
def draw_draft(file: SentMap) -> Response:
    """Draw a map, playable or not, at one pixel a cell."""
    points = {key: getattr(file, key) for key in ("spawns", "bases", "flags", "bonuses")}
    return Png(png_bytes(draw_map(to_grid(file.terrain), **points, size=FIELD)))


@router.post("/balance")
def try_map(site: TheSite, trial: Trial) -> Balance:
    """Let equal bots play on a map. While another trial runs, this gets 429."""
    field, scenario = site.map_of(trial.map), choose("scenario", trial.scenario, SCENARIOS)
    if not site.trial.acquire(blocking=False):
        raise RefusalError(HTTPStatus.TOO_MANY_REQUESTS, "Another map is being tried. Try again.")
    try:
        return measure_balance(field, scenario, Bot.parse(trial.bot), trial.matches, trial.seed)
    finally:
        site.trial.release()


@router.get("/{name}", responses=_GIVES_A_MAP, response_model=None)
def get_map(site: TheSite, name: str, response: Response) -> dict[str, Any]:
    """Return a map. Its version is the ETag."""
    file, version = site.library.read(name)
    response.headers["ETag"] = f'"{version}"'
    return file.to_dict()


@router.put("/{name}", openapi_extra=_TAKES_A_MAP)
def update_map(
    site: TheSite, name: str, file: SentMap, response: Response, if_match: Version = None
) -> Entry:
    """Replace a map. If it has changed since `If-Match`, it is left alone, with 412."""
    return _with_etag(site.library.update(name, Map(file), if_match), response)


@router.delete("/{name}", status_code=HTTPStatus.NO_CONTENT)
def delete_map(site: TheSite, name: str, if_match: Version = None) -> None:
    """Delete a map. If it has changed since `If-Match`, it is left alone, with 412."""
    site.library.delete(name, if_match)


@router.get("/{name}/picture", response_class=Png)
def draw_listed(site: TheSite, name: str) -> Response:
    """Draw a listed map, or one with a name like "islands-seed-7"."""
    return Png(png_bytes(site.library.find(name).picture(FIELD)))


def _with_etag(entry: Entry, response: Response) -> Entry:
    response.headers["ETag"] = f'"{entry.version}"'
    return entry
