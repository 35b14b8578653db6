"""The global state for centralized critics: the whole field as red sees it, with nothing hidden."""

import itertools
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from tankarena.envs.observations.fill import Origin, fill_bonuses, fill_own, fill_shell
from tankarena.envs.observations.layout import Layout, bonus_columns, table_columns, terrain_columns
from tankarena.envs.observations.objectives import fill_base, fill_flag
from tankarena.envs.observations.sheet import Own, SeenBase, SeenBonuses, SeenFlag, SeenShell
from tankarena.jit import Ints, Mask, Record, Records, cells, each, inline, local
from tankarena.maps.schema import MAX_FLAGS
from tankarena.maps.terrain import SQUARES
from tankarena.sim.constants import FLAGS, MAX_TANKS
from tankarena.sim.lineup import Lineup
from tankarena.sim.state import CENSUS_CHANNELS, Battle, Terms
from tankarena.sim.terrain import census_index

_CENSUS_ROW = SQUARES * CENSUS_CHANNELS


class _TankSheet(Record):
    own: Own[Ints, Mask]
    shells: Annotated[Records[SeenShell[Ints, Mask]], 2]


def state_layout(lineup: Lineup, terms: Terms) -> Layout:
    """Name the numbers of the global state."""
    columns = [terrain_columns(SQUARES), bonus_columns()]
    teams = lineup.team_names[: terms.base_count]
    columns.append(table_columns(SeenBase, *(f"bases.{team}" for team in teams)))
    if terms.objective == FLAGS:
        columns.append(table_columns(SeenFlag, *(f"flags.{n}" for n in range(MAX_FLAGS))))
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
    end = _write_objectives(battle, origin, out, end)
    for seat in each(battle.terms.tank_count):
        end = _copy_row(cells(sheet), seat, out, end)
    for index in range(len(out)):
        out[index] *= factors[index]


@inline
def _write_objectives(battle: Battle, origin: Origin, out: NDArray[np.float32], end: int) -> int:
    """Write them as the first seat would see them from `origin`."""
    base, flag, zero = local(SeenBase), local(SeenFlag), battle.tanks.seat * 0
    for team in each(battle.terms.base_count):
        fill_base(base, battle, zero + team, origin)
        end = _copy_row(cells(base), 0, out, end)
    for row in each(MAX_FLAGS * (battle.terms.objective == FLAGS)):
        rows = zero + row
        fill_flag(flag, battle, rows, rows < battle.sites.flag_count, ~zero, origin)
        end = _copy_row(cells(flag), 0, out, end)
    return end


@inline
def _copy_row(table: NDArray[np.int32], row: int, out: NDArray[np.float32], start: int) -> int:
    columns = len(table) // MAX_TANKS
    for column in range(columns):
        out[start + column] = table[column * MAX_TANKS + row]
    return start + columns
