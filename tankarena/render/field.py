"""Draws the field at one pixel a cell: which sprites show, where, and in what order."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tankarena.jit import each, entry_point, inline, members, typed
from tankarena.maps.terrain import FIELD
from tankarena.render import sprites
from tankarena.render.canvas import Canvas, Words, stamp
from tankarena.render.gauges import BAR_HEIGHT, blinks_out, draw_armor_bar
from tankarena.render.ground import draw_terrain
from tankarena.render.hulls import COMMON, HULL_NAMES, hull_of
from tankarena.render.objectives import draw_flags, draw_sites
from tankarena.render.scenery import Scenery
from tankarena.render.sprites import TREAD_FRAMES
from tankarena.sim.constants import (
    BONUS_CLASSES,
    EXPOSED_AFTER_SHOT,
    FACINGS,
    HULL,
    NO_BONUS,
    SECOND,
    TANK_PACE,
)
from tankarena.sim.state import Battle, Bonus, Tank

_TURNS = len(FACINGS)
_SPECIAL_HULLS = len(HULL_NAMES) - 1  # all but the first
_BONUS_PLACES = len(BONUS_CLASSES)

# Times in ticks.
_WRECK_STAYS = 2 * SECOND
_EXPLOSION_FRAME = 2

# Sizes in cells.
_STAR_HEIGHT = 5
_LABEL_HEIGHT = 7
_STAR_STEP = 4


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
    canvas = Canvas(pixels, scenery.leaves, frame_counts, boxes, inks)
    tanks, now = battle.tanks, battle.tick
    draw_terrain(pixels, scenery, battle)
    draw_sites(canvas, battle)
    for seat in each(battle.terms.tank_count):
        _draw_wreck(canvas, tanks[seat], now)
    for place in each(_BONUS_PLACES):
        _draw_bonus(canvas, battle.bonuses[place])
    for seat in members(tanks.alive):
        _draw_tank(canvas, tanks[seat], hull_of(battle.terms, tanks[seat]), now)
    for row in members(battle.shells.live):
        shell = battle.shells[row]
        stamp(canvas, sprites.SHELL, shell.team * _TURNS + shell.facing, shell.x, shell.y, True)
    for seat in each(battle.terms.tank_count):
        _draw_blasts(canvas, tanks[seat], now)
    draw_flags(canvas, battle)
    for seat in members(tanks.alive):
        _draw_status(canvas, tanks[seat], cpu_seats >> seat & 1 == 1)


@inline
def _draw_wreck(canvas: Canvas, tank: Tank, now: int) -> None:
    if not tank.alive and 0 <= now - tank.destroyed_at < _WRECK_STAYS:
        stamp(canvas, sprites.WRECK, tank.facing, tank.x, tank.y, True)


@inline
def _draw_bonus(canvas: Canvas, bonus: Bonus) -> None:
    if bonus.kind != NO_BONUS and not blinks_out(bonus.stays, bonus.stays):
        aglow = bonus.stays % SECOND < 3
        stamp(canvas, sprites.BONUS, 2 * (bonus.kind - 1) + aglow, bonus.x, bonus.y, True)


@inline
def _draw_tank(canvas: Canvas, tank: Tank, hull: int, now: int) -> None:
    x, y, facing = tank.x, tank.y, tank.facing
    if tank.haste:
        stamp(canvas, sprites.EXHAUST, now % 2 * _TURNS + facing, x, y, True)
    _draw_hull(canvas, tank, hull)
    if tank.flight:
        stamp(canvas, sprites.WINGS, now // 3 % 2 * _TURNS + facing, x, y, True)
    since_shot = EXPOSED_AFTER_SHOT - tank.exposed
    if 0 <= since_shot < 2:
        stamp(canvas, sprites.MUZZLE_FLASH, since_shot * _TURNS + facing, x, y, True)
    if tank.frozen:
        stamp(canvas, sprites.FROST, 0, x, y, True)
    if tank.shield or tank.spawn_shield:
        sheet = sprites.SHIELD if tank.shield else sprites.SPAWN_SHIELD
        stamp(canvas, sheet, now // 2 % canvas.frame_counts[sheet], x, y, True)


@inline
def _draw_hull(canvas: Canvas, tank: Tank, hull: int) -> None:
    """Draw the tank itself. Bush does not veil one that has a flag, as it cannot hide."""
    sheet, look = sprites.TANK, tank.team
    if hull != COMMON:
        sheet, look = sprites.SPECIAL_TANK, tank.team * _SPECIAL_HULLS + hull - 1
    tread = (tank.x + tank.y) // TANK_PACE % TREAD_FRAMES  # so treads move only when the tank does
    frame = (look * TREAD_FRAMES + tread) * _TURNS + tank.facing
    stamp(canvas, sheet, frame, tank.x, tank.y, not tank.carrying)


@inline
def _draw_blasts(canvas: Canvas, tank: Tank, now: int) -> None:
    """Draw the burst of a tank's last shell, and its own end. Both rise above bush."""
    frame = now - tank.burst_at
    if 0 <= frame < canvas.frame_counts[sprites.BURST]:
        stamp(canvas, sprites.BURST, frame, tank.burst_x, tank.burst_y, False)
    frame = (now - tank.destroyed_at) // _EXPLOSION_FRAME
    # Once a tank is back, the record no longer says where it fell.
    if not tank.alive and 0 <= frame < canvas.frame_counts[sprites.EXPLOSION]:
        stamp(canvas, sprites.EXPLOSION, frame, tank.x, tank.y, False)


@inline
def _draw_status(canvas: Canvas, tank: Tank, is_cpu: bool) -> None:
    """Draw armor and stars below a tank, and its label above. All stay inside the field."""
    height = BAR_HEIGHT + (_STAR_HEIGHT - 1 if tank.stars else 0)  # they share an outline
    top = min(tank.y + HULL, FIELD - height)
    draw_armor_bar(canvas, tank.armor, tank.full_armor, tank.x, top)
    left = tank.x + (HULL - _STAR_STEP * tank.stars) // 2
    for star in each(tank.stars):
        stamp(canvas, sprites.STAR, 0, left + star * _STAR_STEP, top + BAR_HEIGHT - 1, False)
    if is_cpu:
        above = tank.y - _LABEL_HEIGHT - 1
        stamp(canvas, sprites.CPU_LABEL, 0, tank.x, above if above >= 0 else top + height, False)
