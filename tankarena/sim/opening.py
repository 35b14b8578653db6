"""Turns seats, rules and a map into the record from which battles begin."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from tankarena.checks import choose
from tankarena.maps import Map, MapError
from tankarena.maps.map import in_half_squares
from tankarena.maps.terrain import HALF_SQUARE
from tankarena.sim.constants import MAX_SHELLS, MAX_TANKS, NEVER, TICKS_PER_SECOND
from tankarena.sim.rules import Rules, TankClass
from tankarena.sim.state import NO_TEAM, Battle, Sites, Tank, Terms
from tankarena.sim.terrain import lay_terrain

T = TypeVar("T")


@dataclass(frozen=True)
class Seat:
    """A place in a battle."""

    name: str
    team: int
    team_name: str


@dataclass(frozen=True)
class Lineup:
    """The seats of a battle, in the order of its tanks."""

    seats: tuple[Seat, ...]
    free_for_all: bool

    @classmethod
    def teams(cls, red: int, blue: int) -> "Lineup":
        """Seat red against blue."""
        sides = enumerate((("red", red), ("blue", blue)))
        seats = (Seat(f"{name}_{i}", team, name) for team, (name, n) in sides for i in range(n))
        return cls(tuple(seats), free_for_all=False)

    @classmethod
    def each_for_itself(cls, tanks: int) -> "Lineup":
        """Seat a free-for-all."""
        seats = (Seat(f"tank_{i}", i, f"tank_{i}") for i in range(tanks))
        return cls(tuple(seats), free_for_all=True)

    @property
    def team_names(self) -> list[str]:
        """The teams' names, in the order of their numbers."""
        return list(dict.fromkeys(seat.team_name for seat in self.seats))

    def assign(self, given: Mapping[str, T], defaults: Sequence[T]) -> list[T]:
        """Give each seat its value from `given`: by its name, else its team's, else "all"."""
        keys = dict.fromkeys(["all", *self.team_names, *(seat.name for seat in self.seats)])
        for key in given:
            choose("seat or team", key, keys)
        return [
            given.get(seat.name, given.get(seat.team_name, given.get("all", default)))
            for seat, default in zip(self.seats, defaults, strict=True)
        ]

    def classes(self, rules: Rules) -> list[TankClass]:
        """Return each seat's tank class."""
        return self.assign(rules.tanks, [TankClass()] * len(self.seats))


def prepare_opening(opening: Battle, lineup: Lineup, rules: Rules, field: Map) -> None:
    """Fill a blank record with all that is known before the first random draw."""
    _check_spawns(lineup, field)
    _set_terms(opening.terms, lineup, rules)
    tanks = opening.tanks
    tanks.seat, opening.shells.row = np.arange(MAX_TANKS), np.arange(MAX_SHELLS)
    tanks.team = np.full(MAX_TANKS, NO_TEAM)
    tanks.destroyed_at = tanks.burst_at = np.full(MAX_TANKS, -NEVER)
    for index, tank_class in enumerate(lineup.classes(rules)):
        _equip(opening.tanks[index], lineup.seats[index].team, rules.lives or 1, tank_class)
    lay_terrain(opening.terrain, field.terrain)
    _mark_sites(opening.sites, field)


def _ticks(seconds: float) -> int:
    return round(seconds * TICKS_PER_SECOND)


def _check_spawns(lineup: Lineup, field: Map) -> None:
    red, blue = len(field.spawns.red), len(field.spawns.blue)
    teams = [seat.team for seat in lineup.seats]
    if lineup.free_for_all:
        needs = [("spawn points", red + blue, len(teams))]
    else:
        needs = [
            ("red spawn points", red, teams.count(0)),
            ("blue spawn points", blue, teams.count(1)),
        ]
    for what, has, wanted in needs:
        if has < wanted:
            raise MapError(
                f"The map {field.name!r} has too few {what}: "
                f"this scenario needs {wanted}, and it has {has}."
            )


def _set_terms(terms: Terms, lineup: Lineup, rules: Rules) -> None:
    terms.tank_count = len(lineup.seats)
    terms.free_for_all = lineup.free_for_all
    terms.duration = _ticks(rules.duration)
    terms.points_to_win = rules.points_to_win or 0
    terms.lives = rules.lives or 0
    terms.ranked_by_damage = rules.ranking == "damage"
    terms.reload = _ticks(rules.reload)
    terms.respawn_delay = _ticks(rules.respawn_delay)
    terms.spawn_shield = _ticks(rules.spawn_shield)
    terms.friendly_fire = rules.friendly_fire
    terms.bonuses = rules.bonuses
    terms.experience = rules.experience
    terms.rebirth = rules.rebirth


def _equip(tank: Tank, team: int, lives: int, tank_class: TankClass) -> None:
    tank.team, tank.lives = team, lives
    tank.speed, tank.shell_speed = tank_class.speed, tank_class.shell_speed
    tank.full_armor, tank.damage = tank_class.armor, tank_class.damage
    tank.ricochet, tank.luck = tank_class.ricochet, tank_class.luck
    tank.bonus_time = _ticks(tank_class.bonus_time)


def _mark_sites(sites: Sites, field: Map) -> None:
    red, blue = in_half_squares(field.spawns.red), in_half_squares(field.spawns.blue)
    bonuses = in_half_squares(field.bonus_points)
    sites.map_id = np.uint64(int(field.id, 16))
    sites.spawn_count, sites.red_spawn_count = len(red + blue), len(red)
    sites.bonus_count = len(bonuses)
    for table, points in ((sites.spawns, red + blue), (sites.bonuses, bonuses)):
        for index, (x, y) in enumerate(points):
            table[index] = x * HALF_SQUARE, y * HALF_SQUARE
