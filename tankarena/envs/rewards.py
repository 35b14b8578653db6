"""Rewards, which are all computed from event counts."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tankarena.checks import choose, number
from tankarena.sim.state import EVENTS

Events: TypeAlias = dict[str, NDArray[np.int32]]  # each (battles, seats)
RewardFunction: TypeAlias = Callable[[Events], ArrayLike]
RewardChoice: TypeAlias = str | Mapping[str, float] | RewardFunction
Rewards: TypeAlias = dict[str, float] | RewardFunction

MAX_WEIGHT = 1e9
_RESULT = {"win": 1.0, "loss": -1.0}


def shaped(point: float, damage: float) -> dict[str, float]:
    """Weigh the result, points and damage. Kills, which tanks can share, would not sum to zero."""
    gains = {"points_won": point, "damage_dealt": damage}
    return _RESULT | gains | {"points_lost": -point, "damage_taken": -damage}


def resolve_rewards(choice: RewardChoice, default: RewardChoice) -> Rewards:
    """Check a user's choice, and return a function or each event's weight."""
    if callable(choice):
        return choice
    if not isinstance(choice, Mapping):
        named = choose("reward", choice, {"default": default, "sparse": _RESULT})
        return resolve_rewards(named, default)
    for event in choice:
        choose("event", event, dict.fromkeys(EVENTS))
    return {
        event: number(f"rewards: The weight of {event!r}", weight, -MAX_WEIGHT, MAX_WEIGHT)
        for event, weight in choice.items()
    }


def call_reward_function(function: RewardFunction, events: Events) -> NDArray[np.float64]:
    """Call a user's reward function, and check its answer."""
    shape = events[EVENTS[0]].shape
    rewards = np.asarray(function(events), np.float64)
    if rewards.shape != shape:
        raise ValueError(f"The reward function must return shape {shape}, not {rewards.shape}.")
    if not (abs(rewards) <= np.finfo(np.float32).max).all():
        raise ValueError("The reward function returned NaN, infinity or more than a float32 holds.")
    return rewards
