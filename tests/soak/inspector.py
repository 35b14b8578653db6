"""Checks the invariants in every battle of a batch. It shares no code with the simulator."""

from collections import namedtuple

import numba
import numpy as np

from tankarena.maps.terrain import WATER

Tanks = namedtuple(
    "Tanks", "x y alive armor full_armor lives stars shells flight carrying points result hidden"
)
Shells = namedtuple("Shells", "x y live owner")
Events = namedtuple("Events", "deaths points_won win draw loss")
Flags = namedtuple("Flags", "x y carrier")
Before = namedtuple("Before", "x y alive points solid")

FAULTS = (
    "none",
    "a tank or shell has left the field",
    "a tank or shell is inside terrain that stops it",
    "two tanks overlap",
    "a tank's numbers are out of range",
    "a tank has miscounted its shells",
    "a tank has jumped",
    "the events do not account for the points",
    "the results do not match the ending",
    "a flag and its carrier disagree",
    "terrain has grown back",
)


class Inspector:
    def __init__(self, env):
        self._battles = battles = env._episodes.battles()
        self._seats, self._skip = len(env._episodes.lineup.seats), env._episodes.setup.frame_skip
        tables = {"tanks": Tanks, "shells": Shells, "events": Events, "flags": Flags}
        self._tables = [
            kind(*(battles[table][name] for name in kind._fields)) for table, kind in tables.items()
        ]
        self._solid = battles["terrain"]["solid"][:, 1]
        tanks = self._tables[0]
        self._before = Before(*map(np.array, (*tanks[:3], tanks.points, self._solid)))
        self._rest = [
            battles["terrain"]["kinds"], battles["sites"]["flag_count"], battles["tick"],
            battles["over"],
        ]  # fmt: skip

    def check(self):
        slot, fault = _first_fault(
            self._seats, self._skip, *self._tables, self._solid, *self._rest, self._before
        )
        assert not fault, f"In slot {slot}, at tick {self._battles['tick'][slot]}, {FAULTS[fault]}."


@numba.njit(inline="always")
def _touches(rows, x, y, side):
    first, last = x // 4, (x + side - 1) // 4
    columns = np.uint64((2 << last - first) - 1) << np.uint64(first)
    for row in range(y // 4, (y + side - 1) // 4 + 1):  # noqa: SIM110
        if rows[row] & columns:
            return True
    return False


@numba.njit(inline="always")
def _is_afloat(kinds, x, y):
    for row in range(y // 8, (y + 15) // 8 + 1):
        for column in range(x // 8, (x + 15) // 8 + 1):
            if kinds[row, column] == WATER:
                return True
    return False


@numba.njit(_nrt=False)
def _first_fault(
    seats, skip, tanks, shells, events, flags, solid, kinds, flag_counts, ticks, over, before
):
    for b in range(len(ticks)):
        goes_on = ticks[b] > 0
        for row in range(16):
            x, y = shells.x[b, row], shells.y[b, row]
            if shells.live[b, row] and not (0 <= x <= 252 and 0 <= y <= 252):
                return b, 1
            if shells.live[b, row] and _touches(solid[b], x, y, 4):
                return b, 2
        for t in range(seats):
            x, y, alive = tanks.x[b, t], tanks.y[b, t], tanks.alive[b, t]
            if not (0 <= x <= 240 and 0 <= y <= 240):
                return b, 1
            is_sunk = not tanks.flight[b, t] and _is_afloat(kinds[b], x, y)
            if alive and (is_sunk or _touches(solid[b], x, y, 16)):
                return b, 2
            for other in range(t):
                is_near = abs(tanks.x[b, other] - x) < 16 and abs(tanks.y[b, other] - y) < 16
                if is_near and alive and tanks.alive[b, other]:
                    return b, 3
            if not (
                alive == (tanks.armor[b, t] > 0)
                and 0 <= tanks.armor[b, t] <= tanks.full_armor[b, t]
                and tanks.hidden[b, t] <= alive <= tanks.lives[b, t]
                and 0 <= tanks.stars[b, t] <= 3
            ):
                return b, 4
            flying = carried = 0
            for row in range(16):
                flying += shells.live[b, row] * (shells.owner[b, row] == t)
            if not flying == tanks.shells[b, t] <= 2:
                return b, 5
            drove = goes_on and before.alive[b, t] and not events.deaths[b, t]
            if drove and abs(x - before.x[b, t]) + abs(y - before.y[b, t]) > 6 * skip:
                return b, 6
            if tanks.points[b, t] != before.points[b, t] * goes_on + events.points_won[b, t]:
                return b, 7
            win, loss = events.win[b, t], events.loss[b, t]
            if win + events.draw[b, t] + loss != over[b] or tanks.result[b, t] != win - loss:
                return b, 8
            for row in range(flag_counts[b]):
                if flags.carrier[b, row] == t:
                    carried += 1 if flags.x[b, row] == x and flags.y[b, row] == y else 2
            if not carried == tanks.carrying[b, t] <= alive:
                return b, 9
            before.x[b, t], before.y[b, t], before.alive[b, t] = x, y, alive
            before.points[b, t] = tanks.points[b, t]
        for row in range(64):
            if goes_on and solid[b, row] & ~before.solid[b, row]:
                return b, 10
            before.solid[b, row] = solid[b, row]
    return 0, 0
