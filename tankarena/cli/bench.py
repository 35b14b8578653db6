"""`tankarena bench`."""

import enum
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import rich.table
from rich.box import MARKDOWN
from rich.console import Console
from typer import Argument, Option

from tankarena.bench import sweep
from tankarena.bench.operations import time_operations
from tankarena.bench.targets import time_targets
from tankarena.bench.timing import Table
from tankarena.cli.options import PLOT_SUFFIXES
from tankarena.files import checked_target

_QUICK_SHARE = 0.01


class Part(enum.StrEnum):
    """A part of the benchmark."""

    TARGETS = enum.auto()
    SWEEP = enum.auto()
    OPERATIONS = enum.auto()


def bench(
    parts: Annotated[list[Part] | None, Argument(show_default="all")] = None,
    seed: Annotated[
        int | None,
        Option(min=0, max=1 << 32, help="For all but the targets.", show_default="random"),
    ] = None,
    plot: Annotated[
        Path | None, Option(help="A file for the sweep's plot, such as a .png.")
    ] = None,
    quick: Annotated[bool, Option(help="A glance: short runs, and no cold start.")] = False,
) -> None:
    """Time every interface, against its target and at every size. Run nothing else meanwhile."""
    chosen = parts or list(Part)
    if plot and Part.SWEEP not in chosen:
        raise ValueError("--plot draws the sweep, so name that part too.")
    if plot:
        checked_target(plot, *PLOT_SUFFIXES)
    seed = secrets.randbelow(1 << 32) if seed is None else seed
    console = Console(markup=False, highlight=False)
    console.width = console.width if console.is_terminal else 140
    console.print(f"Seed {seed}." if quick else f"Seed {seed}. Each table takes a minute or more.")
    for title, header, rows in _tables(chosen, seed, _QUICK_SHARE if quick else 1, plot):
        table = rich.table.Table(*header, box=MARKDOWN)
        for row in rows:
            table.add_row(*row)
        console.print(f"\n{title}", table)


def _tables(parts: list[Part], seed: int, share: float, plot: Path | None) -> Iterator[Table]:
    if Part.TARGETS in parts:
        yield time_targets(share)
    if Part.SWEEP in parts:
        timer = sweep.Sweep(seed, share)
        yield sweep.table_of(curves := timer.sizes())
        if plot:
            sweep.plot(curves, plot)
        yield timer.scenarios()
        yield timer.interfaces()
    if Part.OPERATIONS in parts:
        yield time_operations(seed, share)
