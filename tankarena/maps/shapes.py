"""Shapes as masks of half-squares. Measures are in squares; the field's edge cuts them off."""

import numpy as np

from tankarena.maps.terrain import HALF_SQUARES, Mask

_MIDDLES = 2 * np.arange(HALF_SQUARES, dtype=np.int64) + 1  # of half-squares, in quarter-squares


def span(start: float, length: float) -> slice:
    """Return the rows or columns of half-squares that a stretch of squares takes up."""
    return slice(max(round(2 * start), 0), max(round(2 * (start + length)), 0))


def box(x: float, y: float, width: float, height: float) -> Mask:
    """Return a filled rectangle."""
    mask = np.zeros((HALF_SQUARES, HALF_SQUARES), np.bool_)
    mask[span(y, height), span(x, width)] = True
    return mask


def frame(x: float, y: float, width: float, height: float, thickness: float) -> Mask:
    """Return a rectangle's border, which lies inside it."""
    mask, both = box(x, y, width, height), 2 * thickness
    mask[span(y + thickness, height - both), span(x + thickness, width - both)] = False
    return mask


def oval(x: float, y: float, width: float, height: float) -> Mask:
    """Return the ellipse that fills a rectangle."""
    # Whole numbers of quarter-squares, so that every machine draws the same edge.
    radius_x, radius_y = round(2 * width), round(2 * height)
    across = ((_MIDDLES - round(4 * x) - radius_x) * radius_y) ** 2
    down = ((_MIDDLES - round(4 * y) - radius_y) * radius_x) ** 2
    return across <= (radius_x * radius_y) ** 2 - down[:, None]


def stroke(x: float, y: float, end_x: float, end_y: float, thickness: float) -> Mask:
    """Return the trail of a square brush whose top-left corner goes straight to the end.

    It keeps to whole squares if every measure is whole.
    """
    if x == end_x or y == end_y:
        width, height = abs(end_x - x) + thickness, abs(end_y - y) + thickness
        return box(min(x, end_x), min(y, end_y), width, height)
    step = 0.5 if any(measure % 1 for measure in (x, y, end_x, end_y, thickness)) else 1
    across, down = (end_x - x) / step, (end_y - y) / step
    steps = round(max(abs(across), abs(down)))
    mask = box(x, y, thickness, thickness)
    for done in range(1, steps + 1):
        left, top = x + step * round(across * done / steps), y + step * round(down * done / steps)
        mask[span(top, thickness), span(left, thickness)] = True
    return mask


def grown(mask: Mask) -> Mask:
    """Return `mask` with half a square added all round, corners included."""
    tall = mask.copy()
    tall[1:] |= mask[:-1]
    tall[:-1] |= mask[1:]
    wide = tall.copy()
    wide[:, 1:] |= tall[:, :-1]
    wide[:, :-1] |= tall[:, 1:]
    return wide
