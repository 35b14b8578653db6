"""How tanks move."""

from tankarena.jit import inline, kernel
from tankarena.maps.terrain import ICE, SAND
from tankarena.sim.constants import (
    GLIDE,
    HASTE_PERCENT,
    HULL,
    LONGEST_DRIVE,
    SAND_PERCENT,
    STAY,
    TANK_PACE,
)
from tankarena.sim.geometry import unit, within
from tankarena.sim.state import Battle, Tank
from tankarena.sim.terrain import footing, hull_room, sidestep


@inline
def move_tanks(battle: Battle) -> None:
    """Move every tank at once: against terrain, then against each other."""
    crowded = _crowded_tanks(battle)
    for index in range(battle.terms.tank_count):
        _drive(battle, battle.tanks[index])
    if crowded:
        _keep_apart(battle, crowded)
    for index in range(battle.terms.tank_count):
        tank = battle.tanks[index]
        tank.footing = footing(battle.terrain, tank.x, tank.y)


@inline
def is_flying(battle: Battle, tank: Tank) -> bool:
    """Tell whether a tank crosses water and ignores sand."""
    return tank.flight_until > battle.tick


@inline
def _drive(battle: Battle, tank: Tank) -> None:
    """Turn a tank, and move it as far as terrain allows."""
    tank.from_x, tank.from_y = tank.x, tank.y
    steering = tank.move != STAY
    tank.facing = tank.move - 1 if steering else tank.facing
    stride = _spend_stride(battle, tank, steering)
    flying = is_flying(battle, tank)
    room = hull_room(battle.terrain, tank.facing, tank.x, tank.y, flying)
    unit_x, unit_y = unit(tank.facing)
    tank.x += unit_x * min(stride, room)
    tank.y += unit_y * min(stride, room)
    if steering & (room == 0):
        shift = sidestep(battle.terrain, tank.facing, tank.x, tank.y, flying)
        shift = max(-stride, min(shift, stride))
        tank.x += abs(unit_y) * shift
        tank.y += abs(unit_x) * shift


@inline
def _spend_stride(battle: Battle, tank: Tank, steering: bool) -> int:
    """Return the cells that a tank sets out to cover in this tick."""
    free = tank.frozen_until <= battle.tick
    glide = tank.glide * (free & (tank.footing == ICE))
    haste = HASTE_PERCENT if tank.haste_until > battle.tick else 100
    slowed = (tank.footing == SAND) & (not is_flying(battle, tank))
    grip = SAND_PERCENT if slowed else 100
    pace = tank.build.speed * TANK_PACE * haste * grip // 10_000  # hundredths of a cell
    driving = steering & free
    stride, tank.carry = divmod(tank.carry + pace * (driving | (glide > 0)), 100)
    tank.glide = GLIDE if driving else max(glide - stride, 0)
    return stride if driving else min(stride, glide)


@inline
def _crowded_tanks(battle: Battle) -> int:
    """Return a bit for each tank that is near enough to another to meet it in this tick."""
    crowded = 0
    for i in range(battle.terms.tank_count):
        for j in range(i):
            one, other = battle.tanks[i], battle.tanks[j]
            near = within(one.x - other.x, one.y - other.y, HULL + 2 * LONGEST_DRIVE)
            if near & one.alive & other.alive:
                crowded |= 1 << i | 1 << j
    return crowded


@kernel
def _keep_apart(battle: Battle, crowded: int) -> None:
    """Stop each tank where another stood; then send back any two whose new boxes overlap."""
    tanks, count = battle.tanks, battle.terms.tank_count
    for i in range(count):
        if crowded >> i & 1:
            for j in range(count):
                if crowded >> j & 1 and i != j:
                    _stop_short(tanks[i], tanks[j].from_x, tanks[j].from_y)
    clashing = 0
    for i in range(count):
        if crowded >> i & 1:
            for j in range(i):
                if crowded >> j & 1 and within(
                    tanks[i].x - tanks[j].x, tanks[i].y - tanks[j].y, HULL
                ):
                    clashing |= 1 << i | 1 << j
    for i in range(count):
        if clashing >> i & 1:
            tanks[i].x, tanks[i].y = tanks[i].from_x, tanks[i].from_y


@inline
def _stop_short(tank: Tank, x: int, y: int) -> None:
    """Shorten a tank's move so that it ends against the hull at (x, y), if it ran into it."""
    if within(tank.x - x, tank.y - y, HULL):
        if tank.x != tank.from_x:
            tank.x = x - HULL if tank.x > tank.from_x else x + HULL
        else:
            tank.y = y - HULL if tank.y > tank.from_y else y + HULL
