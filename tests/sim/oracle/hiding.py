"""Hiding."""

from tests.sim.position import BUSH


def hide(tick):
    for tank in tick.tanks:
        tank.hidden = is_hidden(tick.position, tank)
        if tank.alive and tick.position.area(tank.box, BUSH) == 16 * 16:
            if tick.position.carries_flag(tank):
                tick.note("carrier under bush")
            else:
                tick.note("hidden" if tank.hidden else "exposed" if tank.exposed else "spotted")


def is_hidden(position, tank):
    return (
        tank.alive
        and position.area(tank.box, BUSH) == 16 * 16
        and not tank.exposed
        and not position.carries_flag(tank)
        and all(
            tank.box.squared_distance(enemy.box) > 24**2 for enemy in position.living_enemies(tank)
        )
    )
