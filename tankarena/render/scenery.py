"""Paints all that a map alone settles, once, so that a frame can start as a copy of it."""

import functools
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from tankarena.jit import Record, typed
from tankarena.maps.terrain import (
    BRICK,
    BUSH,
    FIELD,
    GROUND,
    HALF_SQUARE,
    HALF_SQUARES,
    ICE,
    PIECES,
    SAND,
    SQUARE,
    STEEL,
    STOPS_SHELLS,
    WALL,
    WATER,
    Grid,
)
from tankarena.render.art import tiles
from tankarena.render.art.palette import LEAF_COVER
from tankarena.render.canvas import ROW_WORDS, Words, as_words
from tankarena.render.images import Art, frames_of, overlay, paint, recolour

Area = NDArray[np.bool_]  # for each cell, indexed [y, x]

WATER_FRAMES = 4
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
    cells = grid.repeat(HALF_SQUARE, axis=0).repeat(HALF_SQUARE, axis=1)
    array = Scenery.zeros(1)
    scenery = typed(array, Scenery)[0]
    land, bush = _land(cells), _bush_area(cells)
    foliage = _tiled(tiles.BUSH)
    foliage[bush & ~_shrunk(bush)] = ord("V")
    land[_moved(bush, 1, 1) & (cells == GROUND)] = ord("W")
    np.copyto(land, foliage, where=bush)
    for frame, art in enumerate(_flooded(land, cells == WATER)):
        scenery.intact[frame] = _words(art)
    rubble = _tiled(tiles.RUBBLE)
    razed = _meadow().copy()
    overlay(razed, np.where(cells == STEEL, recolour(rubble, "ST", "gj"), rubble), 0, 0)
    scenery.rubble[:] = _words(razed)
    cover = np.zeros(128, np.uint8)
    cover[[ord(leaf) for leaf in LEAF_COVER]] = list(LEAF_COVER.values())
    scenery.leaves[:] = as_words((cover[foliage] * bush).repeat(3))
    built = np.isin(grid, STOPS_SHELLS).repeat(2, axis=0).repeat(2, axis=1)
    scenery.built[:] = np.packbits(built, bitorder="little").view("<u8")
    return array


def _words(art: Art) -> Words:
    return as_words(paint(art)[..., :3])


@functools.cache
def _texture(sheet: str, frame: int) -> Art:
    tile = frames_of(sheet)[frame]
    return np.tile(tile, (FIELD // tile.shape[0], FIELD // tile.shape[1]))


def _tiled(sheet: str, frame: int = 0) -> Art:
    return _texture(sheet, frame).copy()


@functools.cache
def _noise() -> NDArray[np.uint16]:
    """Return a fixed, random-looking number for each cell."""
    mixed = np.arange(FIELD * FIELD, dtype=np.uint32).reshape(FIELD, FIELD)
    for _ in range(3):
        mixed = (mixed ^ mixed >> 13) * np.uint32(0x9E3779B1)
    return (mixed >> 16).astype(np.uint16)


def _moved(area: Area, right: int, down: int) -> Area:
    """Shift an area by one cell at most. Terrain at the field's edge goes on beyond it."""
    return np.pad(area, 1, mode="edge")[1 - down :, 1 - right :][:FIELD, :FIELD]


def _shrunk(area: Area) -> Area:
    """Drop the cells at an area's border."""
    wide = np.pad(area, 1, mode="edge")
    return area & wide[:-2, 1:-1] & wide[2:, 1:-1] & wide[1:-1, :-2] & wide[1:-1, 2:]


def _rounded(area: Area, radius: int) -> Area:
    """Cut an area's outer corners."""
    for _ in range(radius):
        area = _shrunk(area)
    for _ in range(radius):
        area = ~_shrunk(~area)
    return area


def _ragged(area: Area) -> Area:
    """Nibble at an area's border."""
    return _shrunk(area) | area & (_noise() % 3 > 0)


@functools.cache
def _meadow() -> Art:
    grass, decals = _tiled(tiles.GRASS), frames_of(tiles.GRASS_DECALS)
    for row, column in np.ndindex(FIELD // SQUARE, FIELD // SQUARE):
        pick, x, y = _noise()[row, 3 * column : 3 * column + 3].tolist()
        if pick % (2 * len(decals)) < len(decals):
            decal = decals[pick % len(decals)]
            overlay(grass, decal, column * SQUARE + x % 11, row * SQUARE + y % 13)
    return grass


def _land(cells: Grid) -> Art:
    """Paint all but water and bush."""
    art = _meadow().copy()
    # Sand runs on under water, so that a beach has no grass in its corners.
    beach = _ragged(_rounded((cells == SAND) | (cells == WATER), 2))
    np.copyto(art, _tiled(tiles.SAND), where=beach)
    art[beach & ~_shrunk(beach)] = ord("E")
    ice = _rounded(cells == ICE, 1)
    np.copyto(art, _tiled(tiles.ICE), where=ice)
    art[ice & ~_moved(ice, 1, 1)] = ord("J")
    art[ice & ~_moved(ice, -1, -1)] = ord("H")
    for kind, sheet in ((BRICK, tiles.BRICK), (STEEL, tiles.STEEL), (WALL, tiles.WALL)):
        np.copyto(art, _tiled(sheet), where=cells == kind)
    return art


def _bush_area(cells: Grid) -> Area:
    """Return where leaves grow. At a bush's border the gaps between its clumps stay open."""
    area = _rounded(cells == BUSH, 3)
    clumps: Area = _tiled(tiles.BUSH) != ord("V")
    return _shrunk(_shrunk(area)) | area & clumps


def _flooded(land: Art, water: Area) -> list[Art]:
    """Add water, in each of its frames: a bank on the far side, shallows, and lapping foam."""
    pool = _rounded(water, 3)
    surface = pool & _moved(pool, 0, 1)
    shallows = _shrunk(surface)
    deep = _ragged(_shrunk(shallows))
    y, x = np.indices(water.shape, np.int16)
    frames = []
    for frame in range(WATER_FRAMES):
        art = land.copy()
        art[pool] = ord("t")
        art[surface] = ord("P")
        art[surface & ~shallows & (((x + y) // 3 + frame) % WATER_FRAMES > 0)] = ord("Q")
        np.copyto(art, _tiled(tiles.WATER, frame), where=deep)
        frames.append(art)
    return frames
