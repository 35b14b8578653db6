"""Keeps what each tank knows of the terrain around it up to date."""

import numpy as np

from tankarena.jit import each, inline, load, scratch
from tankarena.sim.constants import HULL, MAX_TANKS
from tankarena.sim.state import Battle
from tankarena.sim.terrain import floor_areas, footing, hull_obstacles, room_backward, room_forward


@inline
def survey(battle: Battle) -> None:
    """Note each tank's footing and room, after it or the terrain has changed."""
    tanks, terrain = battle.tanks, battle.terrain
    columns, rows = scratch(MAX_TANKS, np.uint64), scratch(MAX_TANKS, np.uint64)
    areas = scratch(MAX_TANKS, np.int32)
    for seat in each(battle.terms.tank_count):
        x, y, flying = tanks[seat].x & 255, tanks[seat].y & 255, tanks[seat].flight > 0
        columns[seat] = hull_obstacles(terrain, 0, x, flying)
        rows[seat] = hull_obstacles(terrain, 1, y, flying)
        areas[seat] = floor_areas(terrain, x, y)
    column, row = load(columns, 0, MAX_TANKS), load(rows, 0, MAX_TANKS)
    tanks.room_up = room_backward(column, tanks.y)
    tanks.room_down = room_forward(column, tanks.y, HULL)
    tanks.room_left = room_backward(row, tanks.x)
    tanks.room_right = room_forward(row, tanks.x, HULL)
    tanks.footing = footing(load(areas, 0, MAX_TANKS))
