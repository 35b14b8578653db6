"""Who can see whom."""

from tankarena.jit import inline
from tankarena.maps.terrain import BUSH
from tankarena.sim.constants import SPOTTING_RANGE
from tankarena.sim.geometry import squared_distance
from tankarena.sim.state import Battle, Tank


@inline
def hide_tanks(battle: Battle) -> None:
    """Hide each tank that is wholly under bush, has held its fire, and has no enemy close by."""
    for index in range(battle.terms.tank_count):
        tank = battle.tanks[index]
        covered = tank.alive & (tank.footing == BUSH) & (tank.exposed_until <= battle.tick)
        tank.hidden = covered and not _spotted(battle, tank)


@inline
def _spotted(battle: Battle, tank: Tank) -> bool:
    spotted = False
    for index in range(battle.terms.tank_count):
        other = battle.tanks[index]
        close = squared_distance(other.x - tank.x, other.y - tank.y) <= SPOTTING_RANGE**2
        spotted |= close & other.alive & (other.team != tank.team)
    return spotted


@inline
def sees(viewer: Tank, other: Tank) -> bool:
    """Tell whether `other` is on the field and in sight of `viewer`."""
    return other.alive & ((not other.hidden) | (other.team == viewer.team))
