"""The numbers in the "features" observation, in order.

Kernels fill these tables with whole numbers, a row for each viewer. Each is then divided by its
`Scale`. Names, order and bounds all come from the declarations here; docs/observations.md gives
the meanings.
"""

from dataclasses import dataclass
from typing import Annotated

from tankarena.jit import B, Ints, Mask, N, Record, Records, Table
from tankarena.maps.terrain import FIELD, HALF_SQUARE
from tankarena.sim.constants import (
    BONUS_CLASSES,
    BONUS_STAYS,
    FLAG_RETURN,
    FLAG_WAIT,
    FLIGHT_TIME,
    FREEZE_TIME,
    GLIDE,
    HASTE_TIME,
    HIT_RANGE,
    LONGEST_FLIGHT,
    MAX_STARS,
    MAX_TANKS,
    SECOND,
    SHIELD_TIME,
)

NEAREST_SHELLS = 3
NEAREST_FLAGS = 3
# In cells. A hit or a miss turns on a few, which vanish as fractions of the whole field.
AIM_SHOWN = 24
ROOM_SHOWN = 32
DANGER_SHOWN = 64
LIVES_SHOWN = 5
SCORE_SHOWN = 100  # points, where no number of them wins
LEAD_SHOWN = 10
DAMAGE_SHOWN = 500  # as score and as lead, where teams are ranked by damage
_EXTRA_TIME = 5 * SECOND  # the most that a class adds to a bonus
SHIELD_SHOWN = SHIELD_TIME + _EXTRA_TIME


@dataclass(frozen=True)
class Scale:
    """The value that is shown as 1: a number, or the name of one that depends on the rules."""

    full: int | str = 1
    signed: bool = False


_FLAG, _SIGN = Scale(), Scale(signed=True)
_LENGTH, _OFFSET = Scale(FIELD), Scale(FIELD, signed=True)
_ASIDE = Scale(HIT_RANGE, signed=True)
_VELOCITY = Scale(100 * LONGEST_FLIGHT, signed=True)


class Condition(Table[N, B]):
    """What anyone can see of a tank."""

    facing_x: Annotated[N, _SIGN]
    facing_y: Annotated[N, _SIGN]
    armor: Annotated[N, Scale(250)]
    stars: Annotated[N, Scale(MAX_STARS)]
    reload: Annotated[N, Scale("reload")]
    shield: Annotated[N, Scale(SHIELD_SHOWN)]
    flight: Annotated[N, Scale(FLIGHT_TIME + _EXTRA_TIME)]
    haste: Annotated[N, Scale(HASTE_TIME + _EXTRA_TIME)]
    frozen: Annotated[N, Scale(FREEZE_TIME + _EXTRA_TIME)]
    respawn: Annotated[N, Scale("respawn")]


class Own(Condition[N, B]):
    """The viewer itself, its score and the clock."""

    alive: Annotated[B, _FLAG]
    x: Annotated[N, _LENGTH]
    y: Annotated[N, _LENGTH]
    square_dx: Annotated[N, Scale(HALF_SQUARE, signed=True)]
    square_dy: Annotated[N, Scale(HALF_SQUARE, signed=True)]
    can_fire: Annotated[B, _FLAG]
    hidden: Annotated[B, _FLAG]
    on_sand: Annotated[B, _FLAG]
    on_ice: Annotated[B, _FLAG]
    glide: Annotated[N, Scale(GLIDE)]
    holds_shield: Annotated[B, _FLAG]
    holds_flight: Annotated[B, _FLAG]
    holds_haste: Annotated[B, _FLAG]
    holds_freeze: Annotated[B, _FLAG]
    lives: Annotated[N, Scale(LIVES_SHOWN)]
    speed: Annotated[N, Scale(130)]
    damage: Annotated[N, Scale(80)]
    shell_speed: Annotated[N, Scale(120)]
    score: Annotated[N, Scale("score")]
    lead: Annotated[N, Scale("lead", signed=True)]
    time_left: Annotated[N, Scale("duration")]


class Ray(Table[N, B]):
    """What lies one way from the viewer."""

    room: Annotated[N, Scale(ROOM_SHOWN)]
    range: Annotated[N, _LENGTH]
    brick: Annotated[B, _FLAG]
    enemy: Annotated[B, _FLAG]
    ally: Annotated[B, _FLAG]
    tank_aside: Annotated[N, _ASIDE]
    danger: Annotated[N, Scale(DANGER_SHOWN)]
    danger_aside: Annotated[N, _ASIDE]


class SeenShell(Table[N, B]):
    """A shell, relative to the viewer."""

    dx: Annotated[N, _OFFSET]
    dy: Annotated[N, _OFFSET]
    vx: Annotated[N, _VELOCITY]
    vy: Annotated[N, _VELOCITY]


class SeenBonus(Table[N, B]):
    """One class's bonus, relative to the viewer."""

    stays: Annotated[N, Scale(max(BONUS_STAYS))]
    dx: Annotated[N, _OFFSET]
    dy: Annotated[N, _OFFSET]


class OnField(Table[N, B]):
    """Which kinds of bonus are on the field."""

    repair: Annotated[B, _FLAG]
    star: Annotated[B, _FLAG]
    rebirth: Annotated[B, _FLAG]
    shield: Annotated[B, _FLAG]
    flight: Annotated[B, _FLAG]
    haste: Annotated[B, _FLAG]
    freeze: Annotated[B, _FLAG]
    experience: Annotated[B, _FLAG]


class SeenBonuses(Record):
    """All the bonuses."""

    classes: Annotated[Records[SeenBonus[Ints, Mask]], len(BONUS_CLASSES)]
    on_field: OnField[Ints, Mask]


class SeenTank(Condition[N, B]):
    """Another tank, relative to the viewer."""

    visible: Annotated[B, _FLAG]
    dx: Annotated[N, _OFFSET]
    dy: Annotated[N, _OFFSET]


class Aim(Table[N, B]):
    """The offset of the nearest enemy in sight, magnified."""

    dx: Annotated[N, Scale(AIM_SHOWN, signed=True)]
    dy: Annotated[N, Scale(AIM_SHOWN, signed=True)]


class SeenBase(Table[N, B]):
    """A base, relative to the viewer."""

    armor: Annotated[N, Scale("base_armor")]
    dx: Annotated[N, _OFFSET]
    dy: Annotated[N, _OFFSET]


class SightedBase(SeenBase[N, B]):
    """A base, and whether the viewer's gun is on it."""

    in_sights: Annotated[B, _FLAG]


class SeenFlag(Table[N, B]):
    """A flag, relative to the viewer."""

    present: Annotated[B, _FLAG]
    dx: Annotated[N, _OFFSET]
    dy: Annotated[N, _OFFSET]
    with_self: Annotated[B, _FLAG]
    with_ally: Annotated[B, _FLAG]
    with_enemy: Annotated[B, _FLAG]
    waited: Annotated[N, Scale(FLAG_WAIT, signed=True)]
    returns: Annotated[N, Scale(FLAG_RETURN)]


class Sheet(Record):
    """Everything but the terrain.

    A battle uses one stretch of it: from `flags`, `bases` or `own`, to the last of its `others`.
    """

    flags: Annotated[Records[SeenFlag[Ints, Mask]], NEAREST_FLAGS]
    bases: Annotated[Records[SightedBase[Ints, Mask]], 2]  # the viewer's, then the enemy's
    own: Own[Ints, Mask]
    rays: Annotated[Records[Ray[Ints, Mask]], 4]
    shells: Annotated[Records[SeenShell[Ints, Mask]], NEAREST_SHELLS]
    bonuses: SeenBonuses
    aim: Aim[Ints, Mask]
    others: Annotated[Records[SeenTank[Ints, Mask]], MAX_TANKS - 1]
