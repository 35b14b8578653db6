"""`tankarena evaluate` and `tankarena tournament`."""

import contextlib
import functools
import multiprocessing
import signal
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import tankarena
from tankarena.checks import whole_number
from tankarena.cli.agents import AGENT_HELP, load_agent
from tankarena.cli.options import (
    PLOT_SUFFIXES,
    SCENARIO_HELP,
    Overrides,
    Teams,
    parse_rules,
    parse_teams,
)
from tankarena.files import atomic_path

MAX_WORKERS = 256

ScenarioName = Annotated[str, Argument(help=SCENARIO_HELP)]
Seed = Annotated[int, Option(help="Settles the list of seeds.")]
Maps = Annotated[
    list[str] | None,
    Option("--map", help="A map, a file or a pool. May be repeated.", show_default="test"),
]
Replays = Annotated[Path | None, Option(help="A folder in which to save every match.")]
Workers = Annotated[int, Option(help="How many processes play.")]


def evaluate(
    scenario: ScenarioName,
    agent: Annotated[str, Argument(help=f"One of {AGENT_HELP}.")],
    opponent: Annotated[
        str | None, Option(help="Drives the other teams.", show_default="the scenario's")
    ] = None,
    episodes: Annotated[int, Option(help="How many matches.")] = 1000,
    seed: Seed = 0,
    maps: Maps = None,
    teams: Teams = None,
    rule: Overrides = None,
    workers: Workers = 1,
    replays: Replays = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .csv or .parquet file for the matches.")
    ] = None,
) -> None:
    """Score one agent against another, from every side."""
    from tankarena.evaluation.tables import checked_table_path  # brings in pandas

    output = output and checked_table_path(output)
    driver = load_agent(agent)
    rival = None if opponent is None else load_agent(opponent)
    with _executor(workers) as executor:
        result = tankarena.evaluate(
            driver,
            scenario,
            rival,
            episodes=episodes,
            seed=seed,
            maps=maps,
            team_sizes=parse_teams(teams),
            rules=parse_rules(rule),
            replays=replays or False,
            executor=executor,
        )
    typer.echo(result)
    if output:
        result.save(output)


def tournament(
    scenario: ScenarioName,
    agents: Annotated[
        list[str] | None, Argument(help=f"Any of {AGENT_HELP}.", show_default="every bot")
    ] = None,
    episodes: Annotated[int, Option(help="How many matches each pairing plays.")] = 200,
    seed: Seed = 0,
    maps: Maps = None,
    teams: Teams = None,
    rule: Overrides = None,
    workers: Workers = 1,
    replays: Replays = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A .csv or .parquet file. The same command then resumes."),
    ] = None,
    plot: Annotated[Path | None, Option(help="A .png, .svg or .pdf file to draw in.")] = None,
) -> None:
    """Play every pair of agents, and print their ratings and scores."""
    names = agents or list(tankarena.BOTS)
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"The agent {repeated[0]!r} is given more than once.")
    drivers = {name: load_agent(name) for name in names}
    with contextlib.ExitStack() as stack:
        # This refuses a bad path before any match is played.
        draft = stack.enter_context(atomic_path(plot, *PLOT_SUFFIXES)) if plot else None
        result = tankarena.tournament(
            drivers,
            scenario,
            episodes=episodes,
            seed=seed,
            output=output,
            maps=maps,
            team_sizes=parse_teams(teams),
            rules=parse_rules(rule),
            replays=replays or False,
            executor=stack.enter_context(_executor(workers)),
        )
        typer.echo(result)
        if draft:
            from tankarena.evaluation.plots import save_plot

            save_plot(result.plot(), draft)
    for path in filter(None, (output, plot)):
        typer.echo(f"Wrote {path}")


@contextlib.contextmanager
def _executor(workers: int) -> Iterator[Executor | None]:
    if whole_number("--workers", workers, 1, MAX_WORKERS) == 1:
        yield None
        return
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")  # a user's threads or GPU don't survive a fork
    ignore_ctrl_c = functools.partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    executor = ProcessPoolExecutor(workers, context, ignore_ctrl_c)
    try:
        yield executor
    except BaseException:
        executor.shutdown(wait=False, cancel_futures=True)
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()  # or exiting would wait for the batches in play
            worker.join()  # the pool must stay referenced until it has dropped what was cancelled
        raise
    executor.shutdown()
