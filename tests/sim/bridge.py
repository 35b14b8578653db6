"""The only test module that knows the simulator's kernels and how its records are laid out."""

from collections import Counter
from dataclasses import fields, replace
from types import SimpleNamespace

import numpy as np

from tankarena.jit import copy_record, entry_point, typed
from tankarena.jit.blocks import load
from tankarena.maps import Map
from tankarena.maps.terrain import GLYPHS, to_grid
from tankarena.sim.constants import BONUS_KINDS, FACINGS, MAX_SHELLS, MAX_TANKS, NEVER
from tankarena.sim.opening import Lineup, prepare_opening
from tankarena.sim.state import EVENTS, Battle
from tankarena.sim.survey import survey
from tankarena.sim.terrain import lay_terrain, shell_room, standing_pieces
from tankarena.sim.tick import begin, tick
from tankarena.sim.visibility import hide_tanks
from tests.sim import derived
from tests.sim.position import (
    BLUE,
    BONUS_CLASSES,
    RED,
    STEPS,
    STOPS_SHELLS,
    Arena,
    Bonus,
    Position,
    Shell,
    Tank,
)

TANK_FIELDS = [field.name for field in fields(Tank) if field.name not in ("model", "events")]
SHELL_FIELDS = [field.name for field in fields(Shell)]
NAMES = {"facing": FACINGS, "held": (None, *BONUS_KINDS[1:])}  # of the fields that hold a code
PIECE_BITS = np.uint64(1) << np.arange(64, dtype=np.uint64)

# A position's terrain need not make a valid map, so it is laid over this one.
BLANK_MAP = Map.from_dict(
    {
        "terrain": ["." * 16] * 16,
        "spawns": {"red": [[x, 15] for x in range(8)], "blue": [[x, 0] for x in range(8)]},
    }
)


@entry_point
def _begin(records, openings, key):
    begin(typed(records, Battle)[0], typed(openings, Battle)[0], key)


@entry_point
def _settle(records):
    battle = typed(records, Battle)[0]
    survey(battle)
    hide_tanks(battle.tanks)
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

    def __init__(self, field, teams, rules, seed=0, memory=0):
        """Begin a battle on a map. `teams` is (red, blue) seats, or the size of a free-for-all."""
        free_for_all = isinstance(teams, int)
        lineup = Lineup.each_for_itself(teams) if free_for_all else Lineup.teams(*teams)
        self._opening, self._records = Battle.zeros(1), Battle.zeros(1)
        self._battle = typed(self._records, Battle)[0]
        self._records.view(np.uint8)[:] = np.resize(memory, Battle.dtype.itemsize)
        prepare_opening(typed(self._opening, Battle)[0], lineup, rules, field)
        self._models = lineup.classes(rules)
        self._setting = Position(_arena_of(field), rules, free_for_all, tanks=[])
        self.restart(seed)

    @classmethod
    def at(cls, position, seed=0):
        """Set up any position, whether or not play could reach it."""
        teams = [tank.team for tank in position.tanks]
        sizes = len(teams) if position.free_for_all else (teams.count(RED), teams.count(BLUE))
        lineup = Lineup.each_for_itself(sizes) if position.free_for_all else Lineup.teams(*sizes)
        assert teams == [seat.team for seat in lineup.seats]
        models = {s.name: t.model for s, t in zip(lineup.seats, position.tanks, strict=True)}
        simulation = cls(
            BLANK_MAP, sizes, position.rules.model_copy(update={"tanks": models}), seed
        )
        simulation._setting = position
        _write(simulation._battle, position)
        _settle(simulation._records)
        return simulation

    def restart(self, seed):
        _begin(self._records, self._opening, np.uint64(seed))

    def step(self, actions):
        assert len(self._run([actions])) == 1, "The battle is over."
        return self.position()

    def film(self, actions):
        """Play rows of actions up to the battle's end, and return arrays indexed by tick first."""
        frames = self._run(actions)
        seats = len(self._models)

        def columns(table, names, rows):
            arrays = {name: frames[table][name][:, :rows] for name in names}
            for flag in arrays.keys() & {"alive", "hidden", "live"}:
                arrays[flag] = arrays[flag] != 0
            return SimpleNamespace(**arrays)

        boards = frames["terrain"]["solid"]
        changes = np.r_[True, (boards[1:] != boards[:-1]).any(axis=(1, 2))]
        battles = typed(frames, Battle)
        return SimpleNamespace(
            tick=frames["tick"],
            over=frames["over"],
            tanks=columns("tanks", [*TANK_FIELDS, "full_armor", "shells"], seats),
            shells=columns("shells", [*SHELL_FIELDS, "live"], MAX_SHELLS),
            events=columns("events", EVENTS, seats),
            # Each distinct state of the solid pieces, and which of them each tick ended with.
            solids=np.array([standing_pieces(battles[t].terrain) for t in np.flatnonzero(changes)]),
            solids_index=changes.cumsum() - 1,
        )

    def _run(self, actions):
        # Rows with no seat get orders too, which must come to nothing.
        orders = np.full((len(actions), MAX_TANKS), 7, np.int8)
        orders[:, : len(self._models)] = actions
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
        seats = range(len(self._models))
        tanks, events = _rows(battle.tanks, TANK_FIELDS, seats), _rows(battle.events, EVENTS, seats)
        shells = _rows(battle.shells, SHELL_FIELDS, np.flatnonzero(battle.shells.live))
        laid = derived.pieces_of(STOPS_SHELLS, arena.glyphs)
        rows, columns = np.nonzero(laid != standing_pieces(battle.terrain))
        slots = dict(zip(BONUS_CLASSES, battle.bonuses, strict=True))
        return replace(
            self._setting,
            tanks=[
                Tank(**tank, model=model, events=+Counter(counts))
                for tank, model, counts in zip(tanks, self._models, events, strict=True)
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
            tick=battle.tick,
            over=battle.over,
        )

    def check_caches(self, position):
        """Assert that all that the record derives from its present position is up to date."""
        battle = self._battle
        names = ["shells", "footing", *(f"room_{direction}" for direction in STEPS)]
        for seat, cached in enumerate(_rows(battle.tanks, names, range(len(position.tanks)))):
            tank = position.tanks[seat]
            true = {"shells": sum(shell.owner == seat for shell in position.shells)}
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
        assert np.array_equal(battle.terrain.solid, _solid_boards(position)), "stale boards"
        assert np.array_equal(battle.terrain.census[:-1], _census(position)), "stale census"


def _arena_of(field):
    def in_cells(points):
        return tuple((int(16 * x), int(16 * y)) for x, y in points)

    return Arena(
        glyphs=tuple("".join(GLYPHS[kind] for kind in row) for row in field.terrain.tolist()),
        spawns=(in_cells(field.spawns.red), in_cells(field.spawns.blue)),
        bonus_points=in_cells(field.bonus_points),
    )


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
        setattr(row, name, NAMES[name].index(value) if name in NAMES else value)


def _write(battle, position):
    battle.tick = position.tick

    lay_terrain(battle.terrain, to_grid(position.arena.glyphs))
    battle.terrain.solid[:] = _solid_boards(position)
    battle.terrain.census[:-1] = _census(position)

    sites, (red, blue), points = battle.sites, position.arena.spawns, position.arena.bonus_points
    sites.spawn_count, sites.red_spawn_count = len(red + blue), len(red)
    sites.spawns[: len(red + blue)] = red + blue
    sites.bonus_count = len(points)
    sites.bonuses[: len(points)] = points

    for seat, tank in enumerate(position.tanks):
        _fill_row(battle.tanks[seat], tank, TANK_FIELDS)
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
