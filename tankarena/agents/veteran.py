"""The veteran."""

from tankarena.agents.hunter import sally
from tankarena.agents.mind import Mind
from tankarena.jit import kernel
from tankarena.sim.state import Battle, Tank


@kernel
def outplay(battle: Battle, tank: Tank, mind: Mind) -> int:
    """Return the veteran's action, or set its goal."""
    return sally(battle, tank, mind)
