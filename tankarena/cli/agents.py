"""Finds the agents that a command line names."""

import functools
import importlib
import sys
from pathlib import Path

from tankarena.agents import BOTS
from tankarena.envs.drivers import Driver, checked_driver, is_network_file

AGENT_HELP = (
    f"{', '.join(BOTS)}, a skill as in hunter@0.5, learned, a network's .npz file, "
    "or your own as module:name"
)


def load_agent(text: str) -> Driver:
    """Return a bot or a network, or import `module:name`, looking in the current folder first."""
    module, colon, name = text.rpartition(":")
    if not colon or is_network_file(text):
        return checked_driver(text)
    if module.endswith(".py") or not all(p.isidentifier() for p in f"{module}.{name}".split(".")):
        raise ValueError(f"An agent in mine.py is given as mine:name, not as {text!r}.")
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, folder)
    try:
        found: object = importlib.import_module(module)
        return checked_driver(functools.reduce(getattr, name.split("."), found))  # type: ignore[arg-type]
    except Exception as error:
        raise ValueError(
            f"Cannot load the agent {text!r}: {type(error).__name__}: {error}"
        ) from error
