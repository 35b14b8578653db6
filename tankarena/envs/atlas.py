"""The maps that each slot of a batch draws from."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tankarena.envs.snapshot import raw
from tankarena.maps import Map
from tankarena.sim.arenas import Needs, lay_arenas
from tankarena.sim.state import Arena

Pool = tuple[Map, ...]


class Atlas:
    """Keeps every pool that is in use in one array. A lone pool's is shared between envs.

    Attributes:
        arenas: The pools' maps, one pool after another, with room to spare.
        spans: For each slot, where its pool starts in `arenas` and how long it is.
    """

    def __init__(self, pool: Pool, needs: Needs, playing: NDArray[np.uint64]) -> None:
        """`playing` is a view of the id of each slot's present map."""
        self._needs, self._playing = needs, playing
        self._names: dict[str, str] = {}
        self.spans = np.zeros((len(playing), 2), np.int64)
        self.assign(pool, np.arange(len(playing)))

    def assign(self, pool: Pool, slots: NDArray[Any]) -> None:
        """Give a pool to some slots, listed once each."""
        laid = lay_arenas(pool, self._needs)
        if len(slots) == len(self.spans):
            self.arenas, self._starts, self._used = laid, {pool: 0}, len(pool)
            self._forget_names()
        elif pool not in self._starts:
            if self._used + len(pool) > len(self.arenas):
                self._move_house(len(pool))
            self._append(pool, laid)
        self.spans[slots] = self._starts[pool], len(pool)
        self._names |= {field.id: field.name for field in pool}

    def name_of(self, map_id: str) -> str:
        """Name a map that is in a pool or in play. Any other goes by its id."""
        return self._names.get(map_id, map_id)

    def pools(self) -> list[tuple[Pool, NDArray[Any]]]:
        """Return each pool that is in use, with its slots."""
        by_start = {start: pool for pool, start in self._starts.items()}
        order = np.argsort(self.spans[:, 0], kind="stable")
        starts, firsts = np.unique(self.spans[order, 0], return_index=True)
        groups = np.split(order, firsts[1:])
        return [(by_start[start], slots) for start, slots in zip(starts, groups, strict=True)]

    def _append(self, pool: Pool, laid: NDArray[Any]) -> None:
        raw(self.arenas)[self._used : self._used + len(pool)] = raw(laid)
        self._starts[pool] = self._used
        self._used += len(pool)

    def _move_house(self, extra: int) -> None:
        """Copy the pools in use to an array that is half empty, so that moves stay rare."""
        in_use, old, starts = self.pools(), self.arenas, self._starts
        self.arenas = Arena.zeros(2 * (sum(len(pool) for pool, _ in in_use) + extra))
        self._starts, self._used = {}, 0
        for pool, slots in in_use:
            self.spans[slots, 0] = self._used
            self._append(pool, old[starts[pool] :][: len(pool)])
        self._forget_names()

    def _forget_names(self) -> None:
        playing = (f"{map_id:016x}" for map_id in np.unique(self._playing).tolist())
        kept = (*playing, *(field.id for pool in self._starts for field in pool))
        self._names = {map_id: self._names[map_id] for map_id in kept if map_id in self._names}
