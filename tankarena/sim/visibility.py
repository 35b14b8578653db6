"""Who can see whom."""

from typing import Any

from tankarena.jit import Mask, any_of, bits_of, inline, members, where
from tankarena.maps.terrain import BUSH
from tankarena.sim.constants import MAX_TANKS, MUZZLE, SPOTTING_RANGE
from tankarena.sim.geometry import squared_distance
from tankarena.sim.shells import shells_allowed
from tankarena.sim.state import Battle, ShellTable, Tank, Tanks, TankTable, Terms


@inline
def look_around(battle: Battle) -> None:
    """Note which tanks each sees: its own team, and the enemies in sight that bush doesn't hide."""
    tanks = battle.tanks
    _hide_tanks(tanks)
    sees = tanks.seat * 0 + bits_of(tanks.alive)
    for seat in members(tanks.alive if battle.terms.sight_radius else tanks.hidden):
        other = tanks[seat]
        too_far = ~within_sight(battle.terms, other.x - tanks.x, other.y - tanks.y)
        sees -= where((tanks.team != other.team) & (too_far | other.hidden), 1 << seat, 0)
    tanks.sees = sees


@inline
def _hide_tanks(tanks: Tanks) -> None:
    """Hide each tank wholly under bush, unless a shot, a flag or a near enemy gives it away."""
    hidden = tanks.alive & (tanks.footing == BUSH) & (tanks.exposed == 0) & ~tanks.carrying
    for index in members(tanks.alive & any_of(hidden)):
        other = tanks[index]
        distance = squared_distance(other.x - tanks.x, other.y - tanks.y)
        hidden &= (distance > SPOTTING_RANGE**2) | (tanks.team == other.team)
    tanks.hidden = hidden


@inline
def within_sight(terms: Terms, dx: Any, dy: Any) -> Any:
    """Tell whether an offset between centres is within the sight radius, if there is one."""
    radius = terms.sight_radius
    return (squared_distance(dx, dy) <= radius * radius) | (radius == 0)


@inline
def sees_tank(viewer: TankTable[Any, Any], seat: Any) -> Any:
    """Tell whether a viewer sees the tank in a seat. Either may be lanes."""
    return viewer.sees >> seat & 1 == 1


@inline
def sees_shell(terms: Terms, viewer: TankTable[Any, Any], shell: ShellTable[Any, Any]) -> Any:
    """Tell whether a shell is in flight and in sight. Either may be a whole table."""
    dx, dy = shell.x - MUZZLE - viewer.x, shell.y - MUZZLE - viewer.y
    return within_sight(terms, dx, dy) & shell.live


def sees_wrecks(battle: Battle, viewer: Tank) -> Mask:
    """Tell which tanks are destroyed, and lie where a viewer can know it."""
    tanks = battle.tanks
    near = within_sight(battle.terms, tanks.x - viewer.x, tanks.y - viewer.y)
    wrecks: Mask = ~tanks.alive & (near | (tanks.team == viewer.team))
    return wrecks


@inline
def visible_enemies(tanks: Tanks, viewer: Tank) -> Mask:
    """Tell which tanks are enemies of `viewer` that it can see."""
    enemies: Mask = (tanks.team != viewer.team) & sees_tank(viewer, tanks.seat)
    return enemies


@inline
def seems_to_lack_shells(battle: Battle, tank: Tank, viewer: Tank) -> bool:
    """Tell whether a tank has all its shells in flight. An enemy's count only if in sight."""
    flying = tank.shells
    if battle.terms.sight_radius and tank.team != viewer.team:
        in_sight = sees_shell(battle.terms, viewer, battle.shells)
        flying = int(in_sight[tank.seat]) + int(in_sight[tank.seat + MAX_TANKS])
    return bool(flying >= shells_allowed(tank))


@inline
def seems_loaded(battle: Battle, tank: Tank, viewer: Tank) -> bool:
    """Tell whether a living tank can fire, as far as a viewer knows."""
    return tank.reload == 0 and not seems_to_lack_shells(battle, tank, viewer)
