"""Facings and boxes. Each function takes scalars, or lanes."""

from typing import Any

from tankarena.jit import N, inline, maximum, where
from tankarena.sim.constants import DOWN, LEFT, UP

FAR = 1 << 20  # beyond any distance on the field, squared or not


@inline
def is_horizontal(facing: N) -> Any:
    """Tell whether a facing is right or left."""
    return facing & 1 == 1


@inline
def unit(facing: N) -> tuple[N, N]:
    """Return the step in x and y of one cell's travel."""
    horizontal = is_horizontal(facing)
    return where(horizontal, 2 - facing, 0), where(horizontal, 0, facing - 1)


@inline
def opposite(facing: N) -> N:
    """Return the facing after a half turn."""
    return facing ^ 2


@inline
def ahead_and_aside(facing: Any, dx: N, dy: N) -> tuple[N, N]:
    """Split an offset into how far it lies ahead of `facing`, and how far to its right."""
    horizontal, backward = is_horizontal(facing), (facing == UP) | (facing == LEFT)
    along, across = where(horizontal, dx, dy), where(horizontal, dy, dx)
    return where(backward, -along, along), where(facing >= DOWN, -across, across)


@inline
def within(dx: N, dy: N, reach: N | int) -> Any:
    """Tell whether an offset is less than `reach` on both axes, as for boxes that overlap."""
    return maximum(abs(dx), abs(dy)) < reach


@inline
def squared_distance(dx: N, dy: N) -> N:
    """Return the square of an offset's length."""
    return dx * dx + dy * dy
