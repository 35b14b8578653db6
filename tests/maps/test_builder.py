import re

import numpy as np
import pytest

from tankarena.maps import Map, MapBuilder, MapError, builtin_names
from tankarena.maps.terrain import BRICK, GLYPHS, KINDS, STEEL, WATER


def corner(builder, width, height):
    return [row[:width] for row in str(builder).splitlines()[:height]]


def started():
    return MapBuilder("mine").square("#", 3, 3).spawn("red", 0, 15).base("red", 4, 15).flag(2, 7)


@pytest.mark.parametrize(
    ("edit", "rows"),
    [
        (lambda b: b.square("brick", 1, 2), ["....", "....", ".#..", "...."]),
        (lambda b: b.rectangle("~", 1, 0, 3, 2), [".~~~", ".~~~", "....", "...."]),
        (lambda b: b.outline("steel", 0, 0, 4, 3), ["@@@@", "@..@", "@@@@", "...."]),
        (lambda b: b.outline("steel", 0, 0, 3, 3, 2), ["@@@.", "@@@.", "@@@.", "...."]),
        (lambda b: b.line("%", 3, 1, 1, 1), ["....", ".%%%", "....", "...."]),
        (lambda b: b.line("%", 0, 0, 0, 1, 2), ["%%..", "%%..", "%%..", "...."]),
        (lambda b: b.line("%", 3, 0, 0, 3), ["...%", "..%.", ".%..", "%..."]),
        (lambda b: b.fill(":").stamp(["# @", " . "], 1, 1), ["::::", ":#:@", "::.:", "::::"]),
        # These need half-squares, so each glyph is one.
        (lambda b: b.half_square("X", 0.5, 1), ["....", "....", ".X..", "...."]),
        (lambda b: b.square("-", 0.5, 0.5), ["....", ".--.", ".--.", "...."]),
        (lambda b: b.line("#", 0, 0, 1, 1, 0.5), ["#...", ".#..", "..#.", "...."]),
        (lambda b: b.oval("~", 0, 0, 2, 2), [".~~.", "~~~~", "~~~~", ".~~."]),
        (lambda b: b.stamp(["#@"], 0.5, 0, glyph_size=0.5), [".#@.", "....", "....", "...."]),
        (lambda b: b.paint("#", np.eye(32, dtype=bool)), ["#...", ".#..", "..#.", "...#"]),
    ],
)
def test_painting(edit, rows):
    builder = MapBuilder()
    assert edit(builder) is builder
    assert corner(builder, 4, 4) == rows


def test_terrain_goes_by_name_or_glyph_and_measures_may_come_from_numpy():
    for kind, words in enumerate(zip(KINDS, GLYPHS, strict=True)):
        for word in words:
            assert MapBuilder().square(word, np.int64(15), np.float32(14.5)).terrain[30, 31] == kind
    unsigned = MapBuilder().line("#", *np.array([9, 7, 2, 3], np.uint8))
    assert str(unsigned) == str(MapBuilder().line("#", 9, 7, 2, 3))


@pytest.mark.parametrize(
    ("how", "image", "red", "blue", "blue_base"),
    [
        ("half-turn", (12, 12), [(0, 15)], [(15, 0)], (11, 0)),
        ("top-bottom", (3, 12), [(0, 15)], [(0, 0)], (4, 0)),
        ("left-right", (12, 3), [(0, 15), (15, 15)], [], None),
    ],
)
def test_mirroring_adds_the_image_once(how, image, red, blue, blue_base):
    builder = started().mirror(how)
    assert {(x, y) for y, x in np.argwhere(builder.terrain[::2, ::2])} == {(3, 3), image}
    assert (list(builder.spawns.red), list(builder.spawns.blue)) == (red, blue)
    assert (builder.bases.red, builder.bases.blue) == ((4, 15), blue_base)
    assert len(builder.flags) == 2
    assert str(builder) == str(builder.mirror(how))


def test_the_latest_edit_wins_a_mirroring_from_either_half():
    builder = started().mirror().square("steel", 12, 12).mirror()
    assert builder.terrain[6, 6] == STEEL
    builder.square("ground", 3, 3).base("blue", 1, 0).mirror()
    assert not builder.terrain.any()
    assert builder.bases.red == (14, 15)


def test_the_bottom_half_wins_a_tie():
    builder = MapBuilder().stamp(["#" * 16] * 8 + ["~" * 16] * 8, 0, 0).mirror()
    assert (builder.terrain == WATER).all()


def test_flipping_moves_everything_and_keeps_red_at_the_bottom():
    builder = started().flip("half-turn")
    assert np.argwhere(builder.terrain[::2, ::2] == BRICK).tolist() == [[12, 12]]
    assert (builder.spawns.red, builder.spawns.blue) == ((), ((15, 0),))
    assert (builder.bases.red, builder.bases.blue, builder.flags) == (None, (11, 0), ((13, 8),))
    assert started().flip().bases.red == (11, 15)


def test_points_are_removed_by_their_place():
    builder = started().bonus(2, 7).bonus(5, 5).remove_points(2, 7).remove_points(4, 15)
    assert (builder.flags, builder.bonuses, builder.bases.red) == ((), ((5, 5),), None)


@pytest.mark.parametrize("name", builtin_names())
def test_a_map_passes_through_the_builder_unchanged(name):
    field = Map.builtin(name)
    assert MapBuilder.from_map(field).build().to_dict() == field.to_dict()


def test_a_map_with_no_name_or_bonus_points_gains_none():
    field = MapBuilder().spawn("red", 0, 0).build()
    assert MapBuilder.from_map(field).build().to_dict() == field.to_dict()


def test_nothing_handed_out_is_shared():
    builder = started()
    field, before = builder.build(), builder.build().to_dict()
    builder.terrain[:] = STEEL
    assert builder.build() == field
    builder.fill("ice").spawn("red", 9, 9)
    MapBuilder.from_map(field).fill("ice").flag(9, 9)
    assert field.to_dict() == before


def test_only_a_valid_map_is_saved(tmp_path):
    builder = started().mirror().line("water", 0, 5, 15, 5)
    for finish in (builder.validate, builder.build, lambda: builder.save(tmp_path / "map.json")):
        with pytest.raises(MapError, match="No tank can get to"):
            finish()
    assert not list(tmp_path.iterdir())
    builder.square("sand", 8, 5).validate().save(tmp_path / "map.json")
    assert Map.load(tmp_path / "map.json").to_dict() == builder.build().to_dict()


def test_an_unfinished_map_prints_its_points():
    lines = str(started().bonus(7.5, 1)).splitlines()
    assert lines[16:] == [
        "red spawns: [0, 15]",
        "red base: [4, 15]",
        "flags: [2, 7]",
        "bonuses: [7.5, 1]",
    ]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda b: b.square("brik", 0, 0), "Unknown terrain 'brik'. Did you mean 'brick'?"),
        (lambda b: b.square("#", 0.3, 0), "x must be a whole or half number from 0 to 15.5"),
        (lambda b: b.square("#", 0, -1), "y must be"),
        (lambda b: b.square("#", "1", 0), "not '1'"),
        (lambda b: b.square("#", True, 0), "not True"),
        (lambda b: b.square("#", float("nan"), 0), "not nan"),
        (lambda b: b.rectangle("#", 14, 0, 3, 1), "3×1 squares at [14, 0] leave the 16×16 field."),
        (lambda b: b.oval("#", 0, 0, 0, 1), "width must be"),
        (lambda b: b.outline("#", 0, 0, 4, 4, 0), "thickness must be"),
        (
            lambda b: b.line("#", 0, 0, 15, 0, 2),
            "end_x must be a whole or half number from 0 to 14",
        ),
        (lambda b: b.stamp("##", 0, 0), "rows must be a list of equally long strings"),
        (lambda b: b.stamp(["##", "#"], 0, 0), "rows must be"),
        (lambda b: b.stamp([], 0, 0), "rows must be"),
        (lambda b: b.stamp(["#?"], 0, 0), "Unknown glyph '?'"),
        (lambda b: b.stamp(["##"], 15, 0), "leave the 16×16 field"),
        (lambda b: b.paint("#", np.ones((16, 16), bool)), "shape (32, 32)"),
        (lambda b: b.spawn("green", 0, 0), "Unknown team 'green'"),
        (lambda b: b.base("red", 15.5, 0), "x must be a whole or half number from 0 to 15,"),
        (lambda b: b.remove_points(9, 9), "There is no point at [9, 9]."),
        (lambda b: b.mirror("diagonal"), "Choose from: half-turn, left-right, top-bottom."),
        (lambda b: MapBuilder(style="maze"), "Unknown style 'maze'"),
        (lambda b: MapBuilder(b.build()), "use from_map"),
        (lambda b: MapBuilder.from_map("open-1"), "Expected a Map"),
    ],
)
def test_bad_input_names_the_cause_and_changes_nothing(edit, message):
    builder = started()
    with pytest.raises(ValueError, match=re.escape(message)):
        edit(builder)
    assert str(builder) == str(started())
