"""Every kind of terrain, bonus and bot is wired in. A failure names the place that was missed."""

import numpy as np
import pytest

import tankarena
from tankarena.agents import roster
from tankarena.art import tiles
from tankarena.envs.observations.window import STRIP
from tankarena.maps import terrain
from tankarena.maps.terrain import BRICK, GLYPHS, KINDS, STOPS_SHELLS
from tankarena.sim import constants
from tankarena.sim.constants import (
    ACTIVATED,
    ACTIVATED_CLASS,
    AUTOMATIC_CLASS,
    BONUS_KINDS,
    EXPERIENCE,
    EXPERIENCE_CLASS,
    MOVES,
    NO_BONUS,
    STAY,
    USE,
)
from tests.envs.helpers import battle_of, field_of, look, place

# For each view, where a kind of terrain and a kind of bonus get their looks.
VIEWS = {
    "features": ("_CENSUS in sim/terrain.py", "on_field in observations/sheet.py and fill.py"),
    "grid": ("observations/grid.py", "observations/scene.py"),
    "pixels": ("COLOURS in observations/pixels.py", "COLOURS in observations/pixels.py"),
    "rgb_array": ("BUILT in art/tiles.py", "ICONS in art/bonuses.py"),
    "ansi": ("TERRAIN in art/terminal.py", "SIGNS in art/bonuses.py"),
}
BONUSES = dict(enumerate(BONUS_KINDS[1:], 1))
each_bonus = pytest.mark.parametrize("kind", BONUSES, ids=BONUSES.get)
each_activated = pytest.mark.parametrize("kind", ACTIVATED, ids=BONUSES.get)


def duel(view="features", glyph="."):
    """Red stands near a square of one kind of terrain."""
    option = "render_mode" if view in ("rgb_array", "ansi") else "observation"
    env = tankarena.BatchEnv(
        "Duel", 1, maps=field_of((8, 8, glyph)), opponent="idle", **{option: view}
    )
    env.reset(seed=0)
    place(env, 0, x=128, y=160, armor=10, spawn_shield=0)
    return env


def with_bonus(env, kind, x, y):
    classes = dict.fromkeys(ACTIVATED, ACTIVATED_CLASS) | {EXPERIENCE: EXPERIENCE_CLASS}
    bonus = battle_of(env).bonuses[classes.get(kind, AUTOMATIC_CLASS)]
    bonus.kind, bonus.x, bonus.y, bonus.stays = kind, x, y, 100
    return env


def shown(env):
    return np.array(env.render()[0] if env.render_mode else look(env)[0]).tobytes()


def step(env, action):
    env.step(np.array([[action]]))
    return env


def lookalikes(pictures):
    groups = {}
    for name, picture in pictures.items():
        groups.setdefault(picture, []).append(name)
    return [names for names in groups.values() if len(names) > 1]


def lit(env, prefix):
    """Name the features under a prefix that are not 0."""
    features = dict(zip(env.feature_layout, look(env)[0][0, 0], strict=True))
    return [n.removeprefix(prefix) for n, on in features.items() if on and n.startswith(prefix)]


def test_kinds_keep_the_numbers_that_files_hold():
    kinds = ("ground", "sand", "ice", "bush", "water", "brick", "steel", "wall")
    bonuses = ("repair", "star", "rebirth", "shield", "flight", "haste", "freeze", "experience")
    assert KINDS[: len(kinds)] == kinds, "Map ids and replays hold these: add a kind last."
    assert BONUS_KINDS[1:][: len(bonuses)] == bonuses, "Replays hold these: add a kind last."


def test_constants_are_in_the_order_of_their_names():
    tables = {terrain: enumerate(KINDS), constants: BONUSES.items(), roster: enumerate(roster.BOTS)}
    for module, names in tables.items():
        for number, name in names:
            assert getattr(module, name.upper()) == number, f"{name} in {module.__name__}"


def test_terrain_is_within_what_the_kernels_can_tell_apart():
    assert len(set(GLYPHS)) == len(KINDS), "Each kind needs a glyph of its own."
    assert len(KINDS) <= STRIP, "observations/pixels.py keeps a colour for each kind in one vector."
    assert sorted(STOPS_SHELLS) == list(range(BRICK, len(KINDS))), (
        "kinds_in in observations/window.py takes every kind from brick on to stop shells. "
        "Put the new kind in HARD or UNBREAKABLE in maps/terrain.py, or change that."
    )


def test_each_solid_kind_has_a_texture():
    """Without one it is grass that casts a shadow, which counts as a look of its own."""
    assert set(tiles.BUILT) == {KINDS[kind] for kind in STOPS_SHELLS}, "See BUILT in art/tiles.py."


@pytest.mark.parametrize("view", VIEWS)
def test_each_kind_of_terrain_has_its_own_look(view):
    pictures = {name: shown(duel(view, glyph)) for name, glyph in zip(KINDS, GLYPHS, strict=True)}
    alike = [[KINDS[kind] for kind in sorted(terrain.HARD)]] if view == "features" else []
    assert lookalikes(pictures) == alike, f"See {VIEWS[view][0]}."


@pytest.mark.parametrize("view", VIEWS)
def test_each_bonus_has_its_own_look(view):
    pictures = {
        name: shown(with_bonus(duel(view), kind, 64, 160)) for kind, name in BONUSES.items()
    }
    assert not lookalikes(pictures | {"none": shown(duel(view))}), f"See {VIEWS[view][1]}."


@each_bonus
def test_a_bonus_on_the_field_has_its_feature(kind):
    features = lit(with_bonus(duel(), kind, 64, 160), "bonuses.on_field.")
    assert features == [BONUSES[kind]], "See on_field in observations/sheet.py and fill.py."


@each_bonus
def test_only_activated_bonuses_are_held(kind):
    held = battle_of(step(with_bonus(duel(), kind, 128, 160), STAY)).tanks[0].held
    assert held == (kind if kind in ACTIVATED else NO_BONUS), (
        "Put it in ACTIVATED in sim/constants.py, or give it a branch in _take in sim/bonuses.py."
    )


@each_activated
def test_a_held_bonus_has_its_feature(kind):
    features = lit(step(with_bonus(duel(), kind, 128, 160), STAY), "own.holds_")
    assert features == [BONUSES[kind]], "See holds_ in observations/sheet.py and fill.py."


@each_activated
def test_using_a_bonus_does_something(kind):
    holder = duel()
    place(holder, 0, held=kind)
    used, empty_handed = (step(env, MOVES * USE)._episodes.battles() for env in (holder, duel()))
    assert used["tanks"]["held"][0, 0] == NO_BONUS
    assert used.tobytes() != empty_handed.tobytes(), "Give it a branch in _use in sim/bonuses.py."


def test_each_bot_plays_its_own_way():
    games = {
        bot: tankarena.play("Duel", bot, "hunter", seed=0, maps="hide-and-seek-1").actions.tobytes()
        for bot in tankarena.BOTS
    }
    assert not lookalikes(games), "Give it a branch in _follow_tactics in agents/routine.py."
