"""The `tankarena` command."""

import sys
import traceback
from concurrent.futures import BrokenExecutor

import typer

from tankarena.cli import maps, replays
from tankarena.cli.bench import bench
from tankarena.cli.contests import evaluate, tournament
from tankarena.cli.run import run
from tankarena.cli.serve import serve
from tankarena.envs.guests import AgentError

app = typer.Typer(
    help="A fast multi-agent tank battlefield for reinforcement learning.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(run)
app.command()(evaluate)
app.command()(tournament)
app.command()(replays.video)
app.command()(replays.verify)
app.command()(replays.stream)
app.add_typer(maps.app, name="maps")
app.command()(serve)
app.command()(bench)


def main() -> None:
    """Run the command line. A user's mistake ends it with a message, not a traceback."""
    try:
        app(prog_name="tankarena")
    except (ValueError, OSError, BrokenExecutor, ModuleNotFoundError) as error:
        if isinstance(error, AgentError) and error.__cause__:  # the place in the user's own code
            traceback.print_exception(error.__cause__, limit=-3)
        sys.exit(f"tankarena: {error}")
