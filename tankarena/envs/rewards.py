"""Rewards, which are all computed from event counts."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tankarena.checks import choose
from tankarena.envs.scenarios import Scenario
from tankarena.sim.state import EVENTS

Events: TypeAlias = dict[str, NDArray[np.int32]]  # each (battles, seats)
RewardFunction: TypeAlias = Callable[[Events], ArrayLike]
RewardChoice: TypeAlias = str | Mapping[str, float] | RewardFunction

MAX_WEIGHT = 1e9
_RESULT = {"win": 1.0, "loss": -1.0}
# Points and not kills: two tanks can share a kill, which would break the zero sum.
_SHAPING = {"points_won": 0.2, "points_lost": -0.2, "damage_dealt": 0.001, "damage_taken": -0.001}


def reward_weights(choice: RewardChoice, scenario: Scenario) -> dict[str, float]:
    """Return each event's weight. A function has none, as it replaces the weighted sum."""
    if callable(choice):
        return {}
    if not isinstance(choice, Mapping):
        shaping = {event: round(w * scenario.shaping, 12) for event, w in _SHAPING.items()}
        named = {"default": _RESULT | shaping, "sparse": _RESULT}
        return dict(choose("reward", choice, named))
    for event, weight in choice.items():
        choose("event", event, dict.fromkeys(EVENTS))
        if not (
            isinstance(weight, int | float | np.integer | np.floating) and abs(weight) <= MAX_WEIGHT
        ):
            raise ValueError(
                f"rewards: The weight of {event!r} must be a number within ±{MAX_WEIGHT:g}, "
                f"not {weight!r}."
            )
    return {event: float(weight) for event, weight in choice.items()}


def call_reward_function(function: RewardFunction, events: Events) -> NDArray[np.float64]:
    """Call a user's reward function, and check its answer."""
    shape = events[EVENTS[0]].shape
    rewards = np.asarray(function(events), np.float64)
    if rewards.shape != shape:
        raise ValueError(f"The reward function must return shape {shape}, not {rewards.shape}.")
    if not (abs(rewards) <= np.finfo(np.float32).max).all():
        raise ValueError("The reward function returned NaN, infinity or more than a float32 holds.")
    return rewards
