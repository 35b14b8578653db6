"""The "grid" and "pixels" observations, against a plain reading of the state."""

import functools
from fractions import Fraction
from math import floor

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from PIL import ImageColor

import tankarena
from tankarena.envs.observations.pixels import COLOURS
from tankarena.maps.terrain import KINDS
from tankarena.sim.terrain import standing_pieces
from tests.envs.helpers import battle_of, field_of, in_range, lively, look, place, sees

HALF = Fraction(1, 2)
OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}
LENSES = [
    {"size": 32, "centred": True, "span": 256},
    {"size": 32, "centred": False, "span": 256},
    {"size": 64, "centred": False, "span": 256},
    {"size": 21, "centred": True, "span": 84},
    {"size": 128, "centred": True, "span": 256},
]


def plain_planes(env, seat, size, centred, span):
    """Each channel but the gauges, worked out tile by tile."""
    state, terrain = env.describe(), battle_of(env).terrain
    me, tile = state["tanks"][seat], Fraction(span, size)
    sign = -1 if me["team"] == "blue" else 1
    standing = standing_pieces(terrain)
    if tile > 4:
        standing = standing.reshape(32, 2, 32, 2).any(axis=(1, 3)).repeat(2, 0).repeat(2, 1)
    kinds = np.array(KINDS)[terrain.kinds].repeat(2, 0).repeat(2, 1)
    kinds[np.isin(kinds, ["brick", "steel"]) & ~standing] = "ground"
    kinds = np.pad(kinds[::sign, ::sign], 70, constant_values="wall")

    def corner(thing, cells, tiles):
        centres = (128 + sign * (thing[axis] + cells // 2 - 128) for axis in "yx")
        return np.array([floor(centre / tile - Fraction(tiles, 2) + HALF) for centre in centres])

    origin = corner(me, 16, size) * centred
    rows, columns = (
        [70 + (o + t + HALF) * tile // 4 for t in range(size)] for o in origin.tolist()
    )
    planes = {name: kinds[np.ix_(rows, columns)] == name for name in env.channels[:-1]}

    def draw(thing, cells, *names):
        tiles = max(1, floor(cells / tile + HALF))
        top, left = corner(thing, cells, tiles) - origin
        for name in filter(None, names):
            planes[name][max(top, 0) : max(top + tiles, 0), max(left, 0) : max(left + tiles, 0)] = 1

    def is_seen(shell):
        return in_range(env, shell["x"] - 6 - me["x"], shell["y"] - 6 - me["y"])

    def facing(thing):
        return f"facing_{OPPOSITE[thing['facing']] if sign < 0 else thing['facing']}"

    for tank in (tank for tank in state["tanks"] if sees(env, me, tank)):
        who = "self" if tank is me else "ally" if tank["team"] == me["team"] else "enemy"
        flying = sum(shell["owner"] == tank["name"] for shell in state["shells"])
        if who == "enemy":
            flying = sum(s["owner"] == tank["name"] and is_seen(s) for s in state["shells"])
        loaded = not tank["reload"] and flying < 1 + (tank["stars"] >= 2)
        traits = loaded and "loaded", tank["shield"] and "shielded", tank["armor"] <= 40 and "frail"
        draw(tank, 16, who, facing(tank), *traits)
    for shell in state["shells"]:
        if is_seen(shell):
            whose = "friendly" if shell["owner"].startswith(me["team"]) else "hostile"
            draw(shell, 4, f"{whose}_shell", facing(shell))
    for bonus in state["bonuses"]:
        draw(bonus, 16, f"bonus_{bonus['kind']}")
    for base in state["bases"]:
        frail = base["armor"] is not None and base["armor"] <= 40 and "frail"
        draw(base, 16, "own_base" if base["team"] == me["team"] else "enemy_base", frail)
    for flag in state["flags"]:
        draw({axis: flag[axis] + 4 for axis in "xy"}, 8, "flag")
    return planes


@pytest.mark.parametrize("lens", LENSES, ids=str)
@pytest.mark.parametrize(
    ("scenario", "field", "radius"),
    [("Flags", "hide-and-seek-1", None), ("Siege", "defense-1", 70), ("Battle", "islands-1", None)],
)
def test_the_grid_matches_a_plain_reading_of_the_state(scenario, field, radius, lens):
    options = {"maps": field, "rules": {"sight_radius": radius}}
    for step, (env, obs) in enumerate(
        lively(scenario, 1, observation={"kind": "grid"} | lens, **options)
    ):
        if step % 5 == 0:
            seat = step // 5 % 6
            found = dict(zip(env.channels, obs[0, seat], strict=True))
            expected = plain_planes(env, seat, **lens)
            assert [name for name in expected if (found[name] != expected[name]).any()] == []


@pytest.mark.parametrize(
    "lens", [*LENSES[2:], {"size": 84}, {"size": 41, "centred": True}], ids=str
)
def test_pixels_show_what_the_grid_does(lens):
    grids = lively("Flags", 2, observation={"kind": "grid", "centred": False} | lens)
    pictures = lively("Flags", 2, observation={"kind": "pixels"} | lens)
    for _, (env, planes), (_, pixels) in zip(range(25), grids, pictures, strict=False):
        named = dict(zip(env.channels, np.moveaxis(planes, 2, 0).astype(bool), strict=True))
        covered = planes[:, :, 7:-1].any(axis=2)
        for kind in KINDS[1:]:
            assert (pixels[named[kind] & ~covered] == ImageColor.getrgb(COLOURS[kind])).all()
        assert (pixels[named["hostile_shell"]] == (255, 0, 255)).all()
        assert pixels[~planes[:, :, :-1].any(axis=2)].max() <= 64


def test_pixels_show_a_tanks_facing_gun_shield_and_armor():
    env = tankarena.BatchEnv("Duel", maps=field_of(), observation="pixels")
    env.reset(seed=0)
    place(env, 0, x=16, y=32, facing=1, spawn_shield=0, armor=50)
    place(env, 1, x=64, y=32, facing=0, reload=3)
    pixels = look(env)[0][0, 0]
    letters = {
        (0, 191, 0): "g",
        (255, 0, 0): "r",
        (255, 255, 0): "Y",
        (0, 0, 0): "K",
        (0, 255, 255): "c",
    }

    def spelled(box):
        return ["".join(letters[tuple(pixel)] for pixel in row) for row in box.tolist()]

    assert spelled(pixels[8:12, 4:8]) == ["gggg", "gggY", "gggY", "gggg"]
    assert spelled(pixels[8:12, 16:20]) == ["rKKr", "rccr", "rccr", "rrrr"]


def test_the_gauges_show_the_clock_the_lead_the_armor_and_the_held_bonus():
    def seen(observation):
        env = tankarena.BatchEnv("Duel", maps=field_of(), observation=observation)
        env.reset(seed=0)
        battle_of(env).tick = 225
        place(env, 0, points=3, armor=25, held=5)
        return look(env)[0][0]

    assert seen("grid")[:, -1, ::8].sum(axis=2).tolist() == [[24, 32, 8, 16], [24, 0, 32, 0]]
    assert seen("pixels")[:, 32, 32].tolist() == [[48, 32, 64], [48, 0, 0]]


def test_every_channel_varies():
    used = set()
    for scenario in ("Teams", "Flags"):
        for env, obs in lively(scenario, 32, observation="grid", rules={"lives": 9}):
            assert obs.max() == 1
            used |= {env.channels[index] for index in np.flatnonzero(obs.any(axis=(0, 1, 3, 4)))}
    assert used == set(env.channels)


@pytest.mark.parametrize(
    ("observation", "space"),
    [
        ("grid", gym.spaces.Box(0, 1, (31, 32, 32), np.uint8)),
        ("pixels", gym.spaces.Box(0, 255, (64, 64, 3), np.uint8)),
    ],
)
def test_each_interface_has_the_space(observation, space):
    env = gym.make("tankarena/Duel-v0", observation=observation)
    check_env(env.unwrapped)
    assert env.observation_space == space
    assert tankarena.env("Duel", observation=observation).observation_space("blue_0") == space
    vector = gym.make_vec("tankarena/Duel-v0", 3, observation=observation)
    assert vector.reset()[0] in vector.observation_space


def test_a_policy_sees_what_the_caller_does_unless_it_asks_for_another_kind():
    shapes = []

    def policy(obs):
        shapes.append(obs.shape)
        return np.zeros(len(obs), int)

    def particular(obs):
        return policy(obs)

    particular.observation = "features"
    env = tankarena.BatchEnv(
        "Teams", 2, observation="pixels", opponent=policy, teammate=functools.partial(particular)
    )
    env.reset()
    env.step([[0], [0]])
    assert sorted(shapes) == [(4, len(env.feature_layout)), (6, 64, 64, 3)]
    tankarena.evaluate(
        policy, "Duel", "learned", episodes=2, observation="grid", rules={"duration": 1}
    )
    assert shapes[-1] == (1, 31, 32, 32)


@pytest.mark.parametrize(
    ("observation", "message"),
    [
        ("pixel", "Did you mean 'pixels'"),
        ({"size": 64}, 'needs a "kind"'),
        ({"kind": "grid", "centered": True}, "Did you mean 'centred'"),
        ({"kind": "pixels", "size": 39}, "covers 1 to 6.4 cells"),
        ({"kind": "pixels", "size": 300}, "size: Input should be less than or equal to 256"),
        ({"kind": "pixels", "span": 128}, "set centred"),
        ({"kind": "features", "size": 64}, "not features"),
    ],
)
def test_a_wrong_observation_is_refused(observation, message):
    with pytest.raises(ValueError, match=message):
        tankarena.BatchEnv("Duel", observation=observation)


def test_a_batch_of_pictures_too_large_for_memory_is_refused():
    with pytest.raises(ValueError, match="GiB"):
        tankarena.BatchEnv("Teams", 200_000, observation="grid")
