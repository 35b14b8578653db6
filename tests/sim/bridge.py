"""The only test module that knows the simulator's kernels and how its records are laid out."""

import functools
from collections import Counter
from dataclasses import fields, replace
from types import SimpleNamespace

import numpy as np

from tankarena.jit import copy_record, entry_point, typed
from tankarena.jit.blocks import load
from tankarena.maps import Map
from tankarena.maps.terrain import GLYPHS, to_grid
from tankarena.sim import state
from tankarena.sim.arenas import Needs, lay_arenas
from tankarena.sim.constants import (
    BONUS_KINDS,
    FACINGS,
    MAX_SHELLS,
    MAX_TANKS,
    NEVER,
    NOBODY,
    OBJECTIVES,
)
from tankarena.sim.lineup import Lineup
from tankarena.sim.opening import prepare_opening
from tankarena.sim.rules import TankClass
from tankarena.sim.state import EVENTS, Battle
from tankarena.sim.survey import survey
from tankarena.sim.terrain import lay_terrain, shell_room, standing_pieces
from tankarena.sim.tick import begin, tick
from tankarena.sim.visibility import look_around
from tests.sim import derived
from tests.sim.position import (
    BLUE,
    BONUS_CLASSES,
    RED,
    SOLID_BASES,
    STEPS,
    STOPS_SHELLS,
    Arena,
    Bonus,
    Flag,
    Position,
    Shell,
    Tank,
)

TANK_FIELDS = [field.name for field in fields(Tank) if field.name not in ("model", "events")]
SHELL_FIELDS = [field.name for field in fields(Shell)]
FLAG_FIELDS = [field.name for field in fields(Flag)]
CLASS_FIELDS = ["speed", "full_armor", "damage", "shell_speed", "ricochet", "luck", "bonus_time"]
SEATS = {NOBODY: None} | {seat: seat for seat in range(MAX_TANKS)}
# What the codes mean, in the fields that hold one.
NAMES = {
    "facing": dict(enumerate(FACINGS)),
    "held": dict(enumerate((None, *BONUS_KINDS[1:]))),
    "carrier": SEATS,
    "taker": SEATS,
}
CODES = {field: {name: code for code, name in names.items()} for field, names in NAMES.items()}
PIECE_BITS = np.uint64(1) << np.arange(64, dtype=np.uint64)

# A position's terrain need not make a valid map, so it is laid over this one.
BLANK_MAP = Map.from_dict(
    {
        "terrain": ["." * 16] * 7 + ["#" * 16] * 2 + ["." * 16] * 7,
        "spawns": {"red": [[x, 15] for x in range(8)], "blue": [[x, 0] for x in range(8)]},
        "bases": {"red": [15, 15], "blue": [15, 0]},
        "flags": [[0, 1]],
    }
)


@entry_point
def _begin(records, openings, arenas, key):
    begin(typed(records, Battle)[0], typed(openings, Battle)[0], typed(arenas, state.Arena)[0], key)


@entry_point
def _settle(records):
    battle = typed(records, Battle)[0]
    survey(battle)
    look_around(battle)
    for row in range(MAX_SHELLS):
        shell = battle.shells[row]
        if shell.live:
            shell.room = shell_room(battle.terrain, shell)


@entry_point
def _play(records, actions, frames):
    """Play until the actions run out or the battle ends, and keep a copy after each tick."""
    battle = typed(records, Battle)[0]
    for played in range(len(actions)):
        if battle.over:
            return played
        tick(battle, load(actions[played], 0, MAX_TANKS))
        copy_record(typed(frames, Battle)[played], battle)
    return len(actions)


class Simulation:
    """One battle in the compiled simulator."""

    def __init__(self, field, teams, rules, objective="kills", seed=0, memory=0):
        """Begin a battle on a map. `teams` is (red, blue) seats, or the size of a free-for-all."""
        free_for_all = isinstance(teams, int)
        lineup = Lineup.each_for_itself(teams) if free_for_all else Lineup.teams(*teams)
        self._opening, self._records = Battle.zeros(1), Battle.zeros(1)
        opening, self._battle = typed(self._opening, Battle)[0], typed(self._records, Battle)[0]
        self._records.view(np.uint8)[:] = np.resize(memory, Battle.dtype.itemsize)
        prepare_opening(opening, lineup, rules, OBJECTIVES.index(objective))
        self._arenas = _laid(field, Needs(lineup, opening.terms.objective))
        self._seats = len(lineup.seats)
        arena = _arena_of(field, objective)
        self._setting = Position(arena, rules, free_for_all, tanks=[], objective=objective)
        self.restart(seed)

    @classmethod
    def of(cls, scenario, field, seed=0):
        """Begin a scenario on a map."""
        lineup = scenario.lineup
        teams = len(lineup.seats) if lineup.free_for_all else lineup.team_sizes
        return cls(field, teams, scenario.rules, OBJECTIVES[scenario.objective], seed)

    @classmethod
    def at(cls, position, seed=0):
        """Set up any position, whether or not play could reach it."""
        teams = [tank.team for tank in position.tanks]
        sizes = len(teams) if position.free_for_all else (teams.count(RED), teams.count(BLUE))
        simulation = cls(BLANK_MAP, sizes, position.rules, position.objective, seed)
        assert teams == simulation._battle.tanks.team[: len(teams)].tolist()
        simulation._setting = position
        _write(simulation._battle, position)
        _settle(simulation._records)
        return simulation

    def restart(self, seed):
        _begin(self._records, self._opening, self._arenas, np.uint64(seed))

    def step(self, actions):
        self.skip([actions])
        return self.position()

    def skip(self, actions):
        assert len(self._run(actions)) == len(actions), "The battle is over."

    def film(self, actions):
        """Play rows of actions up to the battle's end, and return arrays indexed by tick first."""
        frames = self._run(actions)
        seats, flags = self._seats, len(self._setting.arena.flag_points)

        def columns(table, names, rows):
            arrays = {name: frames[table][name][:, :rows] for name in names}
            for flag in arrays.keys() & {"alive", "hidden", "carrying", "live"}:
                arrays[flag] = arrays[flag] != 0
            return SimpleNamespace(**arrays)

        boards = frames["terrain"]["solid"]
        changes = np.r_[True, (boards[1:] != boards[:-1]).any(axis=(1, 2))]
        battles = typed(frames, Battle)
        return SimpleNamespace(
            tick=frames["tick"],
            over=frames["over"],
            tanks=columns("tanks", [*TANK_FIELDS, *CLASS_FIELDS, "carrying", "shells"], seats),
            shells=columns("shells", [*SHELL_FIELDS, "live"], MAX_SHELLS),
            events=columns("events", EVENTS, seats),
            flags=columns("flags", FLAG_FIELDS, flags),
            base_armor=frames["bases"]["armor"][:, : SOLID_BASES.get(self._setting.objective, 0)],
            entered=frames["wave"]["entered"],
            # Each distinct state of the solid pieces, and which of them each tick ended with.
            solids=np.array([standing_pieces(battles[t].terrain) for t in np.flatnonzero(changes)]),
            solids_index=changes.cumsum() - 1,
        )

    def _run(self, actions):
        # Rows with no seat get orders too, which must come to nothing.
        orders = np.full((len(actions), MAX_TANKS), 7, np.int8)
        orders[:, : self._seats] = actions
        frames = Battle.zeros(len(orders))
        return frames[: _play(self._records, orders, frames)]

    @property
    def memory(self):
        return self._records.tobytes()

    @property
    def random_state(self):
        return self._battle.rng.state

    def position(self):
        battle, arena = self._battle, self._setting.arena
        seats, solid_bases = range(self._seats), SOLID_BASES.get(self._setting.objective, 0)
        tanks, events = _rows(battle.tanks, TANK_FIELDS, seats), _rows(battle.events, EVENTS, seats)
        models = [_model_of(**numbers) for numbers in _rows(battle.tanks, CLASS_FIELDS, seats)]
        flags = _rows(battle.flags, FLAG_FIELDS, range(len(arena.flag_points)))
        shells = _rows(battle.shells, SHELL_FIELDS, np.flatnonzero(battle.shells.live))
        laid = derived.pieces_of(STOPS_SHELLS, arena.glyphs)
        rows, columns = np.nonzero(laid != standing_pieces(battle.terrain))
        slots = dict(zip(BONUS_CLASSES, battle.bonuses, strict=True))
        return replace(
            self._setting,
            tanks=[
                Tank(**tank, model=model, events=+Counter(counts))
                for tank, model, counts in zip(tanks, models, events, strict=True)
            ],
            shells=sorted(Shell(**shell) for shell in shells),
            broken=frozenset(zip(columns.tolist(), rows.tolist(), strict=True)),
            bonuses={
                name: Bonus(BONUS_KINDS[slot.kind], slot.x, slot.y, slot.stays)
                for name, slot in slots.items()
                if slot.kind
            },
            due={
                name: max(slot.next_at, battle.tick + 1)
                for name, slot in slots.items()
                if slot.next_at < NEVER
            },
            base_armor=[battle.bases[team].armor for team in range(solid_bases)],
            flags=[Flag(**flag) for flag in flags],
            entered=battle.wave.entered,
            tick=battle.tick,
            over=battle.over,
        )

    def check_caches(self, position):
        """Assert that all that the record derives from its present position is up to date."""
        battle = self._battle
        names = ["shells", "carrying", "footing", *(f"room_{direction}" for direction in STEPS)]
        for seat, cached in enumerate(_rows(battle.tanks, names, range(len(position.tanks)))):
            tank = position.tanks[seat]
            true = {"shells": sum(shell.owner == seat for shell in position.shells)}
            true["carrying"] = position.carries_flag(tank)
            if tank.alive:
                true["footing"] = GLYPHS.index(derived.footing(position, tank))
                true |= {f"room_{way}": derived.tank_room(position, tank, way) for way in STEPS}
            assert cached | true == cached, f"{tank} has {cached}, not {true}"
        live = np.flatnonzero(battle.shells.live)
        for row in _rows(battle.shells, [*SHELL_FIELDS, "room", "team"], live):
            cached = row.pop("room"), row.pop("team")
            shell = Shell(**row)
            true = derived.shell_room(position, shell), position.tanks[shell.owner].team
            assert cached == true, f"{shell} has the room and team {cached}, not {true}"
        assert battle.wave.reserve == position.reserve(), "stale reserve"
        assert np.array_equal(battle.terrain.kinds, _grid_of(position.arena.glyphs)), "wrong kinds"
        assert np.array_equal(battle.terrain.solid, _solid_boards(position)), "stale boards"
        assert np.array_equal(battle.terrain.census[:-1], _census(position)), "stale census"


@functools.cache
def _laid(field, needs):
    return lay_arenas((field,), needs)


@functools.cache
def _arena_of(field, objective):
    def in_cells(points):
        return tuple((int(16 * x), int(16 * y)) for x, y in points)

    base_count = 2 if objective == "flags" else SOLID_BASES.get(objective, 0)
    arena = Arena(
        glyphs=tuple("".join(GLYPHS[kind] for kind in row) for row in field.terrain.tolist()),
        spawns=(in_cells(field.spawns.red), in_cells(field.spawns.blue)),
        bonus_points=in_cells(field.bonus_points),
        bases=in_cells([field.bases.red, field.bases.blue][:base_count]),
        flag_points=in_cells(sorted(field.flags) if objective == "flags" else []),
    )
    return arena.with_solid_bases() if objective in SOLID_BASES else arena


@functools.cache
def _model_of(full_armor, bonus_time, **numbers):
    return TankClass(armor=full_armor, bonus_time=bonus_time / 15, **numbers)


def _numbers_of(model):
    numbers = dict(model) | {"full_armor": model.armor, "bonus_time": round(15 * model.bonus_time)}
    return SimpleNamespace(**numbers)


@functools.lru_cache(maxsize=8)
def _grid_of(glyphs):
    return to_grid(glyphs)


def _solid_boards(position):
    solid = derived.pieces_of(STOPS_SHELLS, position.arena.glyphs, position.broken)
    return np.array([solid.T @ PIECE_BITS, solid @ PIECE_BITS])


def _census(position):
    return derived.census(position.arena.glyphs, position.broken).ravel()


def _rows(table, names, rows):
    columns = {name: getattr(table, name).tolist() for name in names}
    for name in NAMES.keys() & columns.keys():
        columns[name] = {row: NAMES[name][columns[name][row]] for row in rows}
    return [{name: column[row] for name, column in columns.items()} for row in rows]


def _fill_row(row, source, names):
    for name in names:
        value = getattr(source, name)
        setattr(row, name, CODES[name][value] if name in CODES else value)


def _write(battle, position):
    battle.tick = position.tick

    lay_terrain(battle.terrain, _grid_of(position.arena.glyphs))
    battle.terrain.solid[:] = _solid_boards(position)
    battle.terrain.census[:-1] = _census(position)

    _write_sites(battle.sites, position.arena)
    for team, place in enumerate(position.arena.bases):
        battle.bases[team].x, battle.bases[team].y = place
    for team, armor in enumerate(position.base_armor):
        battle.bases[team].armor = armor
    for row, flag in enumerate(position.flags):
        _fill_row(battle.flags[row], flag, FLAG_FIELDS)
    battle.wave.entered, battle.wave.reserve = position.entered, position.reserve()

    for seat, tank in enumerate(position.tanks):
        _fill_row(battle.tanks[seat], tank, TANK_FIELDS)
        _fill_row(battle.tanks[seat], _numbers_of(tank.model), CLASS_FIELDS)
        battle.tanks[seat].carrying = position.carries_flag(tank)
        shells = [shell for shell in position.shells if shell.owner == seat]
        battle.tanks[seat].shells = len(shells)
        for index, shell in enumerate(shells):
            row = battle.shells[seat + index * MAX_TANKS]
            _fill_row(row, shell, SHELL_FIELDS)
            row.live, row.team = True, tank.team

    for name, slot in zip(BONUS_CLASSES, battle.bonuses, strict=True):
        slot.next_at = position.due.get(name, NEVER)
        if bonus := position.bonuses.get(name):
            slot.kind = BONUS_KINDS.index(bonus.kind)
            slot.x, slot.y, slot.stays = bonus.x, bonus.y, bonus.stays


def _write_sites(sites, arena):
    red, blue = arena.spawns
    sites.spawn_count, sites.red_spawn_count = len(red + blue), len(red)
    sites.spawns[: len(red + blue)] = red + blue
    sites.flag_count = len(arena.flag_points)
    sites.flags[: sites.flag_count] = np.reshape(arena.flag_points, (-1, 2))
    sites.bonus_count, sites.bonuses[:] = len(arena.bonus_points), 0
    for x, y in arena.bonus_points:
        sites.bonuses[x // 8] |= 1 << y // 8
