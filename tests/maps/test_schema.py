import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from tankarena import Map, MapError
from tankarena.maps import builtin_names
from tankarena.maps.schema import json_schema
from tests.maps.test_files import CLEAN, ROWS, with_row

ROOT = Path(__file__).parents[2]
VALIDATOR = Draft202012Validator(json_schema())


def test_the_published_schema_is_current():
    published = json.loads((ROOT / "docs/map.schema.json").read_text(encoding="utf-8"))
    assert published == json_schema(), "Write json.dumps(json_schema(), indent=2) to the file."


def test_the_schema_is_well_formed_and_explains_every_key():
    schema = json_schema()
    Draft202012Validator.check_schema(schema)
    for section in (schema, *schema["$defs"].values()):
        assert section["description"]
        assert all("description" in key or "$ref" in key for key in section["properties"].values())


@pytest.mark.parametrize("name", builtin_names())
def test_builtin_maps_satisfy_the_schema(name):
    path = ROOT / f"tankarena/maps/builtin/{name}.json"
    assert list(VALIDATOR.iter_errors(json.loads(path.read_bytes()))) == []


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"$schema": "map.schema.json"},
        {"terrain": ["." * 32] * 32},
        {"spawns": {"blue": [[0.5, 0]]}, "bases": {"red": None}, "style": None},
    ],
)
def test_the_schema_and_the_loader_both_accept(change):
    assert VALIDATOR.is_valid(CLEAN | change)
    assert VALIDATOR.is_valid(Map.from_dict(CLEAN | change).to_dict())


@pytest.mark.parametrize(
    "change",
    [
        with_row(2, "." * 15),
        with_row(2, "." * 32),
        with_row(2, "/" + "." * 15),
        {"terrain": ROWS[1:]},
        {"terrain": ROWS * 2},
        {"terrain": ["." * 26] * 26},
        {"spawns": {}},
        {"spawns": {"red": []}},
        {"spawns": {"red": [[0, 0]], "green": []}},
        {"spawns": {"red": [[x, y] for x in range(9) for y in (8, 9)]}},
        {"bases": {"red": [[1, 1]]}},
        {"flags": [[16, 0]]},
        {"flags": [[-1, 0]]},
        {"flags": [[0.3, 0]]},
        {"flags": [[1]]},
        {"flags": [[1, 1, 1]]},
        {"flags": [["1", "1"]]},
        {"name": "n" * 101},
        {"style": "maze"},
        {"format": 2},
        {"bonus": []},
    ],
)
def test_the_schema_and_the_loader_both_refuse(change):
    assert not VALIDATOR.is_valid(CLEAN | change)
    with pytest.raises(MapError):
        Map.from_dict(CLEAN | change)


def test_a_pointer_to_the_schema_is_ignored():
    assert Map.from_dict({"$schema": "map.schema.json"} | CLEAN).to_dict() == CLEAN
