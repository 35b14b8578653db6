"""The application: the API, the pages, and how faults are worded."""

import json
import mimetypes
from http import HTTPStatus
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp

from tankarena.checks import worded
from tankarena.web import limits
from tankarena.web.guard import Guard
from tankarena.web.refusal import RefusalError
from tankarena.web.routes import battles, client, maps, replays
from tankarena.web.site import Site

_PAGES = Path(__file__).with_name("pages")


class Refused(BaseModel):
    """Why a request was turned down."""

    detail: str


def make_app(site: Site) -> ASGIApp:
    """Return the guarded application."""
    app = FastAPI(
        title="tankarena",
        summary="Maps, live battles and replays.",
        version="1",
        docs_url=None,  # FastAPI's own pages load from the internet; pages/docs does not
        redoc_url=None,
        telemetry={"auto_configure": False},
        max_body_size=limits.REQUEST_BYTES,
        responses={"4XX": {"model": Refused, "description": "Refused"}},
    )
    app.state.site = site
    for routes in (maps, battles, replays, client):
        app.include_router(routes.router)
    for kind in (ValueError, OSError, RequestValidationError, HTTPException, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    app.frontend("/", directory=_PAGES, fallback=None)
    return Guard(app, site.access)


async def _refuse(request: Request, error: Exception) -> Response:
    status: int = HTTPStatus.UNPROCESSABLE_ENTITY
    match error:
        case RefusalError():
            status, detail = error.status, str(error)
        case RequestValidationError():
            detail = worded(error.errors()[0]).removeprefix("body.")
        case HTTPException(status_code=HTTPStatus.REQUEST_ENTITY_TOO_LARGE):
            status, detail = error.status_code, "The body is larger than this route's limit."
        case HTTPException():
            status, detail = error.status_code, error.detail
        case OSError():
            status, detail = (
                HTTPStatus.INSUFFICIENT_STORAGE,
                f"The map folder: {error.strerror or error}",
            )
        case _:
            detail = str(error)
    headers = error.headers if isinstance(error, HTTPException) else None
    return Response(json.dumps({"detail": detail}), status, headers, "application/json")
