"""Shells that meet in mid-air, timed exactly within the tick."""

import math

from tankarena.jit import Ints, any_of, bits_of, inline, kernel, members
from tankarena.sim.constants import LONGEST_FLIGHT, SHELL
from tankarena.sim.geometry import unit, within
from tankarena.sim.state import Shells

# Moments in a tick. Every closing speed divides it, so that all times are whole numbers.
_TICK = math.lcm(*range(1, 2 * LONGEST_FLIGHT + 1))


@inline
def intercepted_shells(shells: Shells, stride: Ints, gap: Ints) -> int:
    """Return a bit for each shell that meets an opposing one before either hits anything else.

    Args:
        shells: The shells, before they fly.
        stride: The cells that each flies in this tick, if nothing stops it.
        gap: The cells from each to the nearest tank, terrain or edge in its path.
    """
    live, near = bits_of(shells.live), 0
    for index in members(live & live - 1):  # the first is found by the others
        shell = shells[index]
        close = within(shells.x - shell.x, shells.y - shell.y, SHELL + LONGEST_FLIGHT + stride)
        if any_of(close & shells.live & (shells.team != shell.team)):
            near |= 1 << index | bits_of(close) & live
    intercepted = 0
    while near:
        meeting = _first_meeting(shells, stride, gap, near)
        intercepted |= meeting
        near = near & ~meeting if meeting else 0
    return intercepted


@kernel
def _first_meeting(shells: Shells, stride: Ints, gap: Ints, among: int) -> int:
    """Return a bit for each shell in the earliest meeting, or meetings, of these shells."""
    earliest, meeting = _TICK, 0
    for i in members(among):
        for j in members(among & (1 << i) - 1):
            one, other = shells[i], shells[j]
            if one.team == other.team:
                continue
            (one_x, one_y), (other_x, other_y) = unit(one.facing), unit(other.facing)
            start_x, end_x = _overlap(other.x - one.x, one_x * stride[i] - other_x * stride[j])
            start_y, end_y = _overlap(other.y - one.y, one_y * stride[i] - other_y * stride[j])
            start = max(0, start_x, start_y)
            end = min(_TICK, end_x, end_y, _moment(gap[i], stride[i]), _moment(gap[j], stride[j]))
            if start < end and start <= earliest:
                meeting = (meeting if start == earliest else 0) | 1 << i | 1 << j
                earliest = start
    return meeting


@inline
def _overlap(offset: int, closing: int) -> tuple[int, int]:
    """Return the span in which two shells overlap on one axis."""
    if closing == 0:
        return 0, _TICK if abs(offset) < SHELL else 0
    first, second = _moment(offset - SHELL, closing), _moment(offset + SHELL, closing)
    return min(first, second), max(first, second)


@inline
def _moment(cells: int, cells_a_tick: int) -> int:
    return cells * (_TICK // cells_a_tick)
