"""Scripted agents. They never read a hidden tank, and have random streams of their own."""

from tankarena.agents.hunter import hunt
from tankarena.agents.mind import Mind, wake
from tankarena.agents.wanderer import wander
from tankarena.jit import inline
from tankarena.sim.constants import ACTIONS, STAY
from tankarena.sim.rng import below
from tankarena.sim.state import Battle

__all__ = ["BOTS", "Mind", "decide", "wake"]

IDLE, RANDOM, WANDERER, HUNTER = range(4)
BOTS = {"idle": IDLE, "random": RANDOM, "wanderer": WANDERER, "hunter": HUNTER}


@inline
def decide(bot: int, battle: Battle, seat: int, mind: Mind) -> int:
    """Return a bot's action for a seat, in field directions."""
    if bot == HUNTER:
        return hunt(battle, battle.tanks[seat], mind)
    if bot == WANDERER:
        return wander(battle, battle.tanks[seat], mind)
    if bot == RANDOM:
        return below(mind.rng, ACTIONS)
    return STAY
