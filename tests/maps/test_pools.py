import gzip
import json

import numpy as np
import pytest

import tankarena
from tankarena.maps import STYLES, Map, builtin_names, find_maps, generate_map, load_pool
from tankarena.maps.fitness import shortcoming
from tankarena.maps.pools import write_pools
from tankarena.maps.symmetry import canonical_form

SIZES = {"train": 1024, "test": 256}


def all_eight(grid):
    return [np.rot90(side, turns) for side in (grid, grid.T) for turns in range(4)]


@pytest.mark.parametrize("name", SIZES)
def test_the_styles_take_turns(name):
    assert tuple(field.style for field in load_pool(name)) == STYLES * (SIZES[name] // 4)
    assert load_pool(name) is load_pool(name)


def test_the_stored_pools_are_what_the_generators_give(tmp_path):
    write_pools(tmp_path)
    for name in SIZES:
        (path,) = tmp_path.glob(f"{name}-v*.jsonl.gz")
        fresh = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
        assert fresh == [field.to_dict() for field in load_pool(name)]


@pytest.mark.parametrize("name", SIZES)
def test_the_stored_pools_pass_full_validation(name):
    for field in load_pool(name):
        checked = Map.from_dict(field.to_dict())
        assert (checked.id, checked.spawns, checked.bases) == (field.id, field.spawns, field.bases)
        assert shortcoming(field) is None


def test_no_terrain_appears_twice_even_turned_or_flipped():
    seen = set()
    for field in find_maps([*SIZES, *builtin_names()]):
        assert field.terrain.tobytes() not in seen
        seen.update(image.tobytes() for image in all_eight(field.terrain))


def test_the_canonical_form_ignores_turns_and_flips_only():
    grid = np.random.default_rng(0).integers(8, size=(32, 32), dtype=np.uint8)
    assert set(map(canonical_form, all_eight(grid))) == {canonical_form(grid)}
    assert canonical_form(np.roll(grid, 1)) != canonical_form(grid)


def test_pools_are_found_by_name_alone_or_in_a_list():
    assert find_maps("train") == load_pool("train")
    assert find_maps(("Open-1", "TEST")) == (Map.builtin("open-1"), *load_pool("test"))
    assert find_maps(load_pool("test")[:8]) == load_pool("test")[:8]


def test_the_name_that_an_env_reports_finds_the_map_again():
    env = tankarena.BatchEnv("Duel", 8, maps="test")
    env.reset(seed=0)
    for state in map(env.describe, range(8)):
        assert [field.id for field in find_maps(state["map"])] == [state["map_id"]]


def test_a_folder_gives_its_map_files_in_order_of_name(tmp_path):
    with pytest.raises(ValueError, match="has no map files"):
        find_maps(tmp_path)
    fields = generate_map("open", 1), generate_map("open", 2)
    fields[1].save(tmp_path / "b.JSON")
    fields[0].save(tmp_path / "a.json")
    for clutter in ("notes.md", "._a.json"):
        (tmp_path / clutter).write_text("not a map")
    assert find_maps(str(tmp_path)) == fields


def test_a_name_comes_before_a_folder_unless_it_is_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = (tmp_path / "test").relative_to(tmp_path)
    folder.mkdir()
    Map.builtin("open-1").save(folder / "map.json")
    assert find_maps("test") == load_pool("test")
    assert find_maps(folder) == find_maps("./test") == (Map.builtin("open-1"),)


@pytest.mark.parametrize(
    ("find", "name", "message"),
    [
        (load_pool, "valid", "Unknown pool 'valid'. Choose from: train, test."),
        (load_pool, ["train"], "Unknown pool"),
        (find_maps, "trian", "Did you mean 'train'"),
        (find_maps, "", "Unknown map ''"),
        (find_maps, "maze-seed-1", "such as 'islands-seed-7'"),
        (find_maps, "open-seed-" + "9" * 25, "seed must be"),
    ],
)
def test_an_unknown_name_is_refused(find, name, message):
    with pytest.raises(ValueError, match=message):
        find(name)
