"""The "features" observation: the terrain around a viewer, then its row of the sheet."""

import itertools
from collections.abc import Sequence
from typing import Annotated, cast

import numpy as np
from numpy.typing import NDArray

from tankarena.envs.observations.fill import fill_bonuses, fill_other, fill_own
from tankarena.envs.observations.layout import Layout, bonus_columns, table_columns, terrain_columns
from tankarena.envs.observations.objectives import fill_objectives
from tankarena.envs.observations.rays import cast_at_tanks, cast_at_terrain, watch_shells
from tankarena.envs.observations.sheet import (
    NEAREST_FLAGS,
    NEAREST_SHELLS,
    Own,
    Ray,
    SeenFlag,
    SeenShell,
    SeenTank,
    Sheet,
    SightedBase,
)
from tankarena.envs.traffic import Upcoming, fetch, fetch_objectives
from tankarena.jit import (
    BLOCK,
    Mask,
    Record,
    bits_of,
    cells,
    each,
    inline,
    load,
    load_rows,
    local,
    minimum,
    reordered,
    store,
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
_COLUMN_BYTES = 4 * MAX_TANKS
_SHEET_COLUMNS = Sheet.dtype.itemsize // _COLUMN_BYTES
_UNWATCHED = -1
# One row of the window from right to left, and the spare lane.
_ROW_TURNED = (*np.arange(_WINDOW_ROW).reshape(WINDOW, -1)[::-1].ravel().tolist(), 0)


class Viewers(Record):
    """Whose observations to write, and how each sees the battle."""

    count: int
    first_column: int  # of the sheet
    seats: Annotated[NDArray[np.int32], MAX_TANKS]  # ascending, which is the order of the output
    places: Annotated[NDArray[np.int32], MAX_TANKS]  # in the output, by seat
    signs: Annotated[NDArray[np.int32], MAX_TANKS]  # by seat
    others: Annotated[NDArray[np.int32], (MAX_TANKS - 1) * MAX_TANKS]  # [nth other, seat]
    factors: Annotated[NDArray[np.float32], _SHEET_COLUMNS]


def is_turned(lineup: Lineup, seat: int) -> bool:
    """Tell whether a seat sees the field, and acts on it, turned by half."""
    return not lineup.free_for_all and lineup.seats[seat].team == 1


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
        table_columns(SeenTank, *(f"tanks.{n}" for n in range(len(lineup.seats) - 1))),
    )
    return Layout(columns, terms)


def set_viewers(viewers: Viewers, lineup: Lineup, layout: Layout, seats: Sequence[int]) -> None:
    """Fill a blank record. A viewer sees its teammates first, each group from its own seat on."""
    viewers.count = len(seats)
    viewers.seats[: len(seats)] = seats
    viewers.places[:] = [seats.index(s) if s in seats else _UNWATCHED for s in range(MAX_TANKS)]
    viewers.factors[: len(layout) - _WINDOW_SIZE] = layout.factors[_WINDOW_SIZE:]
    before_own = cast(slice, layout["own"]).start - _WINDOW_SIZE
    viewers.first_column = Sheet.offset_of("own") // _COLUMN_BYTES - before_own
    teams = [seat.team for seat in lineup.seats]
    for seat, team in enumerate(teams):
        viewers.signs[seat] = -1 if is_turned(lineup, seat) else 1
        after = [*range(seat + 1, len(teams)), *range(seat)]
        order = [s for s in after if teams[s] == team] + [s for s in after if teams[s] != team]
        viewers.others[seat::MAX_TANKS][: len(order)] = order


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
    for nth in each(battle.terms.tank_count - 1):
        fill_other(sheet.others[nth], tanks, load(viewers.others, nth * MAX_TANKS, MAX_TANKS), sign)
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
