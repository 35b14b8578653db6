"""Facings and boxes. Each function takes scalars, or lanes."""

from typing import Any

from tankarena.jit import N, inline, maximum, where
from tankarena.sim.constants import DOWN, LEFT, RIGHT, UP

FAR = 1 << 20  # beyond any distance on the field, squared or not


@inline
def unit(facing: N) -> tuple[N, N]:
    """Return the step in x and y of one cell's travel."""
    x: Any = where(facing == RIGHT, 1, where(facing == LEFT, -1, 0))
    y: Any = where(facing == DOWN, 1, where(facing == UP, -1, 0))
    return x, y


@inline
def opposite(facing: N) -> N:
    """Return the facing after a half turn."""
    return facing ^ 2


@inline
def ahead_and_aside(facing: Any, dx: N, dy: N) -> tuple[N, N]:
    """Split an offset into how far it lies ahead of `facing`, and how far to its right."""
    unit_x, unit_y = unit(facing)
    return dx * unit_x + dy * unit_y, dy * unit_x - dx * unit_y


@inline
def within(dx: N, dy: N, reach: N | int) -> Any:
    """Tell whether an offset is less than `reach` on both axes, as for boxes that overlap."""
    return maximum(abs(dx), abs(dy)) < reach


@inline
def squared_distance(dx: N, dy: N) -> N:
    """Return the square of an offset's length."""
    return dx * dx + dy * dy
