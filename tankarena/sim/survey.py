"""Keeps what each tank knows of the terrain around it up to date."""

from tankarena.jit import as_word, each, inline, where
from tankarena.sim.constants import HULL
from tankarena.sim.state import Battle
from tankarena.sim.terrain import floor_areas, footing, hull_obstacles, room_backward, room_forward


@inline
def survey(battle: Battle) -> None:
    """Note each tank's footing and room, after it or the terrain has changed."""
    tanks, terrain = battle.tanks, battle.terrain
    areas = tanks.seat * 0
    column = row = as_word(areas)
    for seat in each(battle.terms.tank_count):
        x, y, flying = tanks[seat].x & 255, tanks[seat].y & 255, tanks[seat].flight > 0
        column = where(tanks.seat == seat, hull_obstacles(terrain, 0, x, flying), column)
        row = where(tanks.seat == seat, hull_obstacles(terrain, 1, y, flying), row)
        areas = where(tanks.seat == seat, floor_areas(terrain, x, y), areas)
    tanks.room_up = room_backward(column, tanks.y)
    tanks.room_down = room_forward(column, tanks.y, HULL)
    tanks.room_left = room_backward(row, tanks.x)
    tanks.room_right = room_forward(row, tanks.x, HULL)
    tanks.footing = footing(areas)
