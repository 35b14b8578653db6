"""What a user needs to write an agent as a plain Python class."""

import abc
import random
from typing import Any

from tankarena.checks import choose
from tankarena.sim.constants import FACINGS, FIRE, HOLD, MOVES, USE

_MOVES = {move: code for code, move in enumerate(("stay", *FACINGS))}
_TRIGGERS = {"hold": HOLD, "fire": FIRE, "use": USE}


class Agent(abc.ABC):
    """Subclass this, and give the class itself to a seat.

    Each seat gets a new instance for each episode, so it may remember whatever it likes. Give it
    arguments with `functools.partial`.

    Attributes:
        rng: Random numbers that the episode's seed settles. It is set after `__init__`, for `act`.
    """

    rng: random.Random

    @abc.abstractmethod
    def act(self, view: dict[str, Any]) -> int:
        """Return an action, in field directions. It is called in each step that the tank is alive.

        `view` is `describe()` without what is hidden, and with `me`, `allies`, `enemies` and
        `terrain` added.
        """


def action(move: str = "stay", trigger: str = "hold") -> int:
    """Encode "stay", "up", "right", "down" or "left", with "hold", "fire" or "use"."""
    return choose("move", move, _MOVES) + MOVES * choose("trigger", trigger, _TRIGGERS)
