"""`tankarena serve`: the map constructor and live play."""

import os
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from tankarena.checks import import_extra
from tankarena.cli.agents import load_agent
from tankarena.envs.drivers import Driver, checked_name, name_of

_TOKEN_VARIABLE = "TANKARENA_TOKEN"


def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any that is free.")] = 8000,
    maps: Annotated[Path, Option(help="The folder for your maps. Saving one makes it.")] = Path(
        "maps"
    ),
    policy: Annotated[
        list[str] | None,
        Option(
            help="An agent to offer beside the baselines: a network's .npz file, or module:name. "
            "NAME= in front names it. May be repeated."
        ),
    ] = None,
    host: Annotated[
        str,
        Option(
            help="The address to listen on. Off loopback, visitors need a token: "
            f"${_TOKEN_VARIABLE}, or else a new one."
        ),
    ] = "127.0.0.1",
    name: Annotated[
        list[str] | None,
        Option(help="Another host name by which visitors come. They then need the token too."),
    ] = None,
) -> None:
    """Draw maps, play and watch battles, and open replays, in a browser."""
    import_extra("tankarena.web.server", "web", "tankarena serve")
    from tankarena.web import guard, library, lobby, server
    from tankarena.web.site import Site

    access = guard.Access.for_address(host, name or [], os.environ.get(_TOKEN_VARIABLE) or None)
    site = Site(library.Library(maps), lobby.Lobby(_policies(policy or [])), access)

    def announce(address: str) -> None:
        typer.echo(f"Open {address}\nMaps are kept in {site.library.folder}. Ctrl-C stops.")

    server.serve(site, host, port, announce)


def _policies(texts: list[str]) -> dict[str, Driver]:
    policies: dict[str, Driver] = {}
    for text in texts:
        label, equals, source = text.partition("=")
        is_named = equals and not Path(text).is_file()  # as in runs/lr=0.1/agent.npz
        agent = load_agent(source.strip() if is_named else text)
        label = checked_name(label.strip() if is_named else name_of(agent))
        if policies.setdefault(label, agent) is not agent:
            raise ValueError(f"Two policies are called {label!r}. Name one, as in best={text}.")
    return policies
