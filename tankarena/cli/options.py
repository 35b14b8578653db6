"""The options that several commands share."""

import contextlib
import json
from typing import Annotated, Any

from typer import Option

from tankarena.envs.scenarios import SCENARIOS

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
SCENARIO_HELP = f"One of {', '.join(SCENARIOS)}."

Teams = Annotated[
    str | None, Option(help="Team sizes, such as 4 or 2v3.", show_default="the scenario's")
]
Overrides = Annotated[
    list[str] | None, Option(help="An override such as duration=60. May be repeated.")
]


def parse_teams(text: str | None) -> int | list[int] | None:
    """Read `--teams` as `team_sizes`."""
    if not text:
        return None
    sizes = [size.strip() for size in text.lower().split("v")]
    if not all(size.isdecimal() for size in sizes):
        raise ValueError(f"--teams takes sizes such as 4, 2v3 or 1v1v1, not {text!r}.")
    return int(sizes[0]) if len(sizes) == 1 else [int(size) for size in sizes]


def parse_rules(texts: list[str] | None) -> dict[str, Any]:
    """Read each `--rule` into `rules`."""
    return dict(map(_parse_rule, texts or []))


def _parse_rule(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if name.strip() == "wave" and "[" not in value:
        return "wave", value.split(",")
    if not equals:
        raise ValueError(f"--rule takes NAME=VALUE, such as duration=60, not {text!r}.")
    with contextlib.suppress(json.JSONDecodeError):
        return name.strip(), json.loads(value.lower().replace("none", "null"))
    return name.strip(), value.strip()
