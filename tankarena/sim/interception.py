"""Shells that meet in mid-air, timed exactly within the tick."""

import math

from tankarena.jit import inline, kernel
from tankarena.sim.constants import LONGEST_FLIGHT, SHELL
from tankarena.sim.geometry import unit, within
from tankarena.sim.state import Battle, Shell

# Moments in a tick. Every closing speed divides it, so that all times are whole numbers.
_TICK = math.lcm(*range(1, 2 * LONGEST_FLIGHT + 1))


@inline
def intercepted_shells(battle: Battle) -> int:
    """Return a bit for each shell that meets an opposing one before either hits anything else."""
    intercepted = 0
    while True:
        earliest, meeting = _TICK, 0
        for i in range(battle.shell_count):
            for j in range(i):
                one, other, pair = battle.shells[i], battle.shells[j], 1 << i | 1 << j
                near = within(one.x - other.x, one.y - other.y, SHELL + one.stride + other.stride)
                if near & (one.team != other.team) & (intercepted & pair == 0):
                    moment = _meeting_moment(one, other)
                    if moment < earliest:
                        earliest, meeting = moment, pair
                    elif moment == earliest < _TICK:
                        meeting |= pair
        if not meeting:
            return intercepted
        intercepted |= meeting


@kernel
def _meeting_moment(one: Shell, other: Shell) -> int:
    """Return when two shells begin to overlap, or _TICK if they don't while both still fly."""
    (one_x, one_y), (other_x, other_y) = unit(one.facing), unit(other.facing)
    start_x, end_x = _overlap(other.x - one.x, one_x * one.stride - other_x * other.stride)
    start_y, end_y = _overlap(other.y - one.y, one_y * one.stride - other_y * other.stride)
    start = max(0, start_x, start_y)
    end = min(_TICK, end_x, end_y, _moment(one.gap, one.stride), _moment(other.gap, other.stride))
    return start if start < end else _TICK


@inline
def _overlap(offset: int, closing: int) -> tuple[int, int]:
    """Return the span in which two shells overlap on one axis."""
    if closing == 0:
        return 0, _TICK if abs(offset) < SHELL else 0
    first, second = _moment(offset - SHELL, closing), _moment(offset + SHELL, closing)
    return min(first, second), max(first, second)


@inline
def _moment(cells: int, cells_a_tick: int) -> int:
    return int(cells) * (_TICK // int(cells_a_tick))
