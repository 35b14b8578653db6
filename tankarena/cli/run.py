"""`tankarena run`: one battle between agents."""

import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from rich.console import Console
from rich.progress import track
from typer import Argument, Option

from tankarena.cli.agents import AGENT_HELP, load_agent
from tankarena.cli.options import SCENARIO_HELP, Overrides, Teams, parse_rules, parse_teams
from tankarena.envs.batch import BatchEnv
from tankarena.envs.scenarios import find_scenario
from tankarena.envs.seats import DEFAULT_BOT
from tankarena.render import write_video
from tankarena.sim.constants import TICKS_PER_SECOND

_LINGER = 2 * TICKS_PER_SECOND  # frames for which a video holds the result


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
) -> None:
    """Play one battle between agents, and print the result."""
    drivers = {text: load_agent(text) for text in (red, blue) if text}  # they may add scenarios
    game = find_scenario(scenario).changed(parse_teams(teams), None)
    first_team = game.lineup.team_names[0]
    blue = blue or (game.opponent if isinstance(game.opponent, str) else DEFAULT_BOT)
    env = BatchEnv(
        game,
        maps=field,
        rules=parse_rules(rule),
        seats={first_team: drivers[red], "all": drivers.get(blue, blue)},
        render_mode="rgb_array",
        render_size=size,
    )
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    env.reset(seed=seed)
    if video:
        write_video(video, film(env))
    else:
        for _ in _play(env):
            pass
    typer.echo(_summary(scenario, seed, env.describe(), red, blue))
    if video:
        typer.echo(f"Wrote {video}")


def film(env: BatchEnv) -> Iterator[Any]:
    """Play a one-battle env of bots to its end, and yield its frames."""
    console = Console(stderr=True)
    ticks, hide = env.describe()["duration"], not console.is_terminal
    for _ in track(_play(env), "Filming", ticks, console=console, transient=True, disable=hide):
        yield env.render()[0]
    yield from [env.render()[0]] * _LINGER


def _play(env: BatchEnv) -> Iterator[None]:
    """Step to the end, pausing before each tick."""
    no_actions, terminated = np.empty((1, 0), np.int64), np.zeros(1, bool)
    while not terminated[0]:
        yield
        _, _, terminated, _, _ = env.step(no_actions)


def _summary(scenario: str, seed: int, state: dict[str, Any], red: str, blue: str) -> str:
    seconds = state["tick"] / TICKS_PER_SECOND
    winners = [team["name"] for team in state["teams"] if team["result"] == "win"]
    verdict = f"{winners[0]} wins" if winners else "a draw"
    lines = [f"{scenario} on {state['map']}, seed {seed}: {verdict} after {seconds:.0f} s"]
    for index, team in enumerate(state["teams"]):
        lines.append(
            f"  {team['name']:<7} {blue if index else red:<8} {team['result']:<5}"
            f" points {team['points']:<3} damage dealt {team['damage_dealt']}"
        )
    return "\n".join(lines)
