"""Who can see whom."""

from tankarena.jit import Mask, any_of, inline, members
from tankarena.maps.terrain import BUSH
from tankarena.sim.constants import SPOTTING_RANGE
from tankarena.sim.geometry import squared_distance
from tankarena.sim.state import Tank, Tanks


@inline
def hide_tanks(tanks: Tanks) -> None:
    """Hide each tank wholly under bush, unless a shot, a flag or a near enemy gives it away."""
    hidden = tanks.alive & (tanks.footing == BUSH) & (tanks.exposed == 0) & ~tanks.carrying
    for index in members(tanks.alive & any_of(hidden)):
        other = tanks[index]
        distance = squared_distance(other.x - tanks.x, other.y - tanks.y)
        hidden &= (distance > SPOTTING_RANGE**2) | (tanks.team == other.team)
    tanks.hidden = hidden


@inline
def visible_enemies(tanks: Tanks, viewer: Tank) -> Mask:
    """Tell which tanks are enemies of `viewer` that it can see."""
    enemies: Mask = tanks.team != viewer.team
    return enemies & tanks.alive & ~tanks.hidden
