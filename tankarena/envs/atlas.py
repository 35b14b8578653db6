"""The maps that each slot of a batch draws from."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tankarena.jit import raw
from tankarena.maps import Map
from tankarena.sim.arenas import Needs, lay_arenas, shared_arenas
from tankarena.sim.state import Arena

Pool = tuple[Map, ...]


class Atlas:
    """Keeps each map that is in use once, in one array. A lone pool's is shared between envs.

    Attributes:
        arenas: The maps, with room to spare.
        choices: The pools, one after another, as rows of `arenas`.
        maps: Those in a pool or in play, by id.
        spans: For each slot, where its pool starts in `choices` and how long it is.
    """

    def __init__(self, pool: Pool, needs: Needs, playing: NDArray[np.uint64]) -> None:
        """`playing` is a view of the id of each slot's present map."""
        self._needs, self._playing = needs, playing
        self.maps: dict[str, Map] = {}
        self.spans = np.zeros((len(playing), 2), np.int64)
        self.assign(pool, np.arange(len(playing)))

    def assign(self, pool: Pool, slots: NDArray[Any]) -> None:
        """Give a pool to some slots, listed once each."""
        if len(slots) == len(self.spans):
            self.arenas, self.choices = shared_arenas(pool, self._needs), np.arange(len(pool))
            self._rows = {field.id: row for row, field in enumerate(pool)}
            self._starts = {pool: 0}
            self._arenas_used = self._choices_used = len(pool)
            self._forget_maps()
        elif pool not in self._starts:
            self._add(pool)
        self.spans[slots] = self._starts[pool], len(pool)
        self.maps |= {field.id: field for field in pool}

    def name_of(self, map_id: str) -> str:
        """Name a map that is in a pool or in play. Any other goes by its id."""
        return self.maps[map_id].name if map_id in self.maps else map_id

    def in_play(self) -> dict[str, Map]:
        """Return the known maps that some slot is on, by id."""
        ids = (f"{map_id:016x}" for map_id in np.unique(self._playing).tolist())
        return {map_id: self.maps[map_id] for map_id in ids if map_id in self.maps}

    def pools(self) -> list[tuple[Pool, NDArray[Any]]]:
        """Return each pool that is in use, with its slots."""
        by_start = {start: pool for pool, start in self._starts.items()}
        order = np.argsort(self.spans[:, 0], kind="stable")
        starts, firsts = np.unique(self.spans[order, 0], return_index=True)
        groups = np.split(order, firsts[1:])
        return [(by_start[start], slots) for start, slots in zip(starts, groups, strict=True)]

    def _add(self, pool: Pool) -> None:
        new = tuple(dict.fromkeys(field for field in pool if field.id not in self._rows))
        laid = lay_arenas(new, self._needs)
        arenas_fit = self._arenas_used + len(new) <= len(self.arenas)
        if not arenas_fit or self._choices_used + len(pool) > len(self.choices):
            self._move_house(pool)
        self._store([field.id for field in new], laid)
        self._list(pool)

    def _store(self, ids: list[str], arenas: NDArray[Any]) -> None:
        raw(self.arenas)[self._arenas_used :][: len(ids)] = raw(arenas)
        self._rows |= {map_id: row for row, map_id in enumerate(ids, self._arenas_used)}
        self._arenas_used += len(ids)

    def _list(self, pool: Pool) -> None:
        self.choices[self._choices_used :][: len(pool)] = [self._rows[field.id] for field in pool]
        self._starts[pool] = self._choices_used
        self._choices_used += len(pool)

    def _move_house(self, coming: Pool) -> None:
        """Copy what is still wanted to arrays that are half empty, so that moves stay rare."""
        in_use = self.pools()
        wanted = [field.id for pool, _ in in_use for field in pool] + [field.id for field in coming]
        kept = [map_id for map_id in dict.fromkeys(wanted) if map_id in self._rows]
        arenas = raw(self.arenas)[[self._rows[map_id] for map_id in kept]]
        self.arenas = Arena.zeros(2 * len(set(wanted)))
        self.choices = np.zeros(2 * len(wanted), np.int64)
        self._rows, self._starts, self._arenas_used, self._choices_used = {}, {}, 0, 0
        self._store(kept, arenas)
        for pool, slots in in_use:
            self.spans[slots, 0] = self._choices_used
            self._list(pool)
        self._forget_maps()

    def _forget_maps(self) -> None:
        self.maps = self.in_play() | {key: self.maps[key] for key in self._rows if key in self.maps}
