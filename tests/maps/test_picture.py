import io
import itertools
import os
import re
import subprocess
import sys

import numpy as np
import PIL.Image
import pytest

from tankarena.art.images import rgba
from tankarena.art.palette import LIVERIES, PALETTE
from tankarena.maps import Map, MapBuilder
from tankarena.maps.picture import contact_sheet, draw_map, draw_map_text, png_bytes
from tankarena.maps.terrain import GLYPHS, KINDS, WALL
from tankarena.sim.terrain import lay_terrain
from tests.render.staging import all_differ, count, differences, draw, plain, stage

MEADOW = np.zeros((32, 32), np.uint8)
JUMBLE = np.random.default_rng(0).integers(len(KINDS), size=(32, 32), dtype=np.uint8)
BLANK = np.full((64, 128, 3), 200, np.uint8)


def markers_at(point):
    return [
        {"spawns": {"red": [point]}},
        {"spawns": {"blue": [point]}},
        {"bases": {"red": point, "blue": None}},
        {"bases": {"blue": point}},
        {"flags": [point]},
        {"bonuses": [point]},
    ]


def label_of(text):
    return contact_sheet([(text, BLANK)])[len(BLANK) + 3 :]


@pytest.mark.parametrize("grid", [MEADOW, JUMBLE, Map.builtin("islands-1").terrain])
@pytest.mark.parametrize("size", [64, 256, 300, 512])
def test_terrain_looks_as_it_does_in_a_battle(grid, size):
    array, battle = stage()
    lay_terrain(battle.terrain, grid)
    battle.tanks[0].alive, battle.tick = False, 0
    picture = draw_map(grid, size=size)
    assert picture.dtype == np.uint8
    assert np.array_equal(picture, draw(array, size=size))


@pytest.mark.parametrize("point", [(0, 0), (7.5, 3), (15, 15)])
@pytest.mark.parametrize("grid", [MEADOW, MEADOW + WALL], ids=["ground", "wall"])
def test_each_marker_looks_different_and_keeps_to_its_square(grid, point):
    bare = draw_map(grid, size=256)
    pictures = [draw_map(grid, **marker, size=256) for marker in markers_at(point)]
    assert all_differ(pictures)
    left, top = (int(16 * at) for at in point)
    for picture in pictures:
        changed = differences(picture, bare)
        assert changed[top : top + 16, left : left + 16].sum() == changed.sum() > 80


def test_a_bonus_point_shows_under_a_flag():
    assert count(draw_map(MEADOW, flags=[(1, 1)], bonuses=[(1, 1)]), PALETTE["p"]) > 0


def test_a_maps_own_points_serve_and_wear_their_liveries():
    field = Map.builtin("open-1")
    picture = draw_map(field.terrain, spawns=field.spawns, bases=field.bases, flags=field.flags)
    for half, livery in zip((picture[256:], picture[:256]), LIVERIES, strict=False):
        assert count(half, livery.main) == count(picture, livery.main) > 0


def test_a_picture_is_fresh_and_takes_plain_lists():
    first = draw_map(MEADOW, size=256)
    kept = first.copy()
    first[:] = 0
    assert np.array_equal(draw_map(MEADOW.tolist(), size=256), kept)


@pytest.mark.parametrize("drawer", [draw_map, draw_map_text])
@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"grid": MEADOW[:16]}, "grid must be 32×32"),
        ({"grid": MEADOW + len(KINDS)}, "each from 0 to 7"),
        ({"flags": [(15.5, 0)]}, "each from 0 to 15"),
        ({"flags": [(float("nan"), 0)]}, "each from 0 to 15"),
        ({"flags": [("a", "b")]}, "A point is"),
        ({"bonuses": (3, 4)}, "A point is"),
        ({"spawns": {"green": []}}, "Unknown team 'green'"),
    ],
)
def test_bad_data_is_refused(drawer, given, message):
    with pytest.raises(ValueError, match=message):
        drawer(**{"grid": MEADOW} | given)


def test_a_bad_size_is_refused():
    with pytest.raises(ValueError, match="size must be a whole number from 64 to 2,048"):
        draw_map(MEADOW, size=4096)


def test_text_spells_terrain_in_its_glyphs():
    text = draw_map_text(JUMBLE)
    expected = ["".join(2 * GLYPHS[kind] for kind in row).replace(".", " ") for row in JUMBLE]
    assert plain(text).split("\n") == expected
    assert all(re.match(r"\x1b\[38;2;.*\x1b\[0m$", line) for line in text.split("\n"))


def test_text_names_each_marker_in_its_square():
    texts = [draw_map_text(MEADOW, **marker) for marker in markers_at((15, 7.5))]
    captions = [plain(text).split("\n")[16][60:] for text in texts]
    assert captions == ["red ", "blue", "base", "base", "flag", "item"]
    assert len(set(texts)) == len(texts)


def test_a_png_holds_the_picture_exactly():
    picture = draw_map(JUMBLE, size=100)
    with PIL.Image.open(io.BytesIO(png_bytes(picture)), formats=["PNG"]) as file:
        assert np.array_equal(file, picture)


@pytest.mark.parametrize(("columns", "shape"), [(1, (5, 1)), (3, (2, 3)), (9, (1, 5))])
def test_a_sheet_lays_its_pictures_out_in_reading_order(columns, shape):
    pictures = [(f"map-{index}", BLANK + index) for index in range(5)]
    sheet = contact_sheet(iter(pictures), columns)
    cards = [card for row in np.split(sheet, shape[0]) for card in np.split(row, shape[1], axis=1)]
    for card, pair in zip(cards, pictures, strict=False):
        assert np.array_equal(card, contact_sheet([pair]))
        assert (card == pair[1][0, 0]).all(axis=2).sum() == 64 * 128
    assert all((card == rgba(PALETTE["k"])[:3]).all() for card in cards[len(pictures) :])


@pytest.mark.parametrize("text", ["地図", "a\0\n\x1b[31m", "\ud800", "ß🙂", "W" * 10_000])
def test_any_label_is_set_within_its_pictures_width(text):
    label = label_of(text)
    assert label.shape == label_of("").shape
    assert count(label[:, 3:-3], PALETTE["w"]) == count(label, PALETTE["w"]) > 0


def test_labels_lose_accents_and_their_middle_but_not_their_end():
    assert np.array_equal(label_of("Crème"), label_of("CREME"))
    assert all_differ([label_of("long-" * 20 + end) for end in ("1", "2")])


@pytest.mark.parametrize(
    ("pictures", "columns", "message"),
    [
        ([], 4, "at least one picture"),
        ([("a", BLANK)], 0, "columns must be"),
        ([("a", BLANK), ("b", BLANK[:32])], 4, "Picture 1 differs in shape"),
        ([("a", BLANK[..., 0])], 4, "must be a uint8 array"),
        (itertools.repeat(("a", BLANK[:8, :8])), 4, "at most 1,024 pictures"),
        (itertools.repeat(("a", np.zeros((2048, 2048, 3), np.uint8))), 4, "at most 8 pictures"),
    ],
)
def test_a_bad_sheet_is_refused(pictures, columns, message):
    with pytest.raises(ValueError, match=message):
        contact_sheet(pictures, columns)


def test_drawing_a_map_compiles_nothing_and_loads_no_codec(tmp_path):
    script = (
        "import sys, numpy; from tankarena.maps.picture import draw_map;"
        "draw_map(numpy.ones((32, 32), int)); print('PIL' in sys.modules)"
    )
    cold = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    run = subprocess.run([sys.executable, "-c", script], env=cold, capture_output=True, text=True)
    assert (run.stdout.strip(), run.stderr) == ("False", "")


def test_maps_and_builders_show_themselves_in_jupyter():
    field = Map.builtin("islands-1")
    builder = MapBuilder.from_map(field)
    with PIL.Image.open(io.BytesIO(field._repr_png_())) as shown:
        assert (np.asarray(shown.convert("RGB")) == field.picture()).all()
    assert builder._repr_png_() == field._repr_png_()
    assert builder.ansi() == field.ansi()
    assert (builder.fill("steel").picture(256) != field.picture(256)).any()
