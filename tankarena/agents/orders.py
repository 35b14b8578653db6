"""Actions, as bots put them together."""

from tankarena.jit import inline, where
from tankarena.sim.constants import FIRE, MOVES, STAY
from tankarena.sim.state import Tank

UNDECIDED = -1  # what a tactic returns when it leaves the choice to the next
FIRING = MOVES * FIRE  # added to a move


@inline
def drive(facing: int) -> int:
    """Return the action that drives one way."""
    return 1 + facing


@inline
def shoot(tank: Tank, facing: int) -> int:
    """Return the action that fires one way, moving only if the tank has to turn."""
    return FIRING + where(tank.facing == facing, STAY, drive(facing))
