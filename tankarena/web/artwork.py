"""The renderer's own art, as images for a browser."""

import functools
from typing import NamedTuple

import numpy as np

from tankarena.art.images import enlarged, paint, png_bytes
from tankarena.art.landscape import Landscape
from tankarena.art.palette import LEAF_COVER
from tankarena.maps.terrain import HALF_SQUARE, KINDS, Grid
from tankarena.render.sprites import SHEETS, build_sheets


class Atlas(NamedTuple):
    """Every sprite in one image, with a row for each sheet."""

    png: bytes
    frames: list[list[list[int]]]  # by sheet and frame: left, top, width, height, offset x and y


@functools.cache
def sprite_atlas() -> Atlas:
    """Lay the sprites out."""
    sheets = build_sheets()
    side = max(max(sprite.image.shape) for sheet in sheets.values() for sprite in sheet)
    image = np.zeros((side * len(SHEETS), side * max(map(len, sheets.values())), 4), np.uint8)
    frames: list[list[list[int]]] = [[] for _ in SHEETS]
    for row, name in enumerate(SHEETS):
        for column, (pixels, x, y) in enumerate(sheets[name]):
            left, top, (height, width, _) = column * side, row * side, pixels.shape
            image[top : top + height, left : left + width] = pixels
            frames[row].append([left, top, width, height, x, y])
    return Atlas(png_bytes(image), frames)


def landscape_png(grid: Grid) -> bytes:
    """Stack a field's pictures: one for each frame of water, its rubble, and what bush hides."""
    landscape = Landscape(enlarged(grid, HALF_SQUARE), KINDS)
    cover = np.zeros((*landscape.leaves.shape, 4), np.uint8)
    for leaf, hidden in LEAF_COVER.items():
        cover[landscape.leaves == ord(leaf), 3] = hidden
    return png_bytes(np.vstack([*map(paint, [*landscape.intact(), landscape.razed()]), cover]))
