"""The field at one pixel a cell, or as a list of sprites for a client to draw."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tankarena.jit import each, entry_point, local, typed
from tankarena.render.canvas import Canvas, Words, packed_sprites, stamp
from tankarena.render.ground import draw_terrain
from tankarena.render.scenery import Scenery
from tankarena.render.sprite_list import SpriteList
from tankarena.render.things import show_things
from tankarena.sim.state import Battle


@entry_point
def draw_field(
    pixels: Words,
    battles: NDArray[Any],
    sceneries: NDArray[Any],
    frame_counts: NDArray[np.int32],
    boxes: NDArray[np.int32],
    inks: Words,
    cpu_seats: int,
) -> None:
    """Fill `pixels` with the first battle. `cpu_seats` has a bit for each tank to label."""
    battle, scenery = typed(battles, Battle)[0], typed(sceneries, Scenery)[0]
    canvas, shown = Canvas(pixels, scenery.leaves, boxes, inks), local(SpriteList)
    for sheet in each(len(frame_counts)):
        shown.frame_counts[sheet] = frame_counts[sheet]
    show_things(shown, battle, cpu_seats)
    draw_terrain(pixels, scenery, battle)
    for index in each(shown.count):
        row = shown.rows[index]
        stamp(canvas, row[0], row[1], row[2], row[3], row[4] == 1)


def list_sprites(battles: NDArray[Any], cpu: Sequence[bool]) -> list[list[int]]:
    """Return the rows of the `SpriteList` that `draw_field` would draw."""
    lists = np.empty(1, SpriteList.dtype)
    lists["frame_counts"] = packed_sprites()[0]
    rows: list[list[int]] = lists["rows"][0, : _list(lists, battles, seat_bits(cpu))].tolist()
    return rows


def seat_bits(flags: Sequence[bool]) -> int:
    """Pack a flag for each seat."""
    return sum(1 << seat for seat, flag in enumerate(flags) if flag)


@entry_point
def _list(lists: NDArray[Any], battles: NDArray[Any], cpu_seats: int) -> int:
    shown = typed(lists, SpriteList)[0]
    show_things(shown, typed(battles, Battle)[0], cpu_seats)
    return shown.count
