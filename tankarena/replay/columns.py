"""The parts of a `Battle` that a replay keeps for every tick: enough to describe and draw it."""

import functools
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from tankarena.checks import Model
from tankarena.maps.schema import MAX_FLAGS
from tankarena.maps.terrain import FIELD
from tankarena.sim.constants import (
    BONUS_CLASSES,
    BONUS_KINDS,
    LAST_SPOT,
    MAX_SHELLS,
    MAX_STARS,
    MAX_TANKS,
    NOBODY,
)
from tankarena.sim.state import EVENTS, Battle, Terms

LONG_AGO = -1000  # stands for NEVER's negative, which would not pack well

_MOST = 1 << 24
_COUNT, _FLAG, _SPOT, _CELL, _FACING = (0, _MOST), (0, 1), (0, LAST_SPOT), (0, FIELD), (0, 3)
_KIND, _SEAT, _TIME = (0, len(BONUS_KINDS) - 1), (NOBODY, MAX_TANKS - 1), (LONG_AGO, _MOST)
_TANK_COUNTS = (
    "armor", "lives", "reload", "respawn", "spawn_shield", "shield", "flight", "haste", "frozen",
    "exposed", "points", "team_damage", "speed", "damage", "shell_speed", "ricochet", "luck",
    "bonus_time",
)  # fmt: skip

# Each field's lowest and highest value. These keep a forged file from misleading a kernel.
BOUNDS = {
    "tanks": {
        "x": _SPOT, "y": _SPOT, "facing": _FACING, "alive": _FLAG, "hidden": _FLAG,
        "carrying": _FLAG, "sees": (0, (1 << MAX_TANKS) - 1), "hit_by": (0, (1 << MAX_SHELLS) - 1),
        "stars": (0, MAX_STARS), "held": _KIND, "result": (-1, 1), "full_armor": (1, _MOST),
        "destroyed_at": _TIME, "burst_at": _TIME, "burst_x": _CELL, "burst_y": _CELL,
        **dict.fromkeys(_TANK_COUNTS, _COUNT),
    },
    "shells": {"live": _FLAG, "x": _CELL, "y": _CELL, "facing": _FACING, "damage": _COUNT},
    "bonuses": {"kind": _KIND, "x": _SPOT, "y": _SPOT, "stays": _COUNT},
    "bases": {"x": _SPOT, "y": _SPOT, "armor": _COUNT},
    "flags": {
        "x": _SPOT, "y": _SPOT, "carrier": _SEAT, "taker": _SEAT, "waited": _COUNT,
        "returns": _COUNT,
    },
    "wave": {"entered": _COUNT, "reserve": _COUNT},
    "events": dict.fromkeys(EVENTS, _COUNT),
}  # fmt: skip

Count = Annotated[int, Field(ge=0, le=_MOST)]


class Constants(Model):
    """What else is needed, and never changes in a battle."""

    duration: Annotated[int, Field(ge=1, le=_MOST)]
    quota: Count
    base_count: Annotated[int, Field(ge=0, le=2)]
    base_armor: Count
    points_to_win: Count
    lives: Count
    sight_radius: Annotated[int, Field(ge=0, le=2 * FIELD)]
    ranked_by_damage: bool
    flag_count: Annotated[int, Field(ge=0, le=MAX_FLAGS)]


TERMS_KEPT = [name for name in Constants.model_fields if name in Terms.annotations()]


class Columns(NamedTuple):
    """The numbers that are kept of each tick."""

    places: dict[str, slice]  # by names such as "tanks.x": a column for each row of that table
    cells: NDArray[np.int64]  # each column's place in a battle, in 32-bit numbers
    lows: NDArray[np.int64]
    highs: NDArray[np.int64]


def shell_rows(tanks: int) -> list[int]:
    """List the rows of the shell table that so many tanks use."""
    return [*range(tanks), *range(MAX_TANKS, MAX_TANKS + tanks)]


@functools.cache
def columns_for(tanks: int, bases: int, flags: int) -> Columns:
    """Lay the columns out for a battle with so many of each."""
    counts = {"bonuses": len(BONUS_CLASSES), "bases": bases, "flags": flags, "wave": 1}
    numbered = np.arange(Battle.dtype.itemsize // 4, dtype=np.int32).view(Battle.dtype)
    places: dict[str, slice] = {}
    cells: list[int] = []
    bounds: list[tuple[int, int]] = []
    for table, fields in BOUNDS.items():
        rows = shell_rows(tanks) if table == "shells" else list(range(counts.get(table, tanks)))
        for field, (low, high) in fields.items():
            places[f"{table}.{field}"] = slice(len(cells), len(cells) + len(rows))
            cells += numbered[table][field].ravel()[rows].tolist()
            bounds += [(low, tanks - 1 if (low, high) == _SEAT else high)] * len(rows)
    return Columns(places, np.array(cells, np.int64), *np.array(bounds, np.int64).T)
