"""Brings a picture from one pixel a cell to the size asked for."""

import numpy as np
from numpy.typing import NDArray

from tankarena.art.images import Image, averaged_down
from tankarena.jit import each, entry_point
from tankarena.maps.terrain import FIELD


def scale_into(target: Image, source: Image) -> None:
    """Fill a contiguous RGB image from one that is as wide as the field."""
    height, width, _ = target.shape
    factor = -(-width // FIELD)
    if width == factor * FIELD:
        _enlarge(target.reshape(height, -1), source.reshape(len(source), -1), factor)
        return
    large = np.empty((len(source) * factor, FIELD * factor, 3), np.uint8)
    scale_into(large, source)
    target[:] = averaged_down(large, height, width)


@entry_point
def _enlarge(target: NDArray[np.uint8], source: NDArray[np.uint8], factor: int) -> None:
    """Repeat each pixel `factor` times both ways. The arrays are indexed [y, byte]."""
    for y in range(len(source)):
        narrow, wide = source[y], target[y * factor]
        for x in range(FIELD):
            red, green, blue = narrow[3 * x], narrow[3 * x + 1], narrow[3 * x + 2]
            for copy in each(factor):
                at = 3 * (x * factor + copy)
                wide[at], wide[at + 1], wide[at + 2] = red, green, blue
        for copy in each(factor - 1):
            repeat = target[y * factor + 1 + copy]
            for byte in range(len(wide)):
                repeat[byte] = wide[byte]
