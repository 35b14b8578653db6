"""`tankarena run`: one battle between agents."""

import secrets
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tankarena.cli.agents import AGENT_HELP, load_agent
from tankarena.cli.options import SCENARIO_HELP, Overrides, Teams, parse_rules, parse_teams
from tankarena.envs.exhibition import play
from tankarena.envs.seats import DEFAULT_BOT
from tankarena.files import checked_target
from tankarena.render.video import VIDEO_SUFFIXES
from tankarena.replay import Replay
from tankarena.replay.file import SUFFIX
from tankarena.sim.constants import RESULTS, TICKS_PER_SECOND


def run(
    scenario: Annotated[str, Argument(help=SCENARIO_HELP)] = "Teams",
    red: Annotated[
        str, Option(help=f"Red's agent, or tank_0's in a free-for-all: {AGENT_HELP}.")
    ] = DEFAULT_BOT,
    blue: Annotated[
        str | None,
        Option(help="Blue's agent, or every other tank's.", show_default="the scenario's"),
    ] = None,
    teams: Teams = None,
    field: Annotated[
        str | None, Option("--map", help="A map, a file or a pool.", show_default="random")
    ] = None,
    seed: Annotated[int | None, Option(help="Settles the battle.", show_default="random")] = None,
    rule: Overrides = None,
    video: Annotated[Path | None, Option(help="An .mp4 or .gif file to write.")] = None,
    size: Annotated[int, Option(help="The field's side in the video, in pixels.")] = 512,
    replay: Annotated[Path | None, Option(help="A .replay file to write.")] = None,
) -> None:
    """Play one battle between agents, and print the result."""
    for path, suffixes in ((replay, [SUFFIX]), (video, VIDEO_SUFFIXES)):
        if path:
            checked_target(path, *suffixes)
    agents = load_agent(red), load_agent(blue) if blue else None  # they may add scenarios
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    played = play(
        scenario,
        *agents,
        seed=seed,
        maps=field,
        team_sizes=parse_teams(teams),
        rules=parse_rules(rule),
    )
    film = played.video(size=size)
    typer.echo(_summary(scenario, played))
    if replay:
        played.save(replay)
        typer.echo(f"Wrote {replay}")
    if video:
        film.save(video)
        typer.echo(f"Wrote {video}")


def _summary(scenario: str, replay: Replay) -> str:
    verdict = f"{replay.winner} wins" if replay.winner else "a draw"
    seconds, outcome = replay.ticks / TICKS_PER_SECOND, replay.outcome
    title = f"{scenario} on {replay.map.name}, seed {replay.seed}: {verdict} after {seconds:.0f} s"
    lines: dict[str, str] = {}  # by team
    for seat, result, points, damage in zip(
        replay.game.lineup.seats, outcome.result, outcome.points, outcome.team_damage, strict=True
    ):
        lines[seat.team_name] = (
            f"  {seat.team_name:<7} {replay.players[seat.name]:<8} {RESULTS[result]:<5}"
            f" points {points:<3} damage dealt {damage}"
        )
    return "\n".join([title, *lines.values()])
