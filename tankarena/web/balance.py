"""Tries a map out: equal bots play many matches on it."""

import numpy as np
from pydantic import BaseModel, Field

from tankarena.agents import Bot
from tankarena.envs.episodes import Episodes
from tankarena.envs.options import set_up
from tankarena.envs.plan import RUNNING
from tankarena.envs.scenarios import Scenario
from tankarena.evaluation.intervals import rate_of
from tankarena.maps import Map
from tankarena.maps.heat import heat_of
from tankarena.maps.terrain import HALF_SQUARES
from tankarena.sim.constants import HULL, MISSIONS, TICKS_PER_SECOND

_TICKS_PER_LOOK = 5

Heat = list[list[float]]


class Balance(BaseModel):
    """How the matches went."""

    matches: int
    red: int = Field(description="Its wins.")
    draws: int
    blue: int
    red_share: tuple[float, float, float] | None = Field(
        description="Of the decided matches, with the low and high ends of its 95% interval."
    )
    seconds: float = Field(description="A match's mean length.")
    presence: Heat = Field(description="Tank-seconds a match over each half-square, as [y][x].")
    deaths: Heat = Field(description="Tanks destroyed a match over each half-square.")


def has_two_sides(scenario: Scenario) -> bool:
    """Tell whether red and blue have the same task."""
    return not scenario.lineup.free_for_all and scenario.objective not in MISSIONS


def measure_balance(field: Map, scenario: Scenario, bot: Bot, matches: int, seed: int) -> Balance:
    """Play the matches of seeds from `seed` on, each to its end."""
    if not has_two_sides(scenario):
        raise ValueError(f"{scenario.name} has no two equal sides to compare.")
    setup = set_up(scenario, {"maps": field, "seats": {"all": bot}, "frame_skip": _TICKS_PER_LOOK})
    episodes = Episodes(setup, matches)
    episodes.reset(range(seed, seed + matches), None)
    battles = episodes.battles()
    presence, deaths = np.zeros((2, HALF_SQUARES, HALF_SQUARES))
    while len(playing := episodes.active):
        episodes.play_on()
        x, y, alive = (battles["tanks"][name][playing].ravel() for name in ("x", "y", "alive"))
        centres = x + HULL // 2, y + HULL // 2
        presence += heat_of(*centres, alive * _TICKS_PER_LOOK / TICKS_PER_SECOND)
        deaths += heat_of(*centres, battles["events"]["deaths"][playing].ravel())
        episodes.active = np.flatnonzero(episodes.endings == RUNNING)
    results = battles["tanks"]["result"][:, 0]
    decided = results[results != 0]
    share = rate_of(decided > 0, np.arange(len(decided))) if len(decided) else None
    return Balance(
        matches=matches,
        red=int(sum(results > 0)),
        draws=int(sum(results == 0)),
        blue=int(sum(results < 0)),
        red_share=share,
        seconds=battles["tick"].mean() / TICKS_PER_SECOND,
        presence=(presence / matches).round(4).tolist(),
        deaths=(deaths / matches).round(4).tolist(),
    )
