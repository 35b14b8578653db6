"""Heatmaps over the field."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tankarena.maps.terrain import HALF_SQUARE, HALF_SQUARES

_CORNERS = HALF_SQUARES + 1  # along a side


def heat_of(x: Any, y: Any, amounts: Any = None) -> NDArray[np.float64]:
    """Share each hull's centre among the four half-squares that meet at the nearest corner.

    `x` and `y` are in cells, and the result is indexed [y, x]. Each amount is 1 by default.
    """
    column, row = ((np.asarray(at, np.intp) + HALF_SQUARE // 2) // HALF_SQUARE for at in (x, y))
    corners = np.bincount(row * _CORNERS + column, amounts, _CORNERS**2).reshape(_CORNERS, -1)
    return (corners[1:, 1:] + corners[1:, :-1] + corners[:-1, 1:] + corners[:-1, :-1]) / 4
