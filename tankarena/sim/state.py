"""The whole state of a battle, as one record.

Positions are top-left cells. A field called `..._until` holds the first tick on which its effect
is over, so nothing has to be counted down.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from tankarena.jit import Record, Records
from tankarena.maps.schema import MAX_POINTS, MAX_SPAWNS
from tankarena.maps.terrain import HALF_SQUARES, PIECES, SQUARES
from tankarena.sim.constants import BONUS_CLASSES, EVENT_COUNT, MAX_SHELLS, MAX_TANKS
from tankarena.sim.rng import Rng

CENSUS_MARGIN = 2  # squares of wall around the field
CENSUS_SIDE = SQUARES + 2 * CENSUS_MARGIN
CENSUS_CHANNELS = 3


class Build(Record):
    """A tank's class. `bonus_time` is in ticks; see `TankClass` for the rest."""

    speed: int
    armor: int
    damage: int
    shell_speed: int
    ricochet: int
    luck: int
    bonus_time: int


class Tank(Record):
    """One seat's tank, alive or not. A destroyed tank keeps the position where it fell."""

    x: int
    y: int
    from_x: int  # where it stood before this tick's move
    from_y: int
    facing: int
    team: int
    alive: bool
    hidden: bool  # from its enemies
    armor: int
    stars: int
    reload_until: int
    haste_until: int
    flight_until: int
    frozen_until: int
    respawn_at: int
    shield_until: int  # the bonus
    spawn_shield_until: int
    exposed_until: int  # bush does not hide it
    lives: int  # the present one included; stays 1 where lives are not limited
    held: int  # the activated bonus in its slot
    move: int  # this tick's order
    trigger: int
    carry: int  # hundredths of a cell left over from its last move
    glide: int  # cells it would still slide on ice
    footing: int  # SAND or ICE if mostly on it, BUSH if wholly under it, else GROUND
    shells: int  # in flight
    attackers: int  # a bit for each enemy that has damaged it in this tick
    build: Build
    events: Annotated[NDArray[np.int16], EVENT_COUNT]  # of the last tick

    # For pictures only: when it was last destroyed, and where and when its last shell burst.
    destroyed_at: int
    burst_x: int
    burst_y: int
    burst_at: int


class Shell(Record):
    """A shell in flight."""

    x: int
    y: int
    facing: int
    owner: int
    team: int
    damage: int
    speed: int  # hundredths of a cell a tick
    carry: int
    fired_at: int
    breaks_steel: bool
    stride: int  # cells it flies in this tick, if nothing stops it
    gap: int  # cells to the nearest tank, terrain or edge in its path, before this tick's flight


class Bonus(Record):
    """The place for one class of bonus. The field holds at most one of each class."""

    kind: int  # NO_BONUS when there is none
    x: int
    y: int
    stays_until: int
    next_at: int


class Terrain(Record):
    """The terrain, in the several forms that make each question about it quick.

    A board is indexed [axis, lane]. On axis 0 a lane is a column and its bits run down; on axis 1
    it is a row and its bits run right. A bit is a piece. Only `sim.terrain` knows more.
    """

    solid: Annotated[NDArray[np.uint64], 2, PIECES]  # standing brick, steel and wall
    hard: Annotated[NDArray[np.uint64], 2, HALF_SQUARES]  # steel and wall, standing or not
    water: Annotated[NDArray[np.uint64], 2, HALF_SQUARES]
    floor: Annotated[NDArray[np.uint64], HALF_SQUARES]  # rows of two-bit kinds, GROUND to BUSH
    # What each square holds, as [y, x, channel], and a spare byte for whole-vector reads.
    census: Annotated[NDArray[np.int8], CENSUS_SIDE**2 * CENSUS_CHANNELS + 1]
    kinds: Annotated[NDArray[np.uint8], HALF_SQUARES, HALF_SQUARES]  # as mapped, [y, x]


class Sites(Record):
    """The map's points, as (x, y) in cells."""

    map_id: np.uint64
    spawn_count: int
    red_spawn_count: int  # red's come first
    bonus_count: int
    spawns: Annotated[NDArray[np.int16], 2 * MAX_SPAWNS, 2]
    bonuses: Annotated[NDArray[np.uint8], MAX_POINTS, 2]


class Terms(Record):
    """`Rules` as kernels read them: times are in ticks, and 0 is no limit."""

    tank_count: int
    team_count: int
    duration: int
    points_to_win: int
    lives: int
    reload: int
    respawn_delay: int
    spawn_shield: int
    free_for_all: bool
    ranked_by_damage: bool
    friendly_fire: bool
    bonuses: bool
    experience: bool
    rebirth: bool


class Team(Record):
    """One side. In a free-for-all each tank is a team."""

    points: int
    damage_dealt: int
    result: int  # 1, 0 or -1 once the battle is over


class Battle(Record):
    """Everything about one battle, so that a copy of it is a snapshot."""

    rng: Rng
    tick: int  # how many have been played
    over: bool
    shell_count: int
    terms: Terms
    teams: Annotated[Records[Team], MAX_TANKS]
    bonuses: Annotated[Records[Bonus], len(BONUS_CLASSES)]
    tanks: Annotated[Records[Tank], MAX_TANKS]
    shells: Annotated[Records[Shell], MAX_SHELLS]  # oldest first
    terrain: Terrain
    sites: Sites
