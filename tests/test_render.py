import copy
import os
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest

from tankarena.art.images import rgba
from tankarena.art.palette import LIVERIES, PALETTE
from tankarena.jit import typed
from tankarena.maps import builtin_names, find_maps
from tankarena.maps.terrain import BRICK, BUSH, GROUND, ICE, KINDS, PIECES, SAND, STEEL, WATER
from tankarena.render import Renderer, draw_text
from tankarena.render.scoreboard import read_scoreboard
from tankarena.render.sprites import build_sheets
from tankarena.sim.constants import BONUS_KINDS, KILLS, LAST_SPOT, STAR
from tankarena.sim.opening import Lineup, prepare_opening
from tankarena.sim.rules import Rules
from tankarena.sim.state import Battle
from tankarena.sim.terrain import lay_terrain, remove_piece

DUEL = Lineup.teams(1, 1)
NOW = 100
HULL_BOX = np.s_[96:112, 96:112]  # where `stage` puts the first tank


def stage(kind=GROUND, lineup=DUEL, **rules):
    """Return an array of one battle and its view, with a patch of `kind` around the first tank."""
    array = Battle.zeros(1)
    battle = typed(array, Battle)[0]
    prepare_opening(battle, lineup, Rules(**rules), KILLS)
    grid = np.zeros((32, 32), np.uint8)
    grid[10:16, 10:16] = kind
    lay_terrain(battle.terrain, grid)
    battle.tick = NOW
    change(battle.tanks[0], alive=True, armor=100, x=96, y=96)
    return array, battle


def change(row, **fields):
    for name, value in fields.items():
        assert hasattr(row, name)
        setattr(row, name, value)


def draw(array, cpu=False, lineup=DUEL, size=256, hud=False):
    return Renderer(lineup, [cpu] * len(lineup.seats), size, hud).draw(array)


def differences(first, second):
    return (first != second).any(axis=2)


def all_differ(pictures):
    return len({picture.tobytes() for picture in pictures}) == len(pictures)


def count(picture, colour):
    return int((picture == rgba(colour)[:3]).all(axis=2).sum())


def plain(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def test_every_kind_of_terrain_looks_different():
    assert all_differ([draw(stage(kind)[0])[80:92, 80:92] for kind in range(len(KINDS))])


@pytest.mark.parametrize("kind", [WATER, SAND, ICE])
def test_tanks_cover_the_floor(kind):
    turret = np.s_[100:110, 98:110]
    assert np.array_equal(draw(stage(kind)[0])[turret], draw(stage()[0])[turret])


def test_bush_veils_tanks_and_shells_without_erasing_them():
    def contrast(kind, box):
        array, battle = stage(kind)
        change(battle.shells[0], live=True, x=118, y=100)
        shown = draw(array).astype(int)
        battle.tanks[0].alive = battle.shells[0].live = False
        return np.abs(shown - draw(array))[box].mean()

    for box in (HULL_BOX, np.s_[100:104, 118:122]):
        assert 0.2 < contrast(BUSH, box) / contrast(GROUND, box) < 0.8


def test_only_water_moves_by_itself():
    array, battle = stage(WATER)
    before = draw(array)
    battle.tick += 5
    moved = differences(before, draw(array))
    assert moved[80:128, 80:128].sum() == moved.sum() > 0


@pytest.mark.parametrize("kind", [BRICK, STEEL])
@pytest.mark.parametrize(("column", "row"), [(20, 20), (22, 21), (31, 31)])
def test_a_fallen_piece_changes_only_its_place_and_its_shadow(kind, column, row):
    array, battle = stage(kind)
    before = draw(array)
    remove_piece(battle.terrain, row * PIECES + column)
    changed = differences(before, draw(array))
    own_and_shadow = changed[4 * row :, 4 * column :][:6, :6]
    assert own_and_shadow[:4, :4].sum() >= 12
    assert own_and_shadow.sum() == changed.sum()


def test_every_state_of_a_tank_looks_different():
    states = [
        {},
        *({"facing": facing} for facing in (1, 2, 3)),
        *({"stars": stars} for stars in (1, 2, 3)),
        *({"armor": armor} for armor in (60, 20, 1)),
        *({effect: 9} for effect in ("shield", "spawn_shield", "frozen", "haste", "flight")),
        *({"exposed": exposed} for exposed in (15, 14)),
        *({"burst_at": NOW - age, "burst_x": 50, "burst_y": 50} for age in range(4)),
        *({"alive": False, "destroyed_at": NOW - age} for age in (*range(0, 16, 2), 60)),
    ]
    pictures = []
    for state in states:
        array, battle = stage()
        change(battle.tanks[0], **state)
        pictures.append(draw(array))
    assert all_differ(pictures)


def test_treads_move_with_the_tank():
    array, battle = stage()
    treads = []
    for y in (96, 99, 102):
        battle.tanks[0].y = y
        treads.append(draw(array)[y + 3 : y + 15, 97:99])
    assert all_differ(treads)


def test_each_team_wears_its_own_colour():
    lineup = Lineup.each_for_itself(8)
    array, battle = stage(lineup=lineup)
    for seat in range(8):
        change(battle.tanks[seat], alive=True, armor=100, x=32 * seat, y=32)
    picture = draw(array, lineup=lineup)
    for seat, livery in enumerate(LIVERIES):
        assert (
            count(picture[:, 32 * seat :][:, :16], livery.main) == count(picture, livery.main) > 0
        )


def test_bonuses_differ_and_blink_only_at_the_end():
    array, battle = stage()
    bonus, pictures = battle.bonuses[2], []
    for kind in range(len(BONUS_KINDS)):
        change(bonus, kind=kind, x=32, y=32, stays=100)
        pictures.append(draw(array)[35:45, 35:45])
    assert all_differ(pictures)

    def shows(stays):
        bonus.stays = stays
        return not np.array_equal(draw(array)[35:45, 35:45], pictures[0])

    assert all(map(shows, range(60, 90)))
    assert set(map(shows, range(1, 15))) == {True, False}


@pytest.mark.parametrize("x", [0, 97, LAST_SPOT])
@pytest.mark.parametrize("y", [0, 7, 96, LAST_SPOT])
def test_the_cpu_label_is_whole_wherever_the_tank_is(x, y):
    array, battle = stage()
    change(battle.tanks[0], x=x, y=y)
    white = PALETTE["w"]
    assert count(draw(array, cpu=True), white) - count(draw(array), white) == 7 + 8 + 11


@pytest.mark.parametrize("x", [0, 1, 2, 3, 100, 229, 238, 239, LAST_SPOT])
@pytest.mark.parametrize("y", [0, LAST_SPOT])
def test_a_sprite_is_blended_in_place_and_cut_off_at_the_edges(x, y):
    array, battle = stage()
    change(battle.tanks[0], alive=False, x=x, y=y)
    expected = np.pad(draw(array).astype(float), ((32, 32), (32, 32), (0, 0)))
    sheets = build_sheets()
    for image, right, down in (sheets["wreck"][0], sheets["explosion"][3]):
        window = expected[32 + y + down :, 32 + x + right :][: len(image), : image.shape[1]]
        window += (image[..., :3] - window) * (image[..., 3:] / 255)
    battle.tanks[0].destroyed_at = NOW - 6
    assert np.abs(draw(array) - expected[32:-32, 32:-32]).max() <= 3


def test_effects_at_the_edges_stay_near_their_tank():
    array, battle = stage()
    battle.tanks[0].alive = False
    empty = draw(array)
    change(battle.tanks[0], alive=True, shield=9, haste=9, flight=9, frozen=9, exposed=15, stars=3)
    for x, y, facing in np.ndindex(2, 2, 4):
        corner = {"burst_x": 252 * x, "burst_y": 252 * y, "burst_at": NOW - 1}
        change(battle.tanks[0], x=LAST_SPOT * x, y=LAST_SPOT * y, facing=facing, **corner)
        change(battle.shells[0], live=True, x=252 * x, y=252 * y, facing=facing)
        changed = differences(draw(array, cpu=True), empty)
        assert changed[224 * y :, 224 * x :][:32, :32].sum() == changed.sum() > 0


@pytest.mark.slow
def test_the_edges_pass_with_bounds_checks(tmp_path):
    command = [sys.executable, "-m", "pytest", __file__, "-k", "at_the_edges or fallen or size"]
    settings = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    run = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout


def test_a_picture_is_fresh_and_depends_only_on_the_record():
    maps = find_maps(builtin_names())
    batch = Battle.zeros(len(maps))
    for battle, field in zip(typed(batch, Battle), maps, strict=True):
        prepare_opening(battle, DUEL, Rules(), KILLS)
        lay_terrain(battle.terrain, field.terrain)
    record, renderer = batch.tobytes(), Renderer(DUEL, [False, True], 256, hud=False)
    pictures = [renderer.draw(batch[slot : slot + 1]) for slot in range(len(maps))]
    kept = copy.deepcopy(pictures)
    assert all_differ(pictures)
    for slot in reversed(range(len(maps))):
        pictures[slot][:] = 0
        assert np.array_equal(renderer.draw(batch[slot : slot + 1]), kept[slot])
    assert batch.tobytes() == record


def test_a_copied_renderer_draws_the_same():
    array, renderer = stage()[0], Renderer(DUEL, [True, False])
    for twin in (copy.deepcopy(renderer), pickle.loads(pickle.dumps(renderer))):
        assert np.array_equal(twin.draw(array), renderer.draw(array))


@pytest.mark.parametrize("size", [64, 101, 256, 300, 512, 2048])
@pytest.mark.parametrize("hud", [False, True])
def test_sizes(size, hud):
    array, renderer = stage()[0], Renderer(DUEL, [False, False], size, hud)
    picture = renderer.draw(array)
    assert (picture.shape, picture.dtype) == (renderer.shape, np.uint8)
    assert (len(picture) > size) == hud
    assert np.array_equal(picture[-size:], draw(array, size=size))


def test_whole_multiples_of_the_size_repeat_pixels():
    array = stage(BRICK)[0]
    expected = draw(array, hud=True).repeat(3, axis=0).repeat(3, axis=1)
    assert np.array_equal(draw(array, size=768, hud=True), expected)


@pytest.mark.parametrize("size", [64, 84, 300])
def test_no_size_drops_a_shell(size):
    array, battle = stage()
    empty = draw(array, size=size).astype(int)
    for place in range(20, 28):
        change(battle.shells[0], live=True, x=place, y=place)
        assert (draw(array, size=size) - empty).max() > 25  # at 64 it is a single pixel


@pytest.mark.parametrize("size", [63, 2049, 256.0, True, "512"])
def test_a_bad_size_is_refused(size):
    with pytest.raises(ValueError, match="render_size must be a whole number from 64 to 2,048"):
        Renderer(DUEL, [False, False], size)


def test_wrong_flags_and_records_are_refused():
    with pytest.raises(ValueError, match="a flag for each of 2 seats"):
        Renderer(DUEL, [True])
    for array in (Battle.zeros(2), np.zeros(1)):
        with pytest.raises(ValueError, match="one Battle record"):
            draw(array)


@pytest.mark.parametrize("lineup", [DUEL, Lineup.each_for_itself(3), Lineup.each_for_itself(8)])
def test_the_hud_follows_the_battle(lineup):
    array, battle = stage(lineup=lineup, lives=3, duration=86_400)
    last, strips = battle.tanks[len(lineup.seats) - 1], []
    last.team_damage = 123_456_789
    for row, fields in [
        (battle, {}),
        (battle, {"tick": NOW + 15}),
        (last, {"lives": 2}),
        (last, {"points": 7}),
        (battle.terms, {"ranked_by_damage": True}),
        (battle, {"over": True}),
        (last, {"result": 1}),
    ]:
        change(row, **fields)
        strips.append(draw(array, lineup=lineup, hud=True)[:-256])
    assert all_differ(strips)


def test_the_scoreboard_sums_lives_and_rounds_the_clock_up():
    lineup = Lineup.teams(2, 3)
    _, battle = stage(lineup=lineup, lives=2, duration=70)
    change(battle.tanks[2], points=4, result=1)
    assert read_scoreboard(battle, lineup) == ("1:04", (0, 4), (4, 6), False, None)
    change(battle, tick=70 * 15, over=True)
    assert read_scoreboard(battle, lineup) == ("0:00", (0, 4), (4, 6), True, 1)


def test_text_shows_the_battle_in_32_rows_of_80_columns():
    _, battle = stage(BRICK, duration=60)
    change(battle.tanks[0], x=LAST_SPOT, y=LAST_SPOT, facing=3, points=2, armor=60)
    change(battle.shells[0], live=True, x=252, y=0)
    change(battle.bonuses[0], kind=STAR, x=0, y=0)
    remove_piece(battle.terrain, 20 * PIECES + 20)
    text = draw_text(battle, DUEL)
    rows = plain(text).splitlines()
    assert text != plain(text)
    assert len(rows) == 32
    assert max(map(len, rows)) <= 80
    assert rows[0].endswith("() 0:54")
    assert rows[1].startswith("star")
    assert rows[2].endswith("red 2")
    assert rows[10][20:32] == "#." + "##" * 5
    assert (rows[30][60:], rows[31][60:]) == (" ◀◀ ", " 60 ")


def test_importing_loads_no_codec_and_prepares_nothing():
    script = (
        "import sys, tankarena.render as r;"
        "print({'av', 'PIL'} & set(sys.modules), r.canvas.packed_sprites.cache_info().currsize,"
        " getattr(r.field.draw_field, 'signatures', []))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout.strip() == "set() 0 []", run.stderr
