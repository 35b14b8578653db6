"""Names, places and bounds for the numbers in a flat observation."""

import itertools
import typing
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Box

from tankarena.checks import unknown
from tankarena.envs.observations.sheet import (
    DAMAGE_SHOWN,
    LEAD_SHOWN,
    SCORE_SHOWN,
    OnField,
    Scale,
    SeenBonus,
)
from tankarena.jit import Table, inline
from tankarena.sim.constants import BONUS_CLASSES, SIEGE
from tankarena.sim.state import Terms
from tankarena.sim.terrain import CENSUS_FULL

Columns = Iterator[tuple[str, Scale]]


class Layout(Mapping[str, int | slice]):
    """Where each named number lies in a flat array.

    `obs[..., layout["own.armor"]]` is one feature, and `obs[..., layout["rays.up"]]` is a slice
    of all those whose names start so. Iterating gives every feature's full name, in order.
    """

    def __init__(self, columns: Iterable[tuple[str, Scale]], terms: Terms) -> None:
        scales = dict(columns)
        by_rules = {
            "reload": terms.reload,
            "respawn": max(terms.respawn_delay, 2),  # a contested spawn can wait two ticks
            "duration": terms.duration,
            "base_armor": terms.base_armor,
            "score": full_score(terms),
            "lead": full_lead(terms),
        }
        fulls = [by_rules[s.full] if isinstance(s.full, str) else s.full for s in scales.values()]
        self.factors = np.float32(1) / np.maximum(fulls, 1).astype(np.float32)
        self._low = np.array([-scale.signed for scale in scales.values()], np.float32)
        self._indices = {name: index for index, name in enumerate(scales)}

    def space(self) -> Any:
        """Make the `Box` of such arrays."""
        return Box(self._low, np.ones_like(self._low))

    def __getitem__(self, name: str) -> int | slice:
        if name in self._indices:
            return self._indices[name]
        group = [index for key, index in self._indices.items() if key.startswith(f"{name}.")]
        if not group:
            raise KeyError(unknown("feature", name, self._indices))
        return slice(group[0], group[-1] + 1)

    def __iter__(self) -> Iterator[str]:
        return iter(self._indices)

    def __len__(self) -> int:
        return len(self._indices)

    def __repr__(self) -> str:
        groups = itertools.groupby(self, key=lambda name: name.partition(".")[0])
        return f"<Layout {', '.join(f'{key}: {len(list(names))}' for key, names in groups)}>"


@inline
def full_score(terms: Terms) -> int:
    """Return the standing that is shown as 1."""
    if terms.ranked_by_damage:
        return DAMAGE_SHOWN
    if terms.points_to_win or terms.quota:
        return terms.points_to_win or terms.quota
    return terms.base_armor or SCORE_SHOWN


@inline
def full_lead(terms: Terms) -> int:
    """Return the lead that is shown as 1."""
    counts_damage = terms.ranked_by_damage or terms.objective == SIEGE
    return full_score(terms) if counts_damage else min(full_score(terms), LEAD_SHOWN)


def table_columns(table: type[Table[Any, Any]], *prefixes: str) -> Columns:
    """Name a table's columns, once under each prefix."""
    for prefix, (name, annotation) in itertools.product(prefixes, table.annotations().items()):
        yield f"{prefix}.{name}", typing.get_args(annotation)[1]


def bonus_columns() -> Columns:
    """Name the columns of `SeenBonuses`."""
    yield from table_columns(SeenBonus, *(f"bonuses.{name}" for name in BONUS_CLASSES))
    yield from table_columns(OnField, "bonuses.on_field")


def terrain_columns(side: int) -> Columns:
    """Name the census of `side` × `side` squares."""
    signed = Scale(CENSUS_FULL, signed=True)
    scales = {"brick": Scale(CENSUS_FULL), "barrier": signed, "surface": signed}
    for row, column, (name, scale) in itertools.product(range(side), range(side), scales.items()):
        yield f"terrain.{row}.{column}.{name}", scale
