"""Moves."""

from fractions import Fraction

from tests.sim.oracle.common import SIDES, take_stride
from tests.sim.position import ICE, SAND, STOPS_SHELLS, WATER


def move(tick):
    movers = [tank for _, tank, _, _ in tick.orders]
    goals = [steer(tick, tank, direction) for _, tank, direction, _ in tick.orders]
    for tank, goal in zip(movers, goals, strict=True):
        if sum(goal.overlaps(other) for other in goals) > 1:
            tick.note("clash")
        else:
            tank.x, tank.y = goal.x, goal.y


def steer(tick, tank, direction):
    """Turn a tank, and return where it would end up if the others stood still."""
    tank.facing = direction or tank.facing
    if tank.frozen:
        tick.note("frozen", direction)
        tank.glide = 0
        return tank.box
    if direction:
        tank.glide = 16
        stride = take_stride(tank, pace(tick, tank))
        if sidestep := find_sidestep(tick, tank):
            direction, shift = sidestep
            tick.note("sidestep")
            tick.note("widest sidestep", shift == 6)
            stride = min(stride, shift)
        return drive(tick, tank, direction, stride)
    if tank.glide and is_on(tick, tank, ICE):
        tick.note("glide")
        stride = min(take_stride(tank, pace(tick, tank)), tank.glide)
        tank.glide -= stride
        return drive(tick, tank, tank.facing, stride)
    tank.glide = 0
    return tank.box


def is_on(tick, tank, glyph):
    return tick.position.area(tank.box, glyph) > 16 * 16 / 2


def pace(tick, tank):
    pace = Fraction(3 * tank.model.speed)
    if tank.haste:
        tick.note("haste")
        pace *= Fraction("1.4")
    if is_on(tick, tank, SAND):
        tick.note("flight over sand" if tank.flight else "sand")
        pace *= 1 if tank.flight else Fraction("0.8")
    if tick.position.carries_flag(tank):
        tick.note("flying carrier" if tank.flight else "carrier")
        tick.note("carrier on sand", is_on(tick, tank, SAND))
        tick.note("hasty carrier", tank.haste)
        pace *= Fraction("0.7")
    return int(pace)


def bars(tick, tank, box):
    return tick.position.touches(box, STOPS_SHELLS if tank.flight else STOPS_SHELLS + WATER)


def find_sidestep(tick, tank):
    if not bars(tick, tank, tank.box.moved(tank.facing, 1)):
        return None
    for side in SIDES[tank.facing]:
        for shift in range(1, 7):
            shifted = tank.box.moved(side, shift)
            if bars(tick, tank, shifted):
                break
            if not bars(tick, tank, shifted.moved(tank.facing, 1)):
                return side, shift
    return None


def drive(tick, tank, direction, stride):
    others = [other.box for other in tick.position.living() if other is not tank]
    room = sweep(tank.box, direction, stride, lambda box: bars(tick, tank, box))
    cells = sweep(tank.box, direction, room, lambda box: any(map(box.overlaps, others)))
    tick.note("stopped by terrain", room < stride)
    ahead = tank.box.moved(direction, room + 1)
    tick.note("stopped by a base", any(map(ahead.overlaps, tick.position.solid_bases())))
    tick.note("stopped by a tank", cells < room)
    return tank.box.moved(direction, cells)


def sweep(box, direction, limit, is_blocked):
    """Return how many cells, up to `limit`, a box can go before it would be blocked."""
    for cells in range(limit):
        if is_blocked(box.moved(direction, cells + 1)):
            return cells
    return limit
