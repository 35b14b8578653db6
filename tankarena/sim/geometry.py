"""Facings and boxes."""

from tankarena.jit import inline
from tankarena.sim.constants import DOWN, LEFT, NEVER, RIGHT, UP

FAR = NEVER  # farther than anything on the field


@inline
def unit(facing: int) -> tuple[int, int]:
    """Return the step in x and y of one cell's travel."""
    return int(facing == RIGHT) - int(facing == LEFT), int(facing == DOWN) - int(facing == UP)


@inline
def opposite(facing: int) -> int:
    """Return the facing after a half turn."""
    return facing ^ 2


@inline
def ahead_and_aside(facing: int, dx: int, dy: int) -> tuple[int, int]:
    """Split an offset into how far it lies ahead of `facing`, and how far to its right."""
    unit_x, unit_y = unit(facing)
    return dx * unit_x + dy * unit_y, dy * unit_x - dx * unit_y


@inline
def within(dx: int, dy: int, reach: int) -> bool:
    """Tell whether an offset is less than `reach` on both axes, as for boxes that overlap."""
    return max(abs(dx), abs(dy)) < reach


@inline
def squared_distance(dx: int, dy: int) -> int:
    """Return the square of an offset's length."""
    return dx * dx + dy * dy
