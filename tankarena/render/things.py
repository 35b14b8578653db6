"""Which sprites show a battle, where, and in what order."""

from tankarena.jit import each, inline, kernel, members
from tankarena.maps.terrain import FIELD
from tankarena.render import sprites
from tankarena.render.gauges import BAR_HEIGHT, blinks_out, show_armor_bar
from tankarena.render.hulls import COMMON, HULL_NAMES, hull_of
from tankarena.render.objectives import show_flags, show_sites
from tankarena.render.sprite_list import FIRST_SHELL, STILL, SpriteList, show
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


@kernel
def show_things(shown: SpriteList, battle: Battle, cpu_seats: int) -> None:
    """List all but the terrain. `cpu_seats` has a bit for each tank to label."""
    tanks, now = battle.tanks, battle.tick
    shown.count, shown.mover = 0, STILL
    show_sites(shown, battle)
    for seat in each(battle.terms.tank_count):
        _show_wreck(shown, tanks[seat], now)
    for place in each(_BONUS_PLACES):
        _show_bonus(shown, battle.bonuses[place])
    for seat in members(tanks.alive):
        shown.mover = seat
        _show_tank(shown, tanks[seat], hull_of(battle.terms, tanks[seat]), now)
    for row in members(battle.shells.live):
        shell, shown.mover = battle.shells[row], FIRST_SHELL + row
        show(shown, sprites.SHELL, shell.team * _TURNS + shell.facing, shell.x, shell.y, True)
    shown.mover = STILL
    for seat in each(battle.terms.tank_count):
        _show_blasts(shown, tanks[seat], now)
    show_flags(shown, battle)
    for seat in members(tanks.alive):
        shown.mover = seat
        _show_status(shown, tanks[seat], cpu_seats >> seat & 1 == 1)


@inline
def _show_wreck(shown: SpriteList, tank: Tank, now: int) -> None:
    if not tank.alive and 0 <= now - tank.destroyed_at < _WRECK_STAYS:
        show(shown, sprites.WRECK, tank.facing, tank.x, tank.y, True)


@inline
def _show_bonus(shown: SpriteList, bonus: Bonus) -> None:
    if bonus.kind != NO_BONUS and not blinks_out(bonus.stays, bonus.stays):
        aglow = bonus.stays % SECOND < 3
        show(shown, sprites.BONUS, 2 * (bonus.kind - 1) + aglow, bonus.x, bonus.y, True)


@inline
def _show_tank(shown: SpriteList, tank: Tank, hull: int, now: int) -> None:
    x, y, facing = tank.x, tank.y, tank.facing
    if tank.haste:
        show(shown, sprites.EXHAUST, now % 2 * _TURNS + facing, x, y, True)
    _show_hull(shown, tank, hull)
    if tank.flight:
        show(shown, sprites.WINGS, now // 3 % 2 * _TURNS + facing, x, y, True)
    since_shot = EXPOSED_AFTER_SHOT - tank.exposed
    if 0 <= since_shot < 2:
        show(shown, sprites.MUZZLE_FLASH, since_shot * _TURNS + facing, x, y, True)
    if tank.frozen:
        show(shown, sprites.FROST, 0, x, y, True)
    if tank.shield or tank.spawn_shield:
        sheet = sprites.SHIELD if tank.shield else sprites.SPAWN_SHIELD
        show(shown, sheet, now // 2 % shown.frame_counts[sheet], x, y, True)


@inline
def _show_hull(shown: SpriteList, tank: Tank, hull: int) -> None:
    """Show the tank itself. Bush does not veil one that has a flag, as it cannot hide."""
    sheet, look = sprites.TANK, tank.team
    if hull != COMMON:
        sheet, look = sprites.SPECIAL_TANK, tank.team * _SPECIAL_HULLS + hull - 1
    tread = (tank.x + tank.y) // TANK_PACE % TREAD_FRAMES  # so treads move only when the tank does
    frame = (look * TREAD_FRAMES + tread) * _TURNS + tank.facing
    show(shown, sheet, frame, tank.x, tank.y, not tank.carrying)


@inline
def _show_blasts(shown: SpriteList, tank: Tank, now: int) -> None:
    """Show the burst of a tank's last shell, and its own end. Both rise above bush."""
    frame = now - tank.burst_at
    if 0 <= frame < shown.frame_counts[sprites.BURST]:
        show(shown, sprites.BURST, frame, tank.burst_x, tank.burst_y, False)
    frame = (now - tank.destroyed_at) // _EXPLOSION_FRAME
    # Once a tank is back, the record no longer says where it fell.
    if not tank.alive and 0 <= frame < shown.frame_counts[sprites.EXPLOSION]:
        show(shown, sprites.EXPLOSION, frame, tank.x, tank.y, False)


@inline
def _show_status(shown: SpriteList, tank: Tank, is_cpu: bool) -> None:
    """Show armor and stars below a tank, and its label above. All stay inside the field."""
    height = BAR_HEIGHT + (_STAR_HEIGHT - 1 if tank.stars else 0)  # they share an outline
    top = min(tank.y + HULL, FIELD - height)
    show_armor_bar(shown, tank.armor, tank.full_armor, tank.x, top)
    left = tank.x + (HULL - _STAR_STEP * tank.stars) // 2
    for star in each(tank.stars):
        show(shown, sprites.STAR, 0, left + star * _STAR_STEP, top + BAR_HEIGHT - 1, False)
    if is_cpu:
        above = tank.y - _LABEL_HEIGHT - 1
        show(shown, sprites.CPU_LABEL, 0, tank.x, above if above >= 0 else top + height, False)
