"""Every state of one battle, in a form that needs no simulator."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tankarena.art.images import enlarged
from tankarena.jit import copied, typed
from tankarena.maps.terrain import STOPS_SHELLS, Grid
from tankarena.replay.columns import TERMS_KEPT, Columns, Constants, columns_for
from tankarena.replay.game import Game, Outcome
from tankarena.sim.constants import MAX_SHELLS, MAX_TANKS, OBJECTIVES
from tankarena.sim.state import NO_TEAM, Battle
from tankarena.sim.terrain import show_standing


@dataclass(frozen=True, eq=False)
class Timeline:
    """`timeline["tanks.x"]` is indexed by seat, and then by the number of ticks played.

    Attributes:
        values: By column and tick.
        terrain: The kinds at the start, with wall under solid bases.
        fallen_at: For each piece, [y, x], the tick after which it is gone; or else 0.
    """

    game: Game
    map_id: str
    constants: Constants
    values: NDArray[np.int32]
    terrain: Grid
    fallen_at: NDArray[np.int32]

    @property
    def columns(self) -> Columns:
        """Where each name lies in `values`."""
        constants = self.constants
        return columns_for(sum(self.game.team_sizes), constants.base_count, constants.flag_count)

    @property
    def ticks(self) -> int:
        """How many were played."""
        return int(self.values.shape[1]) - 1

    def __getitem__(self, name: str) -> NDArray[np.int32]:
        return self.values[self.columns.places[name]]

    def outcome_at(self, tick: int) -> Outcome:
        """Sum the battle up as it stood."""
        tallies = (self[f"tanks.{name}"][:, tick].tolist() for name in Outcome._fields[1:])
        return Outcome(self._is_over(tick), *tallies)

    def staged(self, tick: int) -> NDArray[Any]:
        """Return an array of one `Battle` that can be described and drawn, but not played on."""
        battles = copied(self._stage)
        battles.view(np.int32)[self.columns.cells] = self.values[:, tick]
        battle = typed(battles, Battle)[0]
        battle.tick, battle.over = tick, self._is_over(tick)
        show_standing(battle.terrain, self._stands_until > tick)
        return battles

    def _is_over(self, tick: int) -> bool:
        return any(self[f"events.{result}"][0, tick] for result in ("win", "draw", "loss"))

    @functools.cached_property
    def _stands_until(self) -> NDArray[np.int32]:
        built = np.isin(enlarged(self.terrain, 2), STOPS_SHELLS)
        return np.where(self.fallen_at > 0, self.fallen_at, self.ticks + 1) * built

    @functools.cached_property
    def _stage(self) -> NDArray[Any]:
        """A battle with all that stays the same."""
        battles, lineup = Battle.zeros(1), self.game.lineup
        battle = typed(battles, Battle)[0]
        for name in TERMS_KEPT:
            setattr(battle.terms, name, getattr(self.constants, name))
        battle.sites.flag_count = self.constants.flag_count
        battle.terms.objective = OBJECTIVES.index(self.game.objective)
        battle.terms.tank_count, battle.terms.free_for_all = len(lineup.seats), lineup.free_for_all
        teams = [seat.team for seat in lineup.seats] + [NO_TEAM] * (MAX_TANKS - len(lineup.seats))
        battle.tanks.seat, battle.tanks.team = np.arange(MAX_TANKS), np.array(teams)
        battle.shells.owner = np.arange(MAX_SHELLS) % MAX_TANKS
        battle.shells.team = np.resize(teams, MAX_SHELLS)
        battle.sites.map_id = np.uint64(int(self.map_id, 16))
        points = np.column_stack([self["flags.x"][:, 0], self["flags.y"][:, 0]])
        battle.sites.flags[: len(points)] = points
        battle.terrain.kinds[:] = self.terrain
        return battles
