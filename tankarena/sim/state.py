"""The whole state of a battle, as one record.

Positions are top-left cells, and times are ticks.
"""

from typing import TYPE_CHECKING, Annotated, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tankarena.jit import B, Ints, Mask, N, Record, Records, Table
from tankarena.maps.schema import MAX_FLAGS, MAX_SPAWNS
from tankarena.maps.terrain import HALF_SQUARES, PIECES, SQUARES
from tankarena.sim.constants import BONUS_CLASSES, MAX_SHELLS, MAX_WAVE
from tankarena.sim.rng import Rng

NO_TEAM = -1

CENSUS_MARGIN = 2  # squares of wall around the field
CENSUS_SIDE = SQUARES + 2 * CENSUS_MARGIN
CENSUS_CHANNELS = 3


class TankTable(Table[N, B]):
    """A row for each seat. A destroyed tank keeps the position where it fell."""

    x: N
    y: N
    facing: N
    seat: N  # the row's own number
    team: N  # in a free-for-all each tank is a team; a row with no seat has NO_TEAM
    alive: B
    hidden: B  # by bush, from all its enemies
    sees: N  # a bit for each living tank that it can see, itself included
    armor: N
    stars: N
    lives: N  # the present one included; stays 1 where lives are not limited
    held: N  # the activated bonus in its slot
    carrying: B  # a flag
    shells: N  # in flight
    move: N  # this tick's order
    trigger: N
    carry: N  # hundredths of a cell left over from its last move
    glide: N  # cells it would still slide on ice
    hit_by: N  # a bit for each shell that has damaged it in this tick

    # Timers: the ticks that each has left to run.
    reload: N
    respawn: N
    spawn_shield: N
    shield: N
    flight: N
    haste: N
    frozen: N
    exposed: N  # bush does not hide it

    # What follows from the terrain around it; `survey` keeps these true.
    footing: N  # SAND or ICE if mostly on it, BUSH if wholly under it, else GROUND
    room_up: N  # cells it can drive
    room_right: N
    room_down: N
    room_left: N

    # Its team's tally, the same in each teammate's row.
    points: N
    team_damage: N
    result: N  # 1, 0 or -1 once the battle is over

    # Its class, as in `TankClass`, but with the time in ticks.
    speed: N
    full_armor: N
    damage: N
    shell_speed: N
    ricochet: N
    luck: N
    bonus_time: N

    # For pictures only: when it was last destroyed, and where and when its last shell burst.
    destroyed_at: N
    burst_x: N
    burst_y: N
    burst_at: N

    if TYPE_CHECKING:

        def __getitem__(self, row: int) -> "Tank": ...


class ShellTable(Table[N, B]):
    """Two rows for each seat: rows `i` and `i + MAX_TANKS` are tank `i`'s shells."""

    rows = MAX_SHELLS

    live: B
    x: N
    y: N
    facing: N
    owner: N
    team: N
    speed: N  # hundredths of a cell a tick
    carry: N
    room: N  # cells to the terrain or edge in its path
    damage: N
    breaks_steel: B
    fired_at: N

    if TYPE_CHECKING:

        def __getitem__(self, row: int) -> "Shell": ...


class EventTable(Table[N, B]):
    """What happened to each tank in the last tick."""

    shots: N
    damage_dealt: N  # to enemies
    damage_taken: N
    kills: N
    deaths: N
    pieces_destroyed: N
    bonuses_taken: N
    base_damage_dealt: N  # to the enemy's
    base_damage_taken: N  # by its team's
    flags_taken: N
    flags_lost: N
    flags_delivered: N
    points_won: N  # by its team
    points_lost: N  # by an enemy, at its team's cost
    win: N
    draw: N
    loss: N

    if TYPE_CHECKING:

        def __getitem__(self, row: int) -> "EventTable[int, bool]": ...


class FlagTable(Table[N, B]):
    """A row for each of the map's flag points."""

    rows = MAX_FLAGS

    x: N
    y: N
    carrier: N  # a seat, or NOBODY
    taker: N  # the seat that is waiting on it, or NOBODY
    waited: N  # ticks
    returns: N  # ticks until a dropped flag goes back; 0 at its point

    if TYPE_CHECKING:

        def __getitem__(self, row: int) -> "Flag": ...


Tank: TypeAlias = TankTable[int, bool]
Tanks: TypeAlias = TankTable[Ints, Mask]
Shell: TypeAlias = ShellTable[int, bool]
Shells: TypeAlias = ShellTable[Ints, Mask]
Flag: TypeAlias = FlagTable[int, bool]
EVENTS = tuple(EventTable.annotations())


class Bonus(Record):
    """The place for one class of bonus. The field holds at most one of each class."""

    kind: int  # NO_BONUS when there is none
    x: int
    y: int
    stays: int  # ticks that it has left
    next_at: int  # the tick at which the next one is due


class Base(Record):
    """A team's base. It is a hull's size."""

    x: int
    y: int
    armor: int


class Wave(Record):
    """Arcade's attackers, who take turns in blue's seats."""

    entered: int
    reserve: int  # how many have no seat yet
    classes: Annotated[NDArray[np.uint8], MAX_WAVE]  # places in TANK_CLASSES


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
    flag_count: int
    bonus_count: int
    spawns: Annotated[NDArray[np.uint8], 2 * MAX_SPAWNS, 2]
    flags: Annotated[NDArray[np.uint8], MAX_FLAGS, 2]
    bonuses: Annotated[NDArray[np.uint32], HALF_SQUARES]  # a bit for each y, by x, in half-squares


class Terms(Record):
    """`Rules` as kernels read them: times are in ticks, and 0 is no limit."""

    tank_count: int
    objective: int
    quota: int  # how many tanks red must destroy, in a mission
    base_count: int  # red's, then blue's
    base_armor: int  # 0 where a base is only a place to drive to
    duration: int
    points_to_win: int
    lives: int
    reload: int
    respawn_delay: int
    spawn_shield: int
    sight_radius: int  # cells
    free_for_all: bool
    ranked_by_damage: bool
    friendly_fire: bool
    bonuses: bool
    experience: bool
    rebirth: bool


class Battle(Record):
    """Everything about one battle, so that a copy of it is a snapshot."""

    rng: Rng
    trace: np.uint64  # a hash of its key and all orders so far, which no rule reads
    tick: int  # how many have been played
    over: bool
    terms: Terms
    bonuses: Annotated[Records[Bonus], len(BONUS_CLASSES)]
    events: EventTable[Ints, Mask]
    tanks: Tanks
    shells: Shells
    terrain: Terrain
    sites: Sites
    bases: Annotated[Records[Base], 2]
    wave: Wave
    flags: FlagTable[Ints, Mask]


class Arena(Record):
    """A map, ready to be copied into a battle."""

    terrain: Terrain
    sites: Sites
    bases: Annotated[NDArray[np.uint8], 2, 2]
    post_count: int
    posts: Annotated[NDArray[np.uint8], SQUARES**2, 2]  # where a target may stand
