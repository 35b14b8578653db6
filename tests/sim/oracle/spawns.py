"""Spawns."""

from tests.sim.oracle.common import all_best, ticks
from tests.sim.oracle.wave import deal_classes
from tests.sim.position import STEPS, Box


def spawn_tanks(tick):
    drawn = {}
    for seat, tank in enumerate(tick.tanks):
        is_due = not tank.alive and tank.lives and not tank.respawn
        if is_due and (points := spawn_options(tick, tank)):
            drawn[seat] = tick.choose(("spawn point", seat), points)
    entering = {}
    for seat, point in drawn.items():
        if sum(point.overlaps(other) for other in drawn.values()) > 1:
            tick.note("spawn back-off")
            tick.tanks[seat].respawn = tick.choose(("back-off", seat), [1, 2])
        else:
            entering[seat] = point
    if tick.position.objective == "arcade":
        deal_classes(tick, [seat for seat in entering if tick.position.is_foe(tick.tanks[seat])])
    for seat, point in entering.items():
        tank = tick.tanks[seat]
        tank.x, tank.y, tank.alive, tank.armor = point.x, point.y, True, tank.model.armor
        tank.facing = tick.choose(("facing", seat), first_facings(*tank.place))
        tank.spawn_shield = ticks(tick.rules.spawn_shield)
        tick.note("spawn on the middle line", tank.y == 120)


def spawn_options(tick, tank):
    red, blue = tick.position.arena.spawns
    points = red + blue if tick.position.free_for_all else (red, blue)[tank.team]
    hulls = [other.box for other in tick.position.living()]
    free = [Box(x, y, 16) for x, y in points if not any(map(Box(x, y, 16).overlaps, hulls))]
    enemies = [enemy.box for enemy in tick.position.living_enemies(tank)]
    safe = [box for box in free if all(box.squared_distance(e) >= 51.2**2 for e in enemies)]
    tick.note("safe spawn" if safe else "unsafe spawn" if free else "no free spawn")
    tick.note("attacker waits for a point", not free and tick.position.is_foe(tank))
    return safe or all_best(free, lambda box: min(map(box.squared_distance, enemies)))


def first_facings(x, y):
    """Return the ways that a new tank may face."""
    if y != 120:
        return ["down" if y < 120 else "up"]
    if x != 120:
        return ["right" if x < 120 else "left"]
    return list(STEPS)
