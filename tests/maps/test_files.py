import itertools
import json
import pickle
import re
import sys

import numpy as np
import pytest

import tankarena
from tankarena import Map, MapError

ROWS = ["." * 16] * 3 + ["..##..~~@@..XX%%"] + ["." * 16] * 11 + ["::--" + "." * 12]
CLEAN = {
    "format": 1,
    "name": "crossing",
    "style": "islands",
    "terrain": ROWS,
    "spawns": {"red": [[2, 15], [13, 15]], "blue": [[13, 0], [2, 0]]},
    "bases": {"red": [7.5, 15], "blue": [7.5, 0]},
    "flags": [[7.5, 7.5]],
    "bonuses": [[1, 7], [14, 8]],
}
TEXT = json.dumps(CLEAN, indent=2)


def with_row(y, row):
    return {"terrain": [*ROWS[:y], row, *ROWS[y + 1 :]]}


def test_saving_and_loading_loses_nothing(tmp_path):
    field = Map.from_dict(CLEAN | {"name": "bro över\u3000[ 1.0, 2 ]"})
    field.save(tmp_path / "map.json")
    assert Map.load(tmp_path / "map.json").to_dict() == field.to_dict()
    assert Map.from_dict(CLEAN).to_dict() == CLEAN
    assert pickle.loads(pickle.dumps(field)) == field
    assert "[7.5, 15]" in (tmp_path / "map.json").read_text(encoding="utf-8")
    assert [path.name for path in tmp_path.iterdir()] == ["map.json"]


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n\r\n").encode(),
        TEXT.upper().encode(),
        TEXT.lower().encode(),
        json.dumps(CLEAN | {"terrain": ["", *(f" {row}\t" for row in ROWS), "  "]}).encode(),
        json.dumps({f" {key} ": value for key, value in CLEAN.items()}).encode(),
    ],
)
def test_a_file_as_people_save_it_loads_like_a_clean_one(tmp_path, content):
    (tmp_path / "map.json").write_bytes(content)
    field = Map.load(tmp_path / "map.json")
    assert (field.id, field.style) == (Map.from_dict(CLEAN).id, "islands")


def test_the_id_follows_the_playable_content_only():
    doubled = ["".join(glyph * 2 for glyph in row) for row in ROWS for _ in range(2)]
    alike = [
        {"name": "other", "style": None},
        {"terrain": doubled},
        {"bonuses": [[14.0, 8], [1, 7]]},
    ]
    unlike = [with_row(8, "." * 15 + "%"), {"flags": []}, {"bases": {}}, {"bonuses": [[1, 7]]}]
    first = Map.from_dict(CLEAN)
    assert {Map.from_dict(CLEAN | change).id for change in alike} == {first.id}
    assert len({first, *(Map.from_dict(CLEAN | change) for change in unlike)}) == 5


def test_maps_with_one_id_play_alike():
    reordered = CLEAN | {"spawns": {team: at[::-1] for team, at in CLEAN["spawns"].items()}}
    first, second = (
        tankarena.BatchEnv("Duel", 8, maps=Map.from_dict(data)).reset(seed=0)[0]
        for data in (CLEAN, reordered)
    )
    assert (first == second).all()


def test_with_no_bonus_points_any_free_square_in_reach_will_do():
    terrain = ["." * 16] * 13 + ["." * 13 + "~~~", "#" + "." * 12 + "~..", "." * 13 + "~.."]
    field = Map.from_dict({"terrain": terrain, "spawns": {"red": [[0, 0]]}})
    assert len(field.bonus_points) == 256 - 9 - 1


def test_each_episode_draws_from_names_paths_and_maps(tmp_path):
    (tmp_path / "mine.json").write_text(
        json.dumps(with_row(0, "." * 16) | {"spawns": CLEAN["spawns"]})
    )
    env = tankarena.BatchEnv(
        "Duel", 40, maps=["open-1", tmp_path / "mine.json", Map.from_dict(CLEAN)]
    )
    env.reset(seed=0)
    assert {env.describe(slot)["map"] for slot in range(40)} == {"open-1", "mine", "crossing"}


def test_a_map_cannot_be_changed_through_its_terrain():
    field = Map.from_dict(CLEAN)
    field.terrain[:] = 0
    assert np.any(field.terrain)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (with_row(2, "." * 15), "terrain: The row at y=2 has 15 glyphs, not 16."),
        (with_row(2, "...?" + "." * 12), "terrain: Unknown glyph '?' at x=3, y=2."),
        ({"terrain": ROWS[1:]}, "terrain: There must be 16 or 32 rows, not 15."),
        ({"terrain": None}, "terrain: "),
        ({"bonus": []}, "Unknown key 'bonus'. Did you mean 'bonuses'?"),
        ({"spawns": {"green": []}}, "spawns: Unknown key 'green'."),
        ({"spawns": {}}, "spawns: There must be at least one"),
        ({"spawns": {"red": [[2, 3]]}}, "spawns.red[0]: [2, 3] lies on brick."),
        ({"spawns": {"red": [[0, 0], [0.5, 0]]}}, "spawns.red[1]: [0.5, 0] overlaps spawns.red[0]"),
        ({"flags": [[16, 0]]}, "flags[0][0]: Input should be less than or equal to 15"),
        ({"flags": [[0.3, 0]]}, "flags[0][0]: Input should be a multiple of 0.5"),
        ({"flags": [[1]]}, "flags[0]: A point is [x, y], not [1]."),
        ({"spawns": {"red": [2, 15]}}, "spawns.red[0]: A point is [x, y], not 2."),
        (with_row(10, "~" * 8 + "@" * 8), "No tank can get to [13, 0] from spawns.red[0]"),
        ({"name": "a\0b"}, "name: It may not have a control character"),
        ({"name": "a\nb"}, "name: It may not have a control character"),
        ({"name": "\x1b[2J"}, "name: It may not have a control character"),
        ({"style": "maze"}, "style: Input should be 'defense'"),
        ({"format": 2, "portals": []}, "This map has format 2"),
    ],
)
def test_a_broken_map_names_the_file_the_place_and_the_cause(tmp_path, change, message):
    (tmp_path / "map.json").write_text(json.dumps(CLEAN | change))
    with pytest.raises(MapError, match=f"map.json: .*{re.escape(message)}"):
        Map.load(tmp_path / "map.json")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such file names")
@pytest.mark.parametrize("stem", ["a\x1bb", "a\udce9b"])  # the second is not UTF-8
def test_any_file_can_lend_its_name(tmp_path, stem):
    path = tmp_path / f"{stem}.json"
    path.write_text(json.dumps({key: CLEAN[key] for key in ("terrain", "spawns")}))
    assert Map.load(path).name == "a?b"


def test_a_gap_must_fit_a_hull_but_brick_is_no_barrier():
    def split_by(barrier):
        return CLEAN | {"terrain": ["." * 32] * 20 + [barrier] + ["." * 32] * 11}

    assert Map.from_dict(split_by("@" * 15 + ".#" + "@" * 15))
    with pytest.raises(MapError, match="No tank can get"):
        Map.from_dict(split_by("@" * 15 + "." + "@" * 16))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty. Expected a JSON map"),
        (b"Dear diary, ...", "no known format. Expected a JSON map .* 26 lines .* 16 lines"),
        (b"." * 13 + b"\n" + b"#" * 13, "no known format"),
        (TEXT[:-20].encode(), r"line \d+, column \d+: This is not valid JSON"),
        (TEXT[1:].encode(), "line 2, column 11: This is not valid JSON"),
        (f"// mine\n{TEXT}".encode(), "line 1, column 1: This is not valid JSON, at '// mine'"),
        (b"\x89PNG\r\n", "not UTF-8 text, at byte 0. Expected a JSON map"),
        (b"[]", "not an object. Expected a JSON map"),
        (TEXT.replace("terrain", "map").encode(), "Unknown key 'map'. .* terrain"),
        (b'{"map": [], "spawns": {}}', "Unknown key 'map'. .* terrain"),
        (b"{}", "terrain: This is required"),
        (b'{"name": "a", "Name": "b"}', "appears twice"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"name": ' + b"[" * 500 + b"]" * 500 + b"}", "nested too deeply"),
        (b'{"bots": ' * 20_000, "nested too deeply"),
        (b'{"format": ' + b"9" * 200_000 + b"}", "number that starts 9+ is too long"),
        (TEXT.replace("7.5", "1e999").encode(), "finite number"),
        (b" " * 300_000, "at most 256 KB"),
    ],
    ids=itertools.count(),
)
def test_a_file_that_is_no_map(tmp_path, content, message):
    (tmp_path / "map.json").write_bytes(content)
    with pytest.raises(MapError, match=message):
        Map.load(tmp_path / "map.json")
