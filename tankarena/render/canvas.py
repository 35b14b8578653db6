"""Packs the sprites for kernels, and blends them into a picture of the field.

Kernels handle RGB four bytes at a time, as words, and a block of words at once. Four pixels make
three words, so each sprite is packed four times: once for each way it can sit in them.
"""

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tankarena.art.images import Image
from tankarena.jit import each, inline, kernel
from tankarena.jit.blocks import BLOCK, load, store
from tankarena.maps.terrain import FIELD
from tankarena.render.sprites import SHEETS, build_sheets

Words = NDArray[np.int32]  # flat

WORD = 4  # bytes
ROW_WORDS = 3 * FIELD // WORD
_START, _BLOCKS, _HEIGHT, _X, _Y = range(5)


class Canvas(NamedTuple):
    """A picture being drawn, and what it takes to put a sprite on it."""

    pixels: Words
    leaves: Words  # for each byte of `pixels`, how much a bush hides, out of 256
    boxes: NDArray[np.int32]  # [sheet, frame, first byte's place in its word] -> _START to _Y
    inks: Words  # each row of each sprite, as `_pack` lays it out


def as_words(data: NDArray[np.uint8]) -> Words:
    """Flatten bytes into words."""
    return np.ascontiguousarray(data).reshape(-1).view(np.int32)


@functools.cache
def packed_sprites() -> tuple[NDArray[np.int32], NDArray[np.int32], Words]:
    """Return how many frames each sheet has, and a canvas's `boxes` and `inks`."""
    sheets = build_sheets()
    counts = np.array([len(sheets[name]) for name in SHEETS], np.int32)
    boxes = np.zeros((len(SHEETS), counts.max(), WORD, 5), np.int32)
    inks, start = [], 0
    for sheet, name in enumerate(SHEETS):
        for frame, (image, x, y) in enumerate(sheets[name]):
            for lead in range(WORD):
                rows = _pack(image, lead)
                blocks = rows.shape[-1] // (WORD * BLOCK)
                boxes[sheet, frame, lead] = start + blocks * BLOCK, blocks, len(image), x, y
                inks.append(as_words(rows))
                start += len(inks[-1])
    return counts, boxes, np.concatenate(inks)


def _pack(image: Image, lead: int) -> NDArray[np.uint8]:
    """Lay each row out as four equal parts: a blank, colour × alpha, a blank, and alpha.

    The blanks, and one more row of them, let a sprite that overhangs the field's side be drawn by
    sliding the window that is read.
    """
    height, length = len(image), 3 * image.shape[1]
    alpha = image[..., 3].repeat(3, axis=1).astype(np.uint16)
    padded = lead + length + -(lead + length) % (WORD * BLOCK)
    rows = np.zeros((height + 1, 4, padded), np.uint8)
    rows[:-1, 1, lead : lead + length] = image[..., :3].reshape(height, -1) * alpha // 255
    rows[:-1, 3, lead : lead + length] = alpha
    return rows


@inline
def _blend(pixels: Any, colours: Any, alphas: Any, leaves: Any) -> Any:
    """Put ink on lanes of words, byte by byte. Where alpha is 0 nothing changes."""
    blended = pixels & 0
    for shift in range(0, 32, 8):
        below, clear = pixels >> shift & 255, ~alphas >> shift & 255
        above = (colours >> shift & 255) + (below * clear + 255 >> 8)
        blended = blended | above + ((below - above) * (leaves >> shift & 255) >> 8) << shift
    return blended


@kernel
def stamp(canvas: Canvas, sheet: int, frame: int, x: int, y: int, under_leaves: bool) -> None:
    """Draw a sprite for the thing at (x, y). What falls outside the field is cut off."""
    pixels, leaves, boxes, inks = canvas
    first_byte, top = 3 * (x + boxes[sheet, frame, 0, _X]), y + boxes[sheet, frame, 0, _Y]
    box = boxes[sheet, frame, first_byte % WORD]
    width = box[_BLOCKS] * BLOCK
    left = max(0, min(first_byte // WORD, ROW_WORDS - width))
    slide = max(-width, min(left - first_byte // WORD, width))
    leaf_mask = -1 if under_leaves else 0
    for row in range(max(0, -top), min(box[_HEIGHT], FIELD - top)):
        for block in each(box[_BLOCKS]):
            source = box[_START] + row * 4 * width + slide + block * BLOCK
            target = (top + row) * ROW_WORDS + left + block * BLOCK
            colours, alphas = load(inks, source, BLOCK), load(inks, source + 2 * width, BLOCK)
            hidden = load(leaves, target, BLOCK) & leaf_mask
            store(pixels, target, _blend(load(pixels, target, BLOCK), colours, alphas, hidden))
