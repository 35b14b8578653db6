"""The records that the compiled loop works on, besides battles and minds."""

from collections.abc import Mapping, Sequence
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from tankarena.agents import BOTS, FULL_SKILL, Bot
from tankarena.envs.observations.features import Viewers
from tankarena.jit import Record
from tankarena.sim.constants import MAX_TANKS, NEVER
from tankarena.sim.rng import Rng
from tankarena.sim.state import EVENTS, Battle

RUNNING, TERMINATED, TRUNCATED = 0, 1, 2  # how an episode has ended: it may have both bits


class Slot(Record):
    """A place in a batch, where one battle follows another."""

    episodes: Rng  # draws each episode's map and keys
    battle: Battle


class Plan(Record):
    """What is the same for every slot."""

    viewers: Viewers  # the caller's seats
    step_limit: int
    steered_count: int
    steered: Annotated[NDArray[np.int32], MAX_TANKS]  # the seat of each column of actions
    bot_count: int
    bot_seats: Annotated[NDArray[np.int32], MAX_TANKS]
    bots: Annotated[NDArray[np.int32], MAX_TANKS]
    skills: Annotated[NDArray[np.int32], MAX_TANKS]  # out of FULL_SKILL
    weighted: int  # a bit for each event that has a weight
    weights: Annotated[NDArray[np.float64], len(EVENTS)]
    opening: Battle


class Report(Record):
    """What one of the caller's seats is told after a step, besides its observation."""

    reward: float
    score: int
    result: np.int16
    alive: bool
    abilities: np.uint8


def set_bots(plan: Plan, bots: Mapping[int, Bot]) -> None:
    """Note which bot has which seat."""
    plan.bot_count = len(bots)
    for index, (seat, bot) in enumerate(bots.items()):
        plan.bot_seats[index], plan.bots[index] = seat, BOTS.index(bot.name)
        plan.skills[index] = round(FULL_SKILL * bot.skill)


def set_plan(plan: Plan, steered: Sequence[int], weights: Mapping[str, float]) -> None:
    """Fill all of a blank plan but its bots, `viewers` and `opening`."""
    plan.step_limit = NEVER
    plan.steered_count, plan.steered[: len(steered)] = len(steered), steered
    for event, weight in weights.items():
        plan.weighted |= 1 << EVENTS.index(event)
        plan.weights[EVENTS.index(event)] = weight
