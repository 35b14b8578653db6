"""Scripted agents. They never read a hidden tank, and have random streams of their own."""

from tankarena.agents.mind import Mind, wake
from tankarena.agents.roster import BOTS, IDLE, RANDOM, WANDERER, Bot
from tankarena.agents.routine import take_turn
from tankarena.agents.wanderer import wander
from tankarena.jit import inline
from tankarena.sim.constants import ACTIONS, STAY
from tankarena.sim.rng import below
from tankarena.sim.state import Battle

__all__ = ["BOTS", "FULL_SKILL", "Bot", "Mind", "decide", "wake"]

FULL_SKILL = 1000
_SPELL = 5  # ticks


@inline
def decide(bot: int, skill: int, battle: Battle, seat: int, mind: Mind) -> int:
    """Return a bot's action for a seat, in field directions."""
    if bot == IDLE:
        return STAY
    if bot == RANDOM or (skill < FULL_SKILL and _is_dazed(skill, mind)):
        return below(mind.rng, ACTIONS)
    if bot == WANDERER:
        return wander(battle, battle.tanks[seat], mind)
    return take_turn(bot, battle, battle.tanks[seat], mind)


@inline
def _is_dazed(skill: int, mind: Mind) -> bool:
    """Split time into spells. A bot's skill is the share of them in which it keeps its wits."""
    if mind.spell == 0:
        mind.spell, mind.dazed = _SPELL, below(mind.rng, FULL_SKILL) >= skill
    mind.spell -= 1
    return mind.dazed
