"""Paints all that a map alone settles, once, so that a frame can start as a copy of it."""

import functools
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from tankarena.art.images import colour_table, enlarged
from tankarena.art.landscape import WATER_FRAMES, Landscape
from tankarena.art.palette import LEAF_COVER
from tankarena.jit import Record, entry_point, typed
from tankarena.maps.terrain import FIELD, HALF_SQUARE, HALF_SQUARES, KINDS, PIECES, STOPS_SHELLS
from tankarena.render.canvas import ROW_WORDS, Words, as_words
from tankarena.sim.terrain import rows_of_pieces

PICTURE_WORDS = FIELD * ROW_WORDS
_MAPS_KEPT = 64  # at 1.2 MB each


class Scenery(Record):
    """A map's pictures."""

    intact: Annotated[NDArray[np.int32], WATER_FRAMES, PICTURE_WORDS]
    rubble: Annotated[NDArray[np.int32], PICTURE_WORDS]  # what shows where a piece has fallen
    leaves: Annotated[NDArray[np.int32], PICTURE_WORDS]  # as in `Canvas`
    built: Annotated[NDArray[np.uint64], PIECES]  # rows of the pieces that stood at the start


@functools.lru_cache(_MAPS_KEPT)
def scenery_for(kinds: bytes) -> NDArray[Any]:
    """Return an array of one `Scenery`, given the bytes of a map's grid."""
    grid = np.frombuffer(kinds, np.uint8).reshape(HALF_SQUARES, HALF_SQUARES)
    landscape = Landscape(enlarged(grid, HALF_SQUARE), KINDS)
    colours, cover = _tables()
    array = Scenery.zeros(1)
    scenery = typed(array, Scenery)[0]
    for words, art in zip(scenery.intact, landscape.intact(), strict=True):
        _look_up(words, art.reshape(-1), colours)
    _look_up(scenery.rubble, landscape.razed().reshape(-1), colours)
    _look_up(scenery.leaves, landscape.leaves.reshape(-1), cover)
    built = np.isin(enlarged(grid, 2), STOPS_SHELLS)
    scenery.built[:] = rows_of_pieces(built)
    return array


@functools.cache
def _tables() -> tuple[Words, Words]:
    """Tabulate each character's colour, and how much it hides: three bytes and a zero each."""
    colours = colour_table().copy()
    colours[:, 3] = 0
    cover = np.zeros_like(colours)
    for leaf, hidden in LEAF_COVER.items():
        cover[ord(leaf), :3] = hidden
    return as_words(colours), as_words(cover)


@entry_point
def _look_up(words: Words, characters: NDArray[np.uint8], table: Words) -> None:
    """Write each character's three bytes from `table`. Four characters make three words."""
    for group in range(len(characters) // 4):
        first, second = table[characters[4 * group]], table[characters[4 * group + 1]]
        third, fourth = table[characters[4 * group + 2]], table[characters[4 * group + 3]]
        words[3 * group] = first | second << 24
        words[3 * group + 1] = second >> 8 | third << 16
        words[3 * group + 2] = third >> 16 | fourth << 8
