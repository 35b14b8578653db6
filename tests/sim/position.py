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
class Position:
    arena: Arena
    rules: Rules
    free_for_all: bool
    tanks: list[Tank]
    shells: list[Shell] = field(default_factory=list)  # sorted
    broken: frozenset[tuple[int, int]] = frozenset()  # pieces, as (column, row)
    bonuses: dict[str, Bonus] = field(default_factory=dict)  # on the field, by class
    due: dict[str, int] = field(default_factory=dict)  # the tick of the next one, by class
    tick: int = 0
    over: bool = False

    def copy(self):
        return replace(
            self,
            tanks=[replace(tank, events=tank.events.copy()) for tank in self.tanks],
            shells=[copy.copy(shell) for shell in self.shells],
            bonuses=dict(self.bonuses),
            due=dict(self.due),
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
