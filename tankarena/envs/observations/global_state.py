"""The global state for centralized critics: the whole field as red sees it, with nothing hidden."""

import itertools
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from tankarena.envs.observations.fill import fill_bonuses, fill_own, fill_shell
from tankarena.envs.observations.layout import Layout, bonus_columns, table_columns, terrain_columns
from tankarena.envs.observations.sheet import Own, SeenBonuses, SeenShell
from tankarena.jit import Ints, Mask, Record, Records, cells, each, inline, local
from tankarena.maps.terrain import SQUARES
from tankarena.sim.constants import MAX_TANKS
from tankarena.sim.opening import Lineup
from tankarena.sim.state import CENSUS_CHANNELS, Battle, Terms
from tankarena.sim.terrain import census_index

_CENSUS_ROW = SQUARES * CENSUS_CHANNELS


class _TankSheet(Record):
    own: Own[Ints, Mask]
    shells: Annotated[Records[SeenShell[Ints, Mask]], 2]


def state_layout(lineup: Lineup, terms: Terms) -> Layout:
    """Name the numbers of the global state."""
    columns = [terrain_columns(SQUARES), bonus_columns()]
    for name in (seat.name for seat in lineup.seats):
        columns.append(table_columns(Own, name))
        columns.append(table_columns(SeenShell, f"{name}.shells.0", f"{name}.shells.1"))
    return Layout(itertools.chain(*columns), terms)


@inline
def write_state(battle: Battle, factors: NDArray[np.float32], out: NDArray[np.float32]) -> None:
    """Write one battle's state. Shells and bonuses are seen from a hull at (0, 0)."""
    tanks, sheet, bonuses = battle.tanks, local(_TankSheet), local(SeenBonuses)
    zero = tanks.seat * 0
    origin = zero, zero, zero + 1
    fill_own(sheet.own, battle, zero + 1)
    fill_bonuses(bonuses, battle, origin)
    for nth in each(2):
        rows = tanks.seat + nth * MAX_TANKS
        fill_shell(sheet.shells[nth], battle.shells, rows, battle.shells.live[rows], origin)

    for row in each(SQUARES):
        squares, start = battle.terrain.census[census_index(0, row) :], row * _CENSUS_ROW
        for index in range(_CENSUS_ROW):
            out[start + index] = squares[index]
    end = _copy_row(cells(bonuses), 0, out, SQUARES * _CENSUS_ROW)
    for seat in each(battle.terms.tank_count):
        end = _copy_row(cells(sheet), seat, out, end)
    for index in range(len(out)):
        out[index] *= factors[index]


@inline
def _copy_row(table: NDArray[np.int32], row: int, out: NDArray[np.float32], start: int) -> int:
    columns = len(table) // MAX_TANKS
    for column in range(columns):
        out[start + column] = table[column * MAX_TANKS + row]
    return start + columns
