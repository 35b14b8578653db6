import itertools

import numpy as np
import pytest

from tankarena.checks import MAX_SEED
from tankarena.maps import STYLES, MapBuilder, generate_map
from tankarena.maps.fitness import shortcoming
from tankarena.maps.generators.generate import HELD_OUT_SEEDS, is_held_out
from tankarena.maps.spots import flood, spots_at, spots_clear_of, to_mask
from tankarena.maps.symmetry import canonical_form
from tankarena.maps.terrain import BARRIERS, BRICK, BUSH, STEEL, STOPS_TANKS, WATER


def walk(grid, start, obstacles, solid=()):
    """Find the spots that a hull can drive to, slowly and with none of the package's code."""
    blocked = np.isin(grid, obstacles)
    for x, y in map(spot, solid):
        blocked[y : y + 2, x : x + 2] = True
    blocked = (blocked[:-1, :-1] | blocked[1:, :-1] | blocked[:-1, 1:] | blocked[1:, 1:]).tolist()
    reached, frontier = set(), [spot(start)]
    while frontier:
        x, y = frontier.pop()
        if 0 <= x < 31 and 0 <= y < 31 and (x, y) not in reached and not blocked[y][x]:
            reached.add((x, y))
            frontier += [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
    return reached


def spot(point):
    return round(2 * point[0]), round(2 * point[1])


def survey(style, seeds):
    """Return how many of the seeds' maps are fit, and how many terrains they have among them."""
    fit, terrains = 0, set()
    for seed in seeds:
        field = generate_map(style, seed)
        fit += shortcoming(field) is None
        terrains.add(canonical_form(field.terrain))
    return fit, len(terrains)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("count", [100, pytest.param(10_000, marks=pytest.mark.slow)])
def test_every_seed_is_fit_and_nearly_all_differ(style, count):
    fit, distinct = survey(style, range(count))
    assert fit == count
    assert distinct >= 0.99 * count


@pytest.mark.parametrize("style", STYLES)
def test_a_plain_search_agrees_that_every_point_can_be_driven_to(style):
    for seed in range(30):
        field = generate_map(style, seed)
        grid, start, bases = field.terrain, field.spawns.red[0], (field.bases.red, field.bases.blue)
        points = (*field.spawns.red, *field.spawns.blue, *field.flags, *field.bonus_points)
        assert set(map(spot, points)) <= walk(grid, start, STOPS_TANKS, solid=bases)
        assert set(map(spot, bases)) <= walk(grid, start, STOPS_TANKS)


def test_the_flood_fill_agrees_with_a_plain_search_on_rubble():
    rng = np.random.default_rng(0)
    for _ in range(50):
        grid = rng.choice(8, (32, 32), p=[0.8, 0.02, 0.02, 0.02, 0.03, 0.07, 0.02, 0.02])
        grid = grid.astype(np.uint8)
        grid[14:18, 14:18] = 0
        reached = flood(spots_at((7.5, 7.5)), spots_clear_of(grid, BARRIERS))
        found = {(x, y) for y, x in np.argwhere(to_mask(reached))}
        assert found == walk(grid, (7.5, 7.5), BARRIERS)


def test_a_maps_terrain_gives_its_style_away():
    def guess(field):
        share = np.bincount(field.terrain.ravel(), minlength=8) / 32**2
        if share[WATER] > 0.15:
            return "islands"
        if share[BUSH] > 0.15:
            return "hide-and-seek"
        return "defense" if share[BRICK] + share[STEEL] > 0.145 else "open"

    for style in STYLES:
        assert sum(guess(generate_map(style, seed)) == style for seed in range(100)) >= 90


@pytest.mark.parametrize("style", STYLES)
def test_homes_vary(style):
    fields = [generate_map(style, seed) for seed in range(60)]
    assert len({field.bases.red for field in fields}) >= 4
    assert len({field.spawns.red for field in fields}) >= 15


def test_a_style_and_seed_settle_the_map():
    field = generate_map("islands", 7)
    assert (field.name, field.style) == ("islands-seed-7", "islands")
    assert generate_map("islands", np.int64(7)).to_dict() == field.to_dict()
    assert generate_map("islands", MAX_SEED) != field


def test_only_the_held_out_seeds_give_held_out_terrain():
    edges = (HELD_OUT_SEEDS[0] - 1, HELD_OUT_SEEDS[0], HELD_OUT_SEEDS[-1], HELD_OUT_SEEDS[-1] + 1)
    for style, seed in itertools.product(STYLES, (*range(30), *edges)):
        grid = generate_map(style, seed).terrain
        assert is_held_out(grid) == is_held_out(np.rot90(grid)) == (seed in HELD_OUT_SEEDS)


@pytest.mark.parametrize(
    ("style", "seed", "message"),
    [
        ("island", 0, "Did you mean 'islands'"),
        (None, 0, "Unknown style None"),
        ("open", -1, "seed must be a whole number from 0"),
        ("open", MAX_SEED + 1, "seed must be"),
        ("open", 1.5, "seed must be"),
        ("open", True, "seed must be"),
    ],
)
def test_a_bad_style_or_seed_is_refused(style, seed, message):
    with pytest.raises(ValueError, match=message):
        generate_map(style, seed)


def plain():
    builder = MapBuilder().stamp(["#@#"], 6.5, 14).base("red", 7.5, 15).flag(7.5, 7.5)
    for x in (0, 4, 11, 15):
        builder.spawn("red", x, 15)
    return builder.bonus(1, 10).bonus(14, 10).mirror()


def without(builder, x, y):
    return builder.remove_points(x, y).remove_points(15 - x, 15 - y)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda b: b.remove_points(7.5, 0), "needs a base"),
        (lambda b: b.square("sand", 2, 2), "terrain is not the same"),
        (lambda b: b.bonus(2, 2), "points are not the same"),
        (lambda b: without(b, 0, 15), "4 spawn points"),
        (lambda b: b.spawn("red", 1, 15).mirror(), "bunched"),
        (lambda b: b.spawn("red", 2, 4).mirror(), "at the bottom"),
        (lambda b: b.remove_points(7.5, 7.5), "1 to 3 flag"),
        (lambda b: b.flag(7, 12).mirror(), "near a base"),
        (lambda b: without(b, 1, 10), "4 to 8 bonus"),
        (lambda b: b.bonus(7, 15).mirror(), "on a base"),
        (lambda b: b.outline("#", 3, 9, 3, 3).mirror(), "sealed off"),
        (lambda b: b.stamp(["#.#"] * 2, 3, 9, 0.5).mirror(), "too narrow"),
        (lambda b: b.stamp(["#", "#"], 5.5, 14).bonus(6.5, 15).mirror(), "cut off"),
        (
            lambda b: b.line("#", 0, 9, 6, 9).line("#", 9, 9, 15, 9).square("#", 7, 9).mirror(),
            "each side",
        ),
        (lambda b: b.paint("%", b.terrain == 0), "not under bush"),
        (lambda b: b.square("@", 6.5, 15).mirror(), "two sides"),
        (lambda b: b.rectangle(".", 6, 14, 4, 1).mirror(), "needs cover"),
        (lambda b: b.square("#", 7.5, 14).mirror(), "firing lane"),
    ],
)
def test_each_shortcoming_is_noticed(spoil, message):
    assert shortcoming(plain().build()) is None
    assert message in shortcoming(spoil(plain()).build())
