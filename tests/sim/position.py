"""A battle as plain data, which owes nothing to the simulator's layout in memory."""

import copy
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tankarena.sim.rules import Rules, TankClass

GROUND, WATER, SAND, ICE, BRICK, STEEL, WALL, BUSH = ".~:-#@X%"
STOPS_SHELLS = BRICK + STEEL + WALL
STEPS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
BONUS_CLASSES = ("automatic", "activated", "experience")
RED, BLUE = 0, 1
MISSIONS = ("targets", "arcade")
SOLID_BASES = {"siege": 2, "arcade": 1}  # how many, by objective; red's is the first

# An action is a move plus a trigger.
STAY, UP, RIGHT, DOWN, LEFT = range(5)
HOLD, FIRE, USE = 0, 5, 10


class Box(NamedTuple):
    x: int
    y: int
    side: int

    def moved(self, direction, cells):
        dx, dy = STEPS[direction]
        return Box(self.x + dx * cells, self.y + dy * cells, self.side)

    def overlaps(self, other):
        return (
            self.x < other.x + other.side
            and other.x < self.x + self.side
            and self.y < other.y + other.side
            and other.y < self.y + self.side
        )

    def squared_distance(self, other):
        offset = (self.side - other.side) // 2
        return (self.x - other.x + offset) ** 2 + (self.y - other.y + offset) ** 2

    def pieces(self):
        columns = range(self.x // 4, (self.x + self.side - 1) // 4 + 1)
        rows = range(self.y // 4, (self.y + self.side - 1) // 4 + 1)
        return [(column, row) for row in rows for column in columns]


@dataclass(frozen=True)
class Arena:
    glyphs: tuple[str, ...]  # 32 rows of half-squares
    spawns: tuple[tuple[tuple[int, int], ...], ...]  # red's and blue's, in cells
    bonus_points: tuple[tuple[int, int], ...]
    bases: tuple[tuple[int, int], ...] = ()  # by team; only those that the objective uses
    flag_points: tuple[tuple[int, int], ...] = ()

    def with_solid_bases(self):
        """Return it with wall where the bases are."""
        rows = list(self.glyphs)
        for x, y in self.bases:
            for row in (y // 8, y // 8 + 1):
                rows[row] = rows[row][: x // 8] + 2 * WALL + rows[row][x // 8 + 2 :]
        return replace(self, glyphs=tuple(rows))


@dataclass
class Tank:
    x: int
    y: int
    facing: str = "up"
    team: int = RED
    model: TankClass = field(default_factory=TankClass)
    alive: bool = True
    hidden: bool = False
    armor: int = 100
    stars: int = 0
    lives: int = 1
    held: str | None = None
    carry: int = 0
    glide: int = 0

    # Timers, in ticks left.
    reload: int = 0
    respawn: int = 0
    spawn_shield: int = 0
    shield: int = 0
    flight: int = 0
    haste: int = 0
    frozen: int = 0
    exposed: int = 0

    # Its team's tally.
    points: int = 0
    team_damage: int = 0
    result: int = 0

    events: Counter = field(default_factory=Counter)  # of the last tick

    @property
    def box(self):
        return Box(self.x, self.y, 16)

    @property
    def place(self):
        return self.x, self.y


@dataclass(order=True)
class Shell:
    owner: int  # a seat
    x: int
    y: int
    facing: str
    speed: int = 800
    carry: int = 0
    damage: int = 40
    breaks_steel: bool = False

    @property
    def box(self):
        return Box(self.x, self.y, 4)


@dataclass(frozen=True)
class Bonus:
    kind: str
    x: int
    y: int
    stays: int = 150

    @property
    def box(self):
        return Box(self.x, self.y, 16)


@dataclass
class Flag:
    x: int
    y: int
    carrier: int | None = None  # a seat
    taker: int | None = None  # the seat that is waiting on it
    waited: int = 0
    returns: int = 0  # ticks alone until it goes back, if it has been dropped

    @property
    def box(self):
        return Box(self.x, self.y, 16)

    @property
    def place(self):
        return self.x, self.y


@dataclass
class Position:
    arena: Arena
    rules: Rules
    free_for_all: bool
    tanks: list[Tank]
    shells: list[Shell] = field(default_factory=list)  # sorted
    broken: frozenset[tuple[int, int]] = frozenset()  # pieces, as (column, row)
    bonuses: dict[str, Bonus] = field(default_factory=dict)  # on the field, by class
    due: dict[str, int] = field(default_factory=dict)  # the tick of the next one, by class
    objective: str = "kills"
    base_armor: list[int] = field(default_factory=list)  # of the solid bases, by team
    flags: list[Flag] = field(default_factory=list)  # in the order of their points
    entered: int = 0  # tanks of the wave
    tick: int = 0
    over: bool = False

    def copy(self):
        return replace(
            self,
            tanks=[replace(tank, events=tank.events.copy()) for tank in self.tanks],
            shells=[copy.copy(shell) for shell in self.shells],
            bonuses=dict(self.bonuses),
            due=dict(self.due),
            base_armor=list(self.base_armor),
            flags=[copy.copy(flag) for flag in self.flags],
        )

    def glyph(self, piece):
        """Return what a piece holds now. All around the field is wall."""
        column, row = piece
        if not (0 <= column < 64 and 0 <= row < 64):
            return WALL
        return GROUND if piece in self.broken else self.arena.glyphs[row // 2][column // 2]

    def touches(self, box, glyphs):
        return any(self.glyph(piece) in glyphs for piece in box.pieces())

    def area(self, box, glyph):
        """Count the cells of a box that lie on one kind of terrain."""
        return sum(
            (min(box.x + box.side, 4 * column + 4) - max(box.x, 4 * column))
            * (min(box.y + box.side, 4 * row + 4) - max(box.y, 4 * row))
            for column, row in box.pieces()
            if self.glyph((column, row)) == glyph
        )

    def living(self):
        return [tank for tank in self.tanks if tank.alive]

    def living_enemies(self, tank):
        return [other for other in self.living() if other.team != tank.team]

    def base(self, team):
        return Box(*self.arena.bases[team], 16)

    def solid_bases(self):
        return [self.base(team) for team in range(len(self.base_armor))]

    def carries_flag(self, tank):
        return any(self.tanks[f.carrier] is tank for f in self.flags if f.carrier is not None)

    def is_foe(self, tank):
        """Tell whether a tank is one of those that a mission is to destroy."""
        return self.objective in MISSIONS and tank.team == BLUE

    def reserve(self):
        """Count the wave's tanks that have not entered, and that no seat is waiting to bring."""
        if self.objective != "arcade":
            return 0
        waiting = sum(self.is_foe(t) and not t.alive and t.lives > 0 for t in self.tanks)
        return len(self.rules.wave) - self.entered - waiting
