"""Scripted agents. They never read a hidden tank, and have random streams of their own."""

from tankarena.agents.hunter import hunt
from tankarena.agents.mind import Mind, wake
from tankarena.agents.roster import BOTS, RANDOM, SENTRY, WANDERER, Bot
from tankarena.agents.wanderer import wander
from tankarena.jit import inline
from tankarena.sim.constants import ACTIONS, STAY
from tankarena.sim.rng import below
from tankarena.sim.state import Battle

__all__ = ["BOTS", "Bot", "Mind", "decide", "wake"]


@inline
def decide(bot: int, skill: int, battle: Battle, seat: int, mind: Mind) -> int:
    """Return a bot's action for a seat, in field directions. `skill` is in thousandths."""
    if bot >= SENTRY:
        return hunt(battle, battle.tanks[seat], mind)
    if bot == WANDERER:
        return wander(battle, battle.tanks[seat], mind)
    if bot == RANDOM:
        return below(mind.rng, ACTIONS)
    return STAY
