"""The records that the compiled loop works on, besides battles and minds."""

from collections.abc import Mapping, Sequence
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from tankarena.envs.observations.viewers import Viewers
from tankarena.jit import Record
from tankarena.sim.constants import MAX_TANKS
from tankarena.sim.rng import Rng
from tankarena.sim.state import EVENTS, Battle

RUNNING, TERMINATED, TRUNCATED = 0, 1, 2  # how an episode has ended: it may have both bits


class Slot(Record):
    """A place in a batch, where one battle follows another."""

    episodes: Rng  # draws each episode's map and keys
    seed: np.uint64  # that stream's state before this episode
    cut_at: int  # the tick at which a staggered episode is truncated
    battle: Battle


class Part(Record):
    """Who has one seat of one slot: a bot, a guest, or else the caller."""

    bot: int  # a place in BOTS, or NOBODY
    skill: int  # out of FULL_SKILL
    guest: int  # its key, or NOBODY
    member: int  # its place in `pool_names`, or NOBODY if it was not drawn from a pool


class Plan(Record):
    """What is the same for every slot."""

    viewers: Viewers  # the caller's seats
    tick_limit: int
    frame_skip: int
    staggered: bool  # some slot may have a `cut_at`
    recording: bool
    stickiness: float
    steered_count: int
    steered: Annotated[NDArray[np.int32], MAX_TANKS]  # the seat of each column of actions
    bot_count: int
    bot_seats: Annotated[NDArray[np.int32], MAX_TANKS]  # those that a bot may have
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


def set_seating(plan: Plan, steered: Sequence[int], bot_seats: Sequence[int]) -> None:
    """Note which seats get their actions from Python, and which may have a bot."""
    plan.steered_count, plan.steered[: len(steered)] = len(steered), steered
    plan.bot_count, plan.bot_seats[: len(bot_seats)] = len(bot_seats), bot_seats


def set_weights(plan: Plan, weights: Mapping[str, float]) -> None:
    """Note what each event pays."""
    for event, weight in weights.items():
        plan.weighted |= 1 << EVENTS.index(event)
        plan.weights[EVENTS.index(event)] = weight
