"""Tank classes as kernels read them."""

import numpy as np
from numpy.typing import NDArray

from tankarena.jit import each, kernel
from tankarena.sim.constants import TICKS_PER_SECOND
from tankarena.sim.rules import TANK_CLASSES, TankClass
from tankarena.sim.state import Tank

CLASS_NAMES = tuple(TANK_CLASSES)
UNNAMED = -1


def to_ticks(seconds: float) -> int:
    """Round a time to ticks."""
    return round(seconds * TICKS_PER_SECOND)


def numbers_of(tank_class: TankClass) -> NDArray[np.int32]:
    """Return a class's numbers, in the order of its fields."""
    numbers = dict(tank_class) | {"bonus_time": to_ticks(tank_class.bonus_time)}
    return np.array(list(numbers.values()), np.int32)


CLASS_NUMBERS = np.array([numbers_of(tank_class) for tank_class in TANK_CLASSES.values()])
_NAMES_BY_NUMBERS = dict(zip(map(tuple, CLASS_NUMBERS.tolist()), CLASS_NAMES, strict=True))


@kernel
def equip(tank: Tank, numbers: NDArray[np.int32]) -> None:
    """Give a tank a class."""
    tank.speed, tank.full_armor, tank.damage = numbers[0], numbers[1], numbers[2]
    tank.shell_speed, tank.ricochet, tank.luck = numbers[3], numbers[4], numbers[5]
    tank.bonus_time = numbers[6]


@kernel
def class_of(tank: Tank) -> int:
    """Return the place in CLASS_NAMES of the class that has a tank's numbers, or UNNAMED."""
    for place in each(len(CLASS_NUMBERS)):
        numbers = CLASS_NUMBERS[place]
        hull = tank.speed == numbers[0] and tank.full_armor == numbers[1]
        gun = tank.damage == numbers[2] and tank.shell_speed == numbers[3]
        fortune = tank.ricochet == numbers[4] and tank.luck == numbers[5]
        if hull and gun and fortune and tank.bonus_time == numbers[6]:
            return place
    return UNNAMED


def class_name(tank: Tank) -> str | None:
    """Name a tank's class, unless its numbers are a user's own."""
    hull_and_gun = tank.speed, tank.full_armor, tank.damage, tank.shell_speed
    return _NAMES_BY_NUMBERS.get((*hull_and_gun, tank.ricochet, tank.luck, tank.bonus_time))
