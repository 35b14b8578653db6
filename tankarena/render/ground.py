"""Draws the terrain as it stands: the map's scenery, less fallen pieces, plus shadows."""

import numpy as np

from tankarena.art.landscape import SHADOW, WATER_FRAMES
from tankarena.jit import inline, members
from tankarena.jit.blocks import BLOCK, load, store
from tankarena.maps.terrain import PIECE, PIECES
from tankarena.render.canvas import ROW_WORDS, WORD, Words, as_words
from tankarena.render.scenery import PICTURE_WORDS, Scenery
from tankarena.sim.state import Battle

_PIECE_WORDS = 3 * PIECE // WORD
TICKS_PER_WAVE = 5
_ONE = np.uint64(1)


def _shadow_masks() -> Words:
    """Tabulate a piece's shaded bytes, by which of its neighbours stand: left, above, between."""
    masks = np.zeros((8, PIECE, PIECE, 3), np.uint8)
    for neighbours, mask in enumerate(masks):
        mask[SHADOW:, :SHADOW] = neighbours & 1
        mask[:SHADOW, SHADOW:] = neighbours >> 1 & 1
        mask[:SHADOW, :SHADOW] = neighbours >> 2
    return as_words(masks * np.uint8(255))


_SHADOW_MASKS = _shadow_masks()


@inline
def draw_terrain(words: Words, scenery: Scenery, battle: Battle) -> None:
    """Fill the whole picture."""
    intact = scenery.intact[battle.tick // TICKS_PER_WAVE % WATER_FRAMES]
    for start in range(0, PICTURE_WORDS, BLOCK):
        store(words, start, load(intact, start, BLOCK))
    above = np.uint64(0)
    for row in range(PIECES):
        standing, first = battle.terrain.solid[1, row], row * PIECE * ROW_WORDS
        for column in members(scenery.built[row] & ~standing):
            _copy_piece(words, scenery.rubble, first + column * _PIECE_WORDS)
        left, between = standing << _ONE, above << _ONE
        for column in members((left | above | between) & ~standing):
            neighbours = _bit(left, column) + 2 * _bit(above, column) + 4 * _bit(between, column)
            _shade_piece(words, first + column * _PIECE_WORDS, neighbours)
        above = standing


@inline
def _bit(word: np.uint64, index: int) -> int:
    return 1 if word >> np.uint64(index) & _ONE else 0


@inline
def _copy_piece(target: Words, source: Words, start: int) -> None:
    for line in range(PIECE):
        at = start + line * ROW_WORDS
        store(target, at, load(source, at, _PIECE_WORDS))


@inline
def _shade_piece(words: Words, start: int, neighbours: int) -> None:
    for line in range(PIECE):
        at = start + line * ROW_WORDS
        lit = load(words, at, _PIECE_WORDS)
        mask = load(_SHADOW_MASKS, (neighbours * PIECE + line) * _PIECE_WORDS, _PIECE_WORDS)
        loss = (lit >> 2 & 0x3F3F3F3F) + (lit >> 3 & 0x1F1F1F1F)  # 3/8 of each byte
        store(words, at, lit - (loss & mask))
