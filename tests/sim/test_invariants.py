"""What must hold after every tick of whole battles. Arrays are indexed [tick, seat or shell]."""

import itertools
from collections import Counter

import numpy as np
import pytest

from tests.sim import derived
from tests.sim.battles import BATTLES
from tests.sim.oracle.wave import CLASSES
from tests.sim.position import BLUE, MISSIONS, RED, STOPS_SHELLS, WALL, WATER


@pytest.fixture(scope="module")
def films():
    return [battle.film for battle in BATTLES]


def only(films, *objectives):
    chosen = [film for film in films if film.start.objective in objectives]
    assert chosen
    return chosen


def overlapping(x, y, other_x, other_y, side=16):
    """Tell which boxes of some side overlap other boxes of a hull's size."""
    return (other_x - side < x) & (x < other_x + 16) & (other_y - side < y) & (y < other_y + 16)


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


def test_nothing_overlaps_a_solid_base(films):
    for film in only(films, "siege", "arcade"):
        tanks, shells = film.tanks, film.shells
        for base in film.start.arena.bases:
            assert not overlapping(tanks.x, tanks.y, *base)[tanks.alive].any()
            assert not overlapping(shells.x, shells.y, *base, side=4)[shells.live].any()


def test_a_base_loses_the_damage_it_takes_and_falls_only_at_the_end(films):
    for film in only(films, "siege", "arcade"):
        for team, armor in enumerate(film.base_armor.T):
            is_own = film.tanks.team[0] == team
            taken = film.events.base_damage_taken[:, is_own]
            left = np.maximum(film.rules.base_armor - taken.cumsum(axis=0), 0)
            assert (left == armor[:, None]).all()
            assert armor[:-1].all()
            by_owners = taken[:, 0] - film.events.base_damage_dealt[:, ~is_own].sum(axis=1)
            assert (by_owners >= 0 if film.rules.friendly_fire else by_owners == 0).all()


def test_points_in_a_siege_are_the_armor_that_the_other_base_has_lost(films):
    for film in only(films, "siege"):
        lost = film.rules.base_armor - film.base_armor
        assert np.array_equal(film.tanks.points, lost[:, 1 - film.tanks.team[0]])


def test_a_living_tank_carries_at_most_one_flag_and_the_flag_is_where_it_is(films):
    for film in only(films, "flags"):
        tanks, flags = film.tanks, film.flags
        carried = flags.carrier[..., None] == np.arange(tanks.x.shape[1])  # [tick, flag, seat]
        assert np.array_equal(carried.sum(axis=1), tanks.carrying)
        assert (tanks.carrying <= tanks.alive & ~tanks.hidden).all()
        assert (flags.x[..., None] == tanks.x[:, None])[carried].all()
        assert (flags.y[..., None] == tanks.y[:, None])[carried].all()


def test_a_lying_flag_is_on_its_point_or_due_back_and_only_a_free_tank_on_it_waits(films):
    for film in only(films, "flags"):
        tanks, flags = film.tanks, film.flags
        x, y = np.transpose(film.start.arena.flag_points)
        lying = flags.carrier < 0
        assert ((flags.x == x) & (flags.y == y) | (flags.returns > 0))[lying].all()
        assert np.array_equal(flags.taker >= 0, flags.waited > 0)
        assert flags.waited.max() < 30
        tick, flag = np.nonzero(flags.waited)
        taker, flag = (tick, flags.taker[tick, flag]), (tick, flag)
        assert (lying[flag] & tanks.alive[taker] & ~tanks.carrying[taker]).all()
        assert overlapping(tanks.x[taker], tanks.y[taker], flags.x[flag], flags.y[flag]).all()


def test_every_flag_taken_is_lost_delivered_or_still_carried_and_only_deliveries_score(films):
    for film in only(films, "flags"):
        events = film.events
        change = events.flags_taken - events.flags_lost - events.flags_delivered
        assert np.array_equal(change.cumsum(axis=0), film.tanks.carrying)
        assert (events.flags_lost <= events.deaths).all()
        assert np.array_equal(events.flags_delivered @ same_team(film), events.points_won)


def test_exactly_the_waves_tanks_enter_and_in_their_order(films):
    for film in only(films, "arcade"):
        tanks, is_blue = film.tanks, film.tanks.team[0] == BLUE
        wave = [CLASSES[name] for name in film.rules.wave]
        starters = [tank.model for tank in film.start.living() if tank.team == BLUE]
        assert Counter(starters) == Counter(wave[: len(starters)])
        were_alive = np.vstack([[tank.alive for tank in film.start.tanks], tanks.alive[:-1]])
        entering = tanks.alive & ~were_alive & is_blue
        assert np.array_equal(len(starters) + entering.sum(axis=1).cumsum(), film.entered)
        for tick in np.flatnonzero(entering.any(axis=1)):
            seats, last = entering[tick], film.entered[tick]
            due = sorted((model.speed, model.armor) for model in wave[last - seats.sum() : last])
            assert (
                sorted(zip(tanks.speed[tick, seats], tanks.armor[tick, seats], strict=True)) == due
            )
        left = len(wave) - film.events.deaths[:, is_blue].sum(axis=1).cumsum()
        assert np.array_equal(tanks.lives[:, is_blue].sum(axis=1), np.minimum(left, is_blue.sum()))


def test_in_a_mission_blue_takes_no_bonuses_and_red_wins_by_destroying_all_of_it(films):
    for film in only(films, *MISSIONS):
        is_blue = film.tanks.team[0] == BLUE
        assert not film.events.bonuses_taken[:, is_blue].any()
        quota = len(film.rules.wave) if film.start.objective == "arcade" else is_blue.sum()
        destroyed = film.events.deaths[:, is_blue].sum()
        assert destroyed <= quota
        winner = RED if destroyed == quota else BLUE
        assert np.array_equal(film.tanks.result[-1], np.where(film.tanks.team[0] == winner, 1, -1))


def test_every_tank_has_one_result_and_only_in_the_last_tick(films):
    for film in films:
        assert np.array_equal(film.tick, 1 + np.arange(len(film.tick)))
        assert np.flatnonzero(film.over).tolist() == [len(film.tick) - 1]
        assert (film.events.win + film.events.draw + film.events.loss == film.over[:, None]).all()
        assert np.array_equal(film.tanks.result, film.events.win - film.events.loss)


def test_the_battles_are_long_and_eventful(films):
    assert sum(len(film.tick) for film in films) > 75_000
    assert any(not film.base_armor.all() for film in only(films, "siege"))
    assert any(film.entered[-1] == 20 for film in only(films, "arcade"))
    for event in vars(films[0].events):
        assert any(getattr(film.events, event).any() for film in films), event
