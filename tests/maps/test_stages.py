import itertools
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tankarena import Map, MapError
from tankarena.maps.reading import read_wave
from tests.maps.test_files import CLEAN, TEXT

TOKENS = [
    "X  X  X  X  X  X  X  X  X  X  X  X  X  ",
    "B1 B2 B4 B8 X  T3 Tc T5 Ta X  R  S  F  ",
    *["X  X  X  X  X  X  X  X  X  X  X  X  X  "] * 9,
    "X  X  X  X  X  Bf Tf Bf X  X  X  X  X  ",
    "X  X  X  X  X  Bf E  Bf X  X  X  X  X  ",
]
STAGE = {"name": "quarters", "difficulty": 1, "map": TOKENS, "bots": ["3*fast", "17*armor"]}
CLASSIC = [  # the same stage
    *[".........................."] * 2,
    "#..#......@@..@..@..~~--%%",
    "....#..#....@@@..@..~~--%%",
    *[".........................."] * 18,
    *["..........##@@##.........."] * 2,
    *["..........##..##.........."] * 2,
]
MARKED = [
    "1......*.......2",
    "..##..@@..~~....",
    *["................"] * 5,
    "*..$............",
    "............$..*",
    *["................"] * 6,
    "..4..........3..",
]
CLEAN_TEXTS = {
    "classic": "\n".join(CLASSIC),
    "tokens": json.dumps(STAGE, indent=2),
    "marked": "\n".join(MARKED) + "\n",
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("stages") / "mine"


@pytest.fixture(scope="module")
def load(path):
    def write_and_load(content):
        """Load JSON data, lines, text or bytes."""
        if isinstance(content, dict):
            content = json.dumps(content)
        if isinstance(content, list):
            content = "\n".join(content)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Map.load(path)

    return write_and_load


def typed_over(rows, x, y, *patch):
    rows = list(rows)
    for line, glyphs in enumerate(patch, y):
        rows[line] = rows[line][:x] + glyphs + rows[line][x + len(glyphs) :]
    return rows


def with_tokens(*changes):
    rows = [row.split() for row in TOKENS]
    for x, y, token in changes:
        rows[y][x] = token
    return STAGE | {"map": [" ".join(row) for row in rows]}


def test_a_classic_stage_sits_in_a_frame_with_its_implied_points(load):
    assert load(CLASSIC).to_dict() == {
        "format": 1,
        "name": "mine",
        "terrain": ["X" * 32] * 3 + [f"XXX{row}XXX" for row in CLASSIC] + ["X" * 32] * 3,
        "spawns": {
            "red": [[5.5, 13.5], [9.5, 13.5]],
            "blue": [[1.5, 1.5], [7.5, 1.5], [13.5, 1.5]],
        },
        "bases": {"red": [7.5, 13.5]},
    }


@pytest.mark.parametrize(
    "stage",
    [
        STAGE,
        {"map": TOKENS},
        STAGE | {"name": 7, "difficulty": "easy", "custom": True, "bots": "broken"},
        STAGE | {"map": ["", *(f"\t{row}" for row in TOKENS), " "]},
        with_tokens((6, 12, "X")),
        with_tokens((6, 12, "EE"), (3, 3, "XX"), (0, 1, "Bf000"), (3, 1, "B000c")),
    ],
)
def test_tokens_give_the_same_map_as_text(load, stage):
    assert load(stage).id == load(CLASSIC).id


def test_a_stage_keeps_its_own_name(load):
    assert (load(STAGE).name, load({"map": TOKENS}).name) == ("quarters", "mine")


@pytest.mark.parametrize(("glyph", "token"), [("#", "Bf"), ("@", "Tf"), ("~", "R"), ("-", "S")])
def test_what_lies_under_an_implied_point_is_cleared(load, glyph, token):
    covered = CLASSIC
    for x, y in [(0, 0), (8, 12), (6, 12)]:
        covered = typed_over(covered, 2 * x, 2 * y, glyph * 2, glyph * 2)
    assert load(covered) == load(with_tokens((0, 0, token), (8, 12, token))) == load(CLASSIC)


def test_the_base_is_where_its_token_is(load):
    assert load(with_tokens((6, 12, "X"), (2, 5, "E"))).bases.red == (3.5, 6.5)


def test_starts_go_to_the_team_whose_half_they_are_in(load):
    assert load(MARKED).to_dict() == {
        "format": 1,
        "name": "mine",
        "terrain": [re.sub("[1-4*$]", ".", row) for row in MARKED],
        "spawns": {"red": [[15, 8], [2, 15], [13, 15]], "blue": [[0, 0], [7, 0], [15, 0], [0, 7]]},
        "bonuses": [[3, 7], [12, 8]],
    }


@pytest.mark.parametrize(
    "shorten", [lambda row: row.rstrip("."), lambda row: row.replace(".", " "), str.rstrip]
)
@pytest.mark.parametrize("rows", [MARKED, ["." * 16, *MARKED[1:]], [*MARKED[:-1], "." * 16]])
def test_spaces_and_the_missing_ends_of_rows_are_ground(load, rows, shorten):
    assert load("".join(f"{shorten(row)}\n" for row in rows)) == load(rows)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("\n", " \t\n"),
        lambda text: f"\n \n{text}\n\n",
        str.upper,
        str.lower,
    ],
)
@pytest.mark.parametrize("form", CLEAN_TEXTS)
def test_a_stage_as_people_save_it_loads_like_a_clean_one(load, form, save):
    assert load(save(CLEAN_TEXTS[form])).id == load(CLEAN_TEXTS[form]).id


def test_a_classic_stage_may_be_indented_and_have_wall_in_either_case(load):
    indented = [f"    {row}" for row in typed_over(CLASSIC, 0, 9, "x")]
    assert load(indented) == load(typed_over(CLASSIC, 0, 9, "X")) != load(CLASSIC)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (typed_over(CLASSIC, 4, 6, "?"), "line 7, column 5: Unknown glyph '?'."),
        (["", *(f"  {row}" for row in typed_over(CLASSIC, 4, 6, "1"))], "line 8, column 7: Unkn"),
        (["Stage 1", *CLASSIC], "line 1, column 1: Unknown glyph 'S'."),
        ([CLASSIC[0][1:], *CLASSIC[1:]], "line 1, column 26: The row has 25 glyphs, not 26."),
        (typed_over(CLASSIC, 26, 3, ".."), "line 4, column 27: The row has 28 glyphs, not 26."),
        (CLASSIC[1:], "line 25: A stage of this width has 26 rows, not 25."),
        (CLASSIC + CLASSIC[:2], "line 27: A stage of this width has 26 rows, not 28."),
        (typed_over(CLASSIC, 9, 25, "X"), "red[0] (line 25, column 9): [5.5, 13.5] lies on wall."),
        (typed_over(CLASSIC, 0, 9, "~" * 26), "blue[0] (line 1, column 1): No tank can get to"),
        (with_tokens((2, 3, "Q")), "map[3], token 3: Unknown token 'Q'."),
        (with_tokens((2, 3, "B")), "map[3], token 3: Unknown token 'B'."),
        (with_tokens((2, 3, "Tff")), "map[3], token 3: Unknown token 'Tff'."),
        (with_tokens((2, 3, "")), "map[3]: The row has 12 tokens, not 13."),
        (with_tokens((2, 3, "E")), "map[12], token 7: There is a base already, at map[3], token 3"),
        (with_tokens((6, 12, "X"), (0, 0, "E")), "(map[0], token 1): [1.5, 1.5] overlaps spawns"),
        (with_tokens((5, 0, "R"), (7, 0, "R")), "blue[1] (map[0], token 7): No tank can get to"),
        (STAGE | {"map": TOKENS[1:]}, "map: A stage has 13 rows of tokens, not 12."),
        (STAGE | {"map": [1]}, "map[0]: Input should be a valid string"),
        (STAGE | {"bot": []}, "Unknown key 'bot'. Did you mean 'bots'?"),
        ({"maps": TOKENS, "bots": []}, "Unknown key 'maps'. Did you mean 'map'?"),
        (["", *typed_over(MARKED, 2, 3, "5")], "line 5, column 3: Unknown glyph '5'."),
        (typed_over(MARKED, 16, 3, "#"), "line 4, column 17: The row has 17 glyphs, not 16."),
        ([f" {row}" for row in MARKED], "A space before a glyph counts as ground."),
        (MARKED[:-1], "line 15: A stage of this width has 16 rows, not 15."),
        (typed_over(MARKED, 0, 3, "@@", "$@", "@@"), "bonuses[0] (line 5, column 1): No tank"),
        (typed_over(MARKED, 0, 9, "*" * 16), "line 10, column 16: Each half of the field may"),
        (["#." * 8] * 16, "lacks spawn points: mark them with 1 2 3 4 *"),
        (["#." * 16] * 32, 'lacks spawn points: put the rows under "terrain"'),
    ],
    ids=itertools.count(),
)
def test_a_broken_stage_names_the_file_the_place_and_the_cause(load, content, message):
    with pytest.raises(MapError, match=f"mine: .*{re.escape(message)}"):
        load(content)


@pytest.mark.parametrize(
    ("content", "wave"),
    [
        (STAGE, ["3*fast", "17*armored"]),
        ({"map": TOKENS, "enemies": [" 4 * Power", "0*fast", "1*BASIC"]}, ["4*power", "1*basic"]),
        ({"map": TOKENS}, []),
        (CLASSIC, []),
        (CLEAN, []),
    ],
)
def test_a_wave_comes_in_our_names(load, path, content, wave):
    load(content)
    assert read_wave(path) == wave


@pytest.mark.parametrize(
    ("bots", "message"),
    [
        ("20*basic", "bots: A wave is a list"),
        (["2*fast", 18], "bots[1]: A group is like"),
        (["2*fats"], "bots[0]: Unknown kind of tank 'fats'. Did you mean 'fast'?"),
    ],
)
def test_a_broken_wave_names_the_place_and_the_cause(load, path, bots, message):
    load(STAGE | {"bots": bots})
    with pytest.raises(ValueError, match=re.escape(message)):
        read_wave(path)


@st.composite
def damaged_files(draw):
    content = draw(st.sampled_from([TEXT, *CLEAN_TEXTS.values()])).encode()
    typos = st.text('.#@~X1*$BTEf9e-"[]{},: \r\n', max_size=4).map(str.encode)
    for _ in range(draw(st.integers(1, 3))):
        start, cut = draw(st.integers(0, len(content))), draw(st.sampled_from([0, 1, 2, 30, 999]))
        content = content[:start] + draw(typos | st.binary(max_size=2)) + content[start + cut :]
    return content


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["red", "blue"]), inner),
    max_leaves=6,
)


@st.composite
def files_with_a_stray_value(draw):
    data = draw(st.sampled_from([CLEAN, STAGE]))
    return data | {draw(st.sampled_from(list(data))): draw(JSON_VALUES)}


@settings(max_examples=400, derandomize=True, deadline=None)
@given(damaged_files() | files_with_a_stray_value() | st.binary())
def test_any_file_gives_a_map_or_a_map_error(load, path, content):
    try:
        field = load(content)
    except MapError as error:
        message = str(error)
    else:
        assert Map.from_dict(field.to_dict()) == field
        return
    assert message.startswith(f"{path}: ")
