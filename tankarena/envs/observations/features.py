"""The "features" observation: the terrain around a viewer, then its row of the sheet."""

import itertools
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from tankarena.envs.observations.fill import fill_bonuses, fill_others, fill_own
from tankarena.envs.observations.layout import Layout, bonus_columns, table_columns, terrain_columns
from tankarena.envs.observations.objectives import fill_objectives
from tankarena.envs.observations.rays import cast_at_tanks, cast_at_terrain, watch_shells
from tankarena.envs.observations.sheet import (
    NEAREST_FLAGS,
    NEAREST_SHELLS,
    Aim,
    Own,
    Ray,
    SeenFlag,
    SeenShell,
    SeenTank,
    Sheet,
    SightedBase,
)
from tankarena.envs.observations.viewers import COLUMN_BYTES, Viewers
from tankarena.envs.traffic import Upcoming, fetch, fetch_objectives
from tankarena.jit import (
    BLOCK,
    Mask,
    bits_of,
    cells,
    each,
    entry_point,
    inline,
    load,
    load_rows,
    local,
    minimum,
    reordered,
    store,
    typed,
    where,
)
from tankarena.maps.terrain import HALF_SQUARE, SQUARE
from tankarena.sim.constants import FACINGS, FLAGS, MAX_TANKS
from tankarena.sim.lineup import Lineup
from tankarena.sim.state import CENSUS_CHANNELS, Battle, Terms
from tankarena.sim.terrain import CENSUS_FULL, census_index

WINDOW = 5  # squares on a side
_WINDOW_ROW = WINDOW * CENSUS_CHANNELS
_WINDOW_SIZE = WINDOW * _WINDOW_ROW
# One row of the window from right to left, and the spare lane.
_ROW_TURNED = (*np.arange(_WINDOW_ROW).reshape(WINDOW, -1)[::-1].ravel().tolist(), 0)


def feature_layout(lineup: Lineup, terms: Terms) -> Layout:
    """Name the features that a seat of this lineup sees."""
    has_flags = terms.objective == FLAGS
    columns = itertools.chain(
        terrain_columns(WINDOW),
        table_columns(SeenFlag, *(f"flags.{n}" for n in range(NEAREST_FLAGS) if has_flags)),
        table_columns(
            SightedBase, *(f"bases.{side}" for side in ("own", "enemy") if terms.base_count)
        ),
        table_columns(Own, "own"),
        table_columns(Ray, *(f"rays.{facing}" for facing in FACINGS)),
        table_columns(SeenShell, *(f"shells.{n}" for n in range(NEAREST_SHELLS))),
        bonus_columns(),
        table_columns(Aim, "aim"),
        table_columns(SeenTank, *(f"tanks.{n}" for n in range(len(lineup.seats) - 1))),
    )
    return Layout(columns, terms)


def set_columns(viewers: Viewers, layout: Layout) -> None:
    """Note which stretch of the sheet the viewers get, and how it is scaled."""
    viewers.factors[: len(layout) - _WINDOW_SIZE] = layout.factors[_WINDOW_SIZE:]
    before_own = cast(slice, layout["own"]).start - _WINDOW_SIZE
    viewers.first_column = Sheet.offset_of("own") // COLUMN_BYTES - before_own


@entry_point
def write_features(
    chosen: NDArray[np.int64],
    viewers: NDArray[Any],
    battles: NDArray[Any],
    out: NDArray[np.float32],
) -> None:
    """Write what the viewers see in the chosen battles."""
    for position in range(len(chosen)):
        index, later = chosen[position], chosen[min(position + 1, len(chosen) - 1)]
        upcoming = Upcoming(typed(battles, Battle)[later], out[later])
        observe(typed(battles, Battle)[index], typed(viewers, Viewers)[0], out[index], upcoming)


@inline
def observe(battle: Battle, viewers: Viewers, out: NDArray[np.float32], upcoming: Upcoming) -> None:
    """Write each viewer's features into its row of `out`."""
    tanks, sheet = battle.tanks, local(Sheet)
    sign, watching = load(viewers.signs, 0, MAX_TANKS), load(viewers.places, 0, MAX_TANKS) >= 0
    only_viewer = where(viewers.count == 1, viewers.seats[0], -1)
    cast_at_terrain(sheet, battle, watching, only_viewer, sign < 0)
    fetch(upcoming, 3)
    cast_at_tanks(sheet, tanks, sign, only_viewer)
    fetch(upcoming, 4)
    watch_shells(sheet, battle, sign, only_viewer)
    fetch(upcoming, 5)
    fill_own(sheet.own, battle, sign)
    fill_bonuses(sheet.bonuses, battle, (tanks.x, tanks.y, sign))
    if battle.terms.base_count:
        fetch_objectives(upcoming)
        fill_objectives(sheet, battle, sign)
    fetch(upcoming, 6)
    fill_others(sheet, battle, sign)
    fetch(upcoming, 7)
    for place in each(viewers.count):
        seat = viewers.seats[place]
        _write_window(battle, seat, viewers.signs[seat] < 0, out[place])
    fetch(upcoming, 8)
    _write_sheet(sheet, viewers, watching, out)
    fetch(upcoming, 9)


@inline
def _write_window(battle: Battle, seat: int, turned: bool, out: NDArray[np.float32]) -> None:
    """Each row spills one number past its end, which the next write covers."""
    tank, census, factor = battle.tanks[seat], battle.terrain.census, np.float32(1 / CENSUS_FULL)
    column = (tank.x + HALF_SQUARE - turned) // SQUARE  # halfway goes right and down, as seen
    row = (tank.y + HALF_SQUARE - turned) // SQUARE
    for y in range(WINDOW):
        dy = where(turned, WINDOW // 2 - y, y - WINDOW // 2)
        squares = load(census, census_index(column - WINDOW // 2, row + dy), BLOCK)
        if turned:
            squares = reordered(squares, _ROW_TURNED)
        store(out, y * _WINDOW_ROW, squares * factor)


@inline
def _write_sheet(sheet: Sheet, viewers: Viewers, watching: Mask, out: NDArray[np.float32]) -> None:
    columns, seats = out.shape[1] - _WINDOW_SIZE, bits_of(watching)
    for block in each((columns + BLOCK - 1) // BLOCK):
        column = minimum(block * BLOCK, columns - BLOCK)  # the last block steps back to fit
        rows = load_rows(cells(sheet), viewers.first_column + column)
        factors = load(viewers.factors, column, BLOCK)
        place = 0
        for seat in range(MAX_TANKS):
            if seats >> seat & 1:
                store(out[place], _WINDOW_SIZE + column, rows[seat] * factors)
                place += 1
