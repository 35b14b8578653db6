"""What must hold after every tick of whole battles. Arrays are indexed [tick, seat or shell]."""

import itertools

import numpy as np
import pytest

from tankarena.maps import builtin_names, find_maps
from tankarena.sim.rules import Rules
from tests.sim import derived
from tests.sim.bridge import Simulation
from tests.sim.position import STOPS_SHELLS, WALL, WATER

LINEUPS = {
    "duel": ((1, 1), Rules(points_to_win=3)),
    "teams": ((3, 3), Rules(tanks={"red": "rare"}, friendly_fire=True)),
    "melee": (8, Rules(tanks="legendary", reload=0, respawn_delay=0, spawn_shield=0)),
    "last one standing": (6, Rules(lives=2, ranking="damage", tanks={"damage": 80})),
}
BATTLES = list(itertools.product(builtin_names(), LINEUPS, range(3)))


@pytest.fixture(scope="module")
def films():
    return [film_battle(number, *battle[:2]) for number, battle in enumerate(BATTLES)]


def film_battle(seed, map_name, lineup):
    (field,), (teams, rules) = find_maps(map_name), LINEUPS[lineup]
    simulation = Simulation(field, teams, rules, seed=seed)
    start, rng = simulation.position(), np.random.default_rng(seed)
    ticks, seats = 180 * 15, len(start.tanks)
    moves = rng.integers(0, 5, (ticks // 12, seats)).repeat(12, axis=0)
    film = simulation.film(moves + 5 * rng.integers(0, 3, (ticks, seats)))
    film.start, film.rules = start, rules
    simulation.check_caches(simulation.position())
    return film


def touching(boards, board_of_tick, things, side):
    """Tell which boxes overlap a piece of the board that goes with their tick."""
    offsets = [*range(0, side, 4), side - 1]
    touches = np.zeros(things.x.shape, bool)
    for dx, dy in itertools.product(offsets, offsets):
        touches |= boards[board_of_tick[:, None], (things.y + dy) // 4, (things.x + dx) // 4]
    return touches


def same_team(film):
    teams = film.tanks.team[0]
    return (teams[:, None] == teams).astype(int)


def test_nothing_leaves_the_field(films):
    for film in films:
        tanks, shells = film.tanks, film.shells
        assert 0 <= np.min([tanks.x, tanks.y]) <= np.max([tanks.x, tanks.y]) <= 240
        flying = np.array([shells.x[shells.live], shells.y[shells.live]])
        assert 0 <= flying.min() <= flying.max() <= 252


def test_living_tanks_never_overlap(films):
    for tanks in (film.tanks for film in films):
        for a, b in itertools.combinations(range(tanks.x.shape[1]), 2):
            gap = np.maximum(abs(tanks.x[:, a] - tanks.x[:, b]), abs(tanks.y[:, a] - tanks.y[:, b]))
            assert (gap >= 16)[tanks.alive[:, a] & tanks.alive[:, b]].all()


def test_nothing_is_inside_terrain_that_stops_it(films):
    for film in films:
        tanks, shells = film.tanks, film.shells
        assert not touching(film.solids, film.solids_index, tanks, 16)[tanks.alive].any()
        assert not touching(film.solids, film.solids_index, shells, 4)[shells.live].any()
        water = derived.pieces_of(WATER, film.start.arena.glyphs)
        afloat = touching(water[None], 0 * film.tick, tanks, 16) & tanks.alive
        assert (tanks.flight[afloat] > 0).all()


def test_a_tank_moves_at_most_one_stride_along_one_axis_and_a_wreck_not_at_all(films):
    for film in films:
        tanks = film.tanks
        dx, dy = abs(np.diff(tanks.x, axis=0)), abs(np.diff(tanks.y, axis=0))
        driving = tanks.alive[:-1] & (film.events.deaths[1:] == 0)
        assert ((np.minimum(dx, dy) == 0) & (dx + dy <= 6))[driving].all()
        assert not (dx + dy)[~tanks.alive[:-1] & ~tanks.alive[1:]].any()


def test_terrain_only_falls_and_only_to_shells(films):
    for film in films:
        glyphs = film.start.arena.glyphs
        solids = np.concatenate([[derived.pieces_of(STOPS_SHELLS, glyphs)], film.solids])
        assert (solids[1:] <= solids[:-1]).all()
        assert (solids[-1] >= derived.pieces_of(WALL, glyphs)).all()
        fallen = -np.diff(film.solids.sum(axis=(1, 2))[film.solids_index], prepend=solids[0].sum())
        assert (film.events.pieces_destroyed.max(axis=1) <= fallen).all()
        assert (fallen <= film.events.pieces_destroyed.sum(axis=1)).all()


def test_each_tank_counts_its_shells_and_has_at_most_two(films):
    for film in films:
        seats = np.arange(film.tanks.x.shape[1])
        owned = film.shells.live[..., None] & (film.shells.owner[..., None] == seats)
        assert np.array_equal(owned.sum(axis=1), film.tanks.shells)
        assert film.tanks.shells.sum() == film.shells.live.sum()
        assert film.tanks.shells.max() <= 2
        assert (np.diff(film.tanks.shells, axis=0, prepend=0) <= film.events.shots).all()


def test_a_tanks_numbers_stay_in_range(films):
    for tanks in (film.tanks for film in films):
        assert np.array_equal(tanks.alive, tanks.armor > 0)
        assert (tanks.armor <= tanks.full_armor).all()
        assert (tanks.lives >= tanks.alive).all()
        assert (tanks.hidden <= tanks.alive).all()
        assert tanks.stars.max() <= 3
        assert tanks.carry.max() < 100
        assert tanks.glide.max() <= 16
        assert all(column.min() >= 0 for name, column in vars(tanks).items() if name != "result")


def test_the_events_account_for_the_tallies(films):
    for film in films:
        tanks, events = film.tanks, film.events
        assert np.array_equal(events.points_won.cumsum(axis=0), tanks.points)
        dealt_by_team = events.damage_dealt @ same_team(film)
        assert np.array_equal(dealt_by_team.cumsum(axis=0), tanks.team_damage)
        to_teammates = (events.damage_taken - events.damage_dealt).sum(axis=1)
        assert (to_teammates >= 0 if film.rules.friendly_fire else to_teammates == 0).all()
        if not film.start.free_for_all:
            assert np.array_equal(events.points_won[:, 0], events.points_lost[:, -1])
            assert np.array_equal(events.points_lost[:, 0], events.points_won[:, -1])


def test_every_tank_has_one_result_and_only_in_the_last_tick(films):
    for film in films:
        assert np.array_equal(film.tick, 1 + np.arange(len(film.tick)))
        assert np.flatnonzero(film.over).tolist() == [len(film.tick) - 1]
        assert (film.events.win + film.events.draw + film.events.loss == film.over[:, None]).all()
        assert np.array_equal(film.tanks.result, film.events.win - film.events.loss)


def test_the_battles_are_long_and_eventful(films):
    assert sum(len(film.tick) for film in films) > 100_000
    for event in vars(films[0].events):
        assert any(getattr(film.events, event).any() for film in films), event
