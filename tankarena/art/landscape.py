"""Paints terrain as art: textures, with banks, beaches and leaves where kinds meet."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tankarena.art import tiles
from tankarena.art.images import Art, filled, frames_of, overlay, recolour

Area = NDArray[np.bool_]  # for each cell, indexed [y, x]

WATER_FRAMES = 4
SHADOW = 2  # cells that brick, steel and wall cast down and to the right
_DECAL_PLOT = 16  # cells: each plot of this side has one decal at most


class Landscape:
    """The art of a square field, without shadows: those change as walls fall.

    Args:
        cells: For each cell, its kind's place in `kinds`. The side is a multiple of 16.
        kinds: The names of the kinds of terrain.

    Attributes:
        leaves: The bushes alone, blank elsewhere.
    """

    def __init__(self, cells: NDArray[np.uint8], kinds: Sequence[str]) -> None:
        self._side = len(cells)
        self._areas: dict[str, Area] = {name: cells == kind for kind, name in enumerate(kinds)}
        self._land = _meadow(self._side).copy()
        self.leaves = filled(self._side, self._side)
        self._lay_sand()
        self._lay_ice()
        for name, sheet in tiles.BUILT.items():
            _cover(self._land, self._areas[name], self._tiled(sheet))
        self._grow_bushes()

    def intact(self) -> list[Art]:
        """Return the field in each frame of its water: a bank, shallows, and lapping foam."""
        if not self._areas["water"].any():
            return [self._land] * WATER_FRAMES
        pool = _rounded(self._areas["water"], 3)
        surface = pool & _moved(pool, 0, 1)
        shallows = _shrunk(surface)
        shore, deep = surface & ~shallows, _ragged(_shrunk(shallows))
        still = self._land.copy()
        _cover(still, pool, "t")
        _cover(still, surface, "P")
        frames = [still.copy() for _ in range(WATER_FRAMES)]
        for frame, art in enumerate(frames):
            _cover(art, shore & _foam(self._side, frame), "Q")
            _cover(art, deep, self._tiled(tiles.WATER, frame))
        return frames

    def razed(self) -> Art:
        """Return what shows in each cell once its brick or steel has fallen."""
        art = _rubble(self._side, "ST").copy()
        _cover(art, self._areas["steel"], _rubble(self._side, "gj"))
        return art

    def _tiled(self, sheet: str, frame: int = 0) -> Art:
        return _texture(self._side, sheet, frame)

    def _lay_sand(self) -> None:
        # Sand runs on under water, so that a beach has no grass in its corners.
        if (sand := self._areas["sand"] | self._areas["water"]).any():
            beach = _ragged(_rounded(sand, 2))
            _cover(self._land, beach, self._tiled(tiles.SAND))
            _cover(self._land, beach & ~_shrunk(beach), "E")

    def _lay_ice(self) -> None:
        if self._areas["ice"].any():
            ice = _rounded(self._areas["ice"], 1)
            _cover(self._land, ice, self._tiled(tiles.ICE))
            _cover(self._land, ice & ~_moved(ice, 1, 1), "J")
            _cover(self._land, ice & ~_moved(ice, -1, -1), "H")

    def _grow_bushes(self) -> None:
        if self._areas["bush"].any():
            area, foliage = _rounded(self._areas["bush"], 3), self._tiled(tiles.BUSH)
            # At a bush's border the gaps between its clumps stay open.
            bush = _shrunk(_shrunk(area)) | area & (foliage != ord("V"))
            _cover(self.leaves, bush, "V")
            _cover(self.leaves, _shrunk(bush), foliage)
            _cover(self._land, _moved(bush, 1, 1) & self._areas["ground"], "W")
            _cover(self._land, bush, self.leaves)


def _cover(art: Art, area: Area, ink: Art | str) -> None:
    """Do `art[area] = ink`, for a texture or a character, without a branch for each cell."""
    art ^= (art ^ (ord(ink) if isinstance(ink, str) else ink)) * area.view(np.uint8)


def _moved(area: Area, right: int, down: int) -> Area:
    """Shift an area by one cell at most. Terrain at the field's edge goes on beyond it."""
    moved = area.copy()
    for view, step in ((moved, down), (moved.T, right)):
        if step > 0:
            view[1:] = view[:-1]
        elif step < 0:
            view[:-1] = view[1:]
    return moved


def _shrunk(area: Area) -> Area:
    """Drop the cells at an area's border, except along the field's edge."""
    inner = area.copy()
    inner[1:] &= area[:-1]
    inner[:-1] &= area[1:]
    inner[:, 1:] &= area[:, :-1]
    inner[:, :-1] &= area[:, 1:]
    return inner


def _rounded(area: Area, radius: int) -> Area:
    """Cut an area's outer corners."""
    for _ in range(radius):
        area = _shrunk(area)
    outside = ~area
    for _ in range(radius):
        outside = _shrunk(outside)
    return ~outside


def _ragged(area: Area) -> Area:
    """Nibble at an area's border."""
    return _shrunk(area) | area & _unbitten(len(area))


@functools.cache
def _texture(side: int, sheet: str, frame: int = 0) -> Art:
    tile = frames_of(sheet)[frame]
    return np.tile(tile, (side // tile.shape[0], side // tile.shape[1]))


def _noise(side: int) -> NDArray[np.uint16]:
    """Return a fixed, random-looking number for each cell."""
    mixed = np.arange(side * side, dtype=np.uint32).reshape(side, side)
    for _ in range(3):
        mixed = (mixed ^ mixed >> 13) * np.uint32(0x9E3779B1)
    return (mixed >> 16).astype(np.uint16)


@functools.cache
def _unbitten(side: int) -> Area:
    return _noise(side) % 3 > 0


@functools.cache
def _foam(side: int, frame: int) -> Area:
    diagonals: NDArray[np.intp] = np.indices((side, side)).sum(axis=0)
    return (diagonals // 3 + frame) % WATER_FRAMES > 0


@functools.cache
def _meadow(side: int) -> Art:
    grass, decals = _texture(side, tiles.GRASS).copy(), frames_of(tiles.GRASS_DECALS)
    noise = _noise(side)
    for row, column in np.ndindex(side // _DECAL_PLOT, side // _DECAL_PLOT):
        pick, x, y = noise[row, 3 * column : 3 * column + 3].tolist()
        if pick % (2 * len(decals)) < len(decals):
            decal = decals[pick % len(decals)]
            overlay(grass, decal, column * _DECAL_PLOT + x % 11, row * _DECAL_PLOT + y % 13)
    return grass


@functools.cache
def _rubble(side: int, chips: str) -> Art:
    art = _meadow(side).copy()
    overlay(art, recolour(_texture(side, tiles.RUBBLE), "ST", chips), 0, 0)
    return art
