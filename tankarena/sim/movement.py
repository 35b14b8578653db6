"""How tanks move."""

from tankarena.jit import B, Ints, Mask, N, inline, maximum, members, minimum, where
from tankarena.maps.terrain import ICE, SAND
from tankarena.sim.constants import (
    CARRIER_PERCENT,
    GLIDE,
    HASTE_PERCENT,
    HULL,
    LAST_SPOT,
    LEFT,
    SAND_PERCENT,
    STAY,
    TANK_PACE,
    UP,
)
from tankarena.sim.geometry import ahead_and_aside, is_horizontal, unit, within
from tankarena.sim.state import Battle, Tanks, TankTable
from tankarena.sim.terrain import sidestep


@inline
def move_tanks(battle: Battle) -> None:
    """Sweep each tank against terrain and where the others stood. Any that then overlap stay."""
    tanks = battle.tanks
    steering = tanks.move != STAY
    tanks.facing = where(steering, tanks.move - 1, tanks.facing)
    stride = _spend_stride(tanks, steering)
    heading, room = _course(battle, steering)
    for index in members(tanks.alive):
        other = tanks[index]
        ahead, aside = ahead_and_aside(heading, other.x - tanks.x, other.y - tanks.y)
        in_the_way = (ahead >= HULL) & (abs(aside) < HULL)
        room = where(in_the_way, minimum(room, ahead - HULL), room)
    unit_x, unit_y = unit(heading)
    x, y = tanks.x + unit_x * minimum(stride, room), tanks.y + unit_y * minimum(stride, room)
    clashing = _overlapping(tanks, x, y)
    tanks.x, tanks.y = where(clashing, tanks.x, x), where(clashing, tanks.y, y)


@inline
def _spend_stride(tanks: Tanks, steering: Mask) -> Ints:
    """Return the cells that each tank sets out to cover in this tick."""
    free: Mask = tanks.frozen == 0
    driving = steering & free
    glide = where(free & (tanks.footing == ICE), tanks.glide, 0)
    haste = where(tanks.haste > 0, HASTE_PERCENT, 100)
    grip = where((tanks.footing == SAND) & (tanks.flight == 0), SAND_PERCENT, 100)
    burden = where(tanks.carrying, CARRIER_PERCENT, 100)
    pace = tanks.speed * TANK_PACE * haste * grip * burden // 100**3  # hundredths of a cell
    stride = (tanks.carry + pace) // 100
    tanks.carry += where(driving | (glide > 0), pace - 100 * stride, 0)
    tanks.glide = where(driving, GLIDE, maximum(glide - stride, 0))
    return where(driving, stride, minimum(stride, glide))


@inline
def _course(battle: Battle, steering: Mask) -> tuple[Ints, Ints]:
    """Return the way each tank goes, and how far terrain lets it: ahead, or round a corner."""
    tanks = battle.tanks
    heading, room = tanks.facing, room_toward(tanks, tanks.facing)
    unit_x, unit_y = unit(heading)
    next_x, next_y = tanks.x + unit_x, tanks.y + unit_y
    at_edge = (minimum(next_x, next_y) < 0) | (maximum(next_x, next_y) > LAST_SPOT)
    for index in members(steering & (room == 0) & ~at_edge):
        tank = tanks[index]
        side, shift = sidestep(battle.terrain, tank.facing, tank.x, tank.y, tank.flight > 0)
        heading = where(tanks.seat == index, side, heading)
        room = where(tanks.seat == index, shift, room)
    return heading, room


@inline
def room_toward(tanks: TankTable[N, B], facing: N) -> N:
    """Return how many cells a tank, or each, can drive before terrain or the edge stops it."""
    vertical = where(facing == UP, tanks.room_up, tanks.room_down)
    horizontal = where(facing == LEFT, tanks.room_left, tanks.room_right)
    room: N = where(is_horizontal(facing), horizontal, vertical)
    return room


@inline
def _overlapping(tanks: Tanks, x: Ints, y: Ints) -> Mask:
    """Tell which tanks would overlap another, if all stood at these positions."""
    overlapping = tanks.seat < 0
    for index in members(tanks.alive):
        overlapping |= within(x - x[index], y - y[index], HULL) & (tanks.seat != index)
    return overlapping
