"""What several routes take or give."""

from typing import Annotated, Any

from fastapi import Depends, Response
from starlette.requests import HTTPConnection

from tankarena.web.site import Site


async def _site(connection: HTTPConnection) -> Site:
    site: Site = connection.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]


class Png(Response):
    """An image."""

    media_type = "image/png"


def raw_body(media_type: str, schema: dict[str, Any]) -> dict[str, Any]:
    """Describe, for OpenAPI, a body that a route reads itself."""
    return {"requestBody": {"required": True, "content": {media_type: {"schema": schema}}}}
