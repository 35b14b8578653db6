"""The table of events: who did what to whom, where and when."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tankarena.analysis.rows import Rows, gather
from tankarena.replay import Replay, Replays
from tankarena.replay.columns import shell_rows
from tankarena.replay.timeline import Timeline
from tankarena.sim.constants import BONUS, BONUS_KINDS, HULL, NO_BONUS, NOBODY, SHELL
from tankarena.sim.state import EVENTS

Numbers = NDArray[Any]

_NO_BONUS = NO_BONUS - 1  # as a category's code
_WHERE_THE_SHELL_BURST = ("pieces_destroyed", "base_damage_dealt")
_IN_DETAIL = ("damage_dealt", "damage_taken", "kills", "deaths", "bonuses_taken")


class _Incidents(NamedTuple):
    """Rows of one event."""

    event: str
    tick: Numbers
    tank: Numbers
    place: tuple[Numbers, Numbers]
    amount: Numbers | int = 1
    other: Numbers | int = NOBODY
    bonus: Numbers | int = _NO_BONUS


def events(replays: Replays) -> pd.DataFrame:
    """Return a row for each thing that happened, in order.

    `event` is one of `tankarena.EVENTS`, and a tank's `amount`s add up to the env's count of it.
    """
    return gather(replays, _rows, {"event": EVENTS, "bonus": BONUS_KINDS[1:]})


def _rows(replay: Replay) -> Rows:
    timeline = replay.timeline
    groups = [*_counted(timeline), *_hits(timeline), _pick_ups(timeline)]
    table, start = np.empty((8, sum(len(group.tick) for group in groups)), np.int32), 0
    for event, tick, tank, (x, y), amount, other, bonus in groups:
        for column, values in enumerate(
            (tick, EVENTS.index(event), tank, other, x, y, amount, bonus)
        ):
            table[column, start : start + len(tick)] = values
        start += len(tick)
    order = np.argsort(table[0] * len(EVENTS) + table[1], kind="stable")
    columns = "tick", "event", "tank", "other", "x", "y", "amount", "bonus"
    return dict(zip(columns, table[:, order], strict=True))


def _centres(timeline: Timeline, prefix: str, rows: Numbers, ticks: Numbers, size: int) -> Any:
    return tuple(timeline[f"{prefix}{axis}"][rows, ticks] + size // 2 for axis in "xy")


def _where_set(counts: Numbers) -> tuple[Numbers, Numbers]:
    """Like `nonzero`, but several times quicker."""
    rows, ticks = np.divmod(np.flatnonzero(counts != 0), counts.shape[1])
    return rows, ticks


def _counted(timeline: Timeline) -> Iterator[_Incidents]:
    """Yield the events of which no more is known than their counts."""
    for event in (event for event in EVENTS if event not in _IN_DETAIL):
        counts = timeline[f"events.{event}"]
        seats, ticks = _where_set(counts)
        prefix, size = (
            ("tanks.burst_", SHELL) if event in _WHERE_THE_SHELL_BURST else ("tanks.", HULL)
        )
        place = _centres(timeline, prefix, seats, ticks, size)
        yield _Incidents(event, ticks, seats, place, counts[seats, ticks])


def _hits(timeline: Timeline) -> Iterator[_Incidents]:
    """Yield damage, kills and deaths, from which shells hit whom."""
    teams = np.array([seat.team for seat in timeline.game.lineup.seats])
    struck, when = _where_set(timeline["tanks.hit_by"])
    hit, shells = np.nonzero(
        timeline["tanks.hit_by"][struck, when, None] >> shell_rows(len(teams)) & 1
    )
    victims, ticks, shooters = struck[hit], when[hit], shells % len(teams)
    damage, (x, y) = (
        timeline["shells.damage"][shells, ticks],
        _centres(timeline, "shells.", shells, ticks, SHELL),
    )
    yield _Incidents("damage_taken", ticks, victims, (x, y), damage, shooters)
    foe = teams[shooters] != teams[victims]
    yield _Incidents(
        "damage_dealt", ticks[foe], shooters[foe], (x[foe], y[foe]), damage[foe], victims[foe]
    )

    def where_it_fell(rows: Numbers) -> Any:
        is_back = timeline["tanks.alive"][victims[rows], ticks[rows]]  # with no respawn delay
        return _centres(timeline, "tanks.", victims[rows], ticks[rows] - is_back, HULL)

    fatal = np.flatnonzero(timeline["events.deaths"][victims, ticks])
    fatal = fatal[np.argsort(~foe[fatal], kind="stable")]  # a death names an enemy, if it can
    deaths = fatal[np.unique(hit[fatal], return_index=True)[1]]
    yield _Incidents(
        "deaths", ticks[deaths], victims[deaths], where_it_fell(deaths), 1, shooters[deaths]
    )
    kills = fatal[foe[fatal]]
    kills = kills[np.unique(hit[kills] * len(teams) + shooters[kills], return_index=True)[1]]
    yield _Incidents(
        "kills", ticks[kills], shooters[kills], where_it_fell(kills), 1, victims[kills]
    )


def _pick_ups(timeline: Timeline) -> _Incidents:
    """Find which bonuses a tank took: those that it touched, and that then were gone."""
    counts = timeline["events.bonuses_taken"]
    seats, ticks = _where_set(counts)
    kinds, stays = (timeline[f"bonuses.{name}"][:, ticks - 1] for name in ("kind", "stays"))
    gaps = (
        timeline[f"bonuses.{a}"][:, ticks - 1] - timeline[f"tanks.{a}"][seats, ticks] for a in "xy"
    )
    gone = (kinds != NO_BONUS) & (timeline["bonuses.kind"][:, ticks] == NO_BONUS)
    touched = np.maximum(*map(np.abs, gaps)) < BONUS
    likeliest = np.argsort(-(4 * gone + 2 * touched + (stays > 1)), axis=0, kind="stable")
    row, rank = np.nonzero(np.arange(len(kinds)) < counts[seats, ticks, None])
    classes = likeliest[rank, row]
    place = _centres(timeline, "bonuses.", classes, ticks[row] - 1, BONUS)
    return _Incidents("bonuses_taken", ticks[row], seats[row], place, bonus=kinds[classes, row] - 1)
