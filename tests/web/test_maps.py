import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tankarena
from tankarena.maps import builtin_names
from tankarena.web import limits
from tests.web.helpers import builtin, plain, refusal

WALLED = ["." * 16] * 7 + ["@" * 16] + ["." * 16] * 8


def test_a_map_is_created_listed_read_updated_and_deleted(api, folder):
    assert [entry["name"] for entry in api.get("/api/maps").json()] == builtin_names()
    assert not folder.exists()
    created = api.post("/api/maps", json=plain("Мост 2"))
    path, field = folder / "Мост 2.json", tankarena.Map.from_dict(plain())
    assert created.status_code == 201
    assert api.get("/api/maps").json()[0] == created.json()
    assert created.json()["id"] == field.id
    assert tankarena.find_maps(folder) == (field,)

    read = api.get("/api/maps/Мост 2")
    assert read.json() == tankarena.Map.load(path).to_dict()
    changed = read.json() | {"flags": [[7.5, 7.5]]}
    updated = api.put(read.url, json=changed, headers={"If-Match": read.headers["ETag"]})
    assert tankarena.Map.load(path).flags == ((7.5, 7.5),)
    assert api.delete(read.url, headers={"If-Match": updated.json()["version"]}).status_code == 204
    assert not path.exists()
    assert api.get(read.url).status_code == 404


def test_a_stale_edit_changes_nothing(api, folder):
    stale = {"If-Match": api.post("/api/maps", json=plain()).headers["ETag"]}
    (folder / "mine.json").write_text(newer := json.dumps(plain(flags=[[1, 1]])))
    assert api.put("/api/maps/mine", json=plain(), headers=stale).status_code == 412
    assert api.put("/api/maps/mine", json=plain(), headers={"If-Match": "*"}).status_code == 412
    assert api.put("/api/maps/mine", json=plain()).status_code == 428
    assert api.delete("/api/maps/mine", headers=stale).status_code == 412
    assert api.post("/api/maps", json=plain()).status_code == 409
    assert api.post("/api/maps", json=plain("MINE")).status_code == 409
    assert (folder / "mine.json").read_text() == newer


def test_of_edits_made_at_once_exactly_one_is_kept(api, folder):
    same = {"If-Match": api.post("/api/maps", json=plain()).headers["ETag"]}

    def edit(x):
        return api.put("/api/maps/mine", json=plain(flags=[[x, 5]]), headers=same).status_code

    with ThreadPoolExecutor(12) as pool:
        statuses = list(pool.map(edit, range(12)))
    assert sorted(statuses) == [200] + [412] * 11
    assert tankarena.Map.load(folder / "mine.json").flags == ((statuses.index(200), 5),)


def test_built_in_maps_are_read_only(api):
    read = api.get("/api/maps/open-1")
    version = {"If-Match": read.headers["ETag"]}
    assert read.json() == builtin("open-1")
    assert api.put(read.url, json=plain(), headers=version).status_code == 403
    assert api.delete(read.url, headers=version).status_code == 403
    assert api.post("/api/maps", json=plain("Open-1")).status_code == 403


@pytest.mark.parametrize(
    "name",
    ["../out", "..", "/tmp/out", "a\\b", "C:x", ".hidden", "<b>", "a\0", "a\nb", "NUL", "x" * 61],
)
def test_a_name_is_never_a_path(api, folder, name):
    assert refusal(api.post("/api/maps", json=plain(name)))[0] == 422
    assert api.post("/api/battles", json={"map": name}).status_code == 422
    assert list(folder.parent.iterdir()) == []


def test_nothing_outside_the_folder_is_read(api, folder):
    outside = folder.with_name("secret.json")
    outside.write_text(json.dumps(plain()))
    folder.mkdir()
    (folder / "link.json").symlink_to(outside)
    assert [entry for entry in api.get("/api/maps").json() if not entry["builtin"]] == []
    for path in (
        "api/maps/link",
        "api/maps/..%2Fsecret",
        "%2e%2e/app.py",
        "shared/%2e%2e/%2e%2e/app.py",
    ):
        assert api.get(path).status_code in (403, 404), path
    assert api.post("/api/battles", json={"map": str(outside)}).status_code == 422


def test_a_broken_file_is_listed_with_its_problem_and_can_be_deleted(api, folder):
    folder.mkdir()
    (folder / "torn.json").write_text('{"terrain": [')
    (folder / "walled.json").write_text(json.dumps(plain(terrain=WALLED)))
    torn, walled = api.get("/api/maps").json()[:2]
    assert "not valid JSON" in torn["problem"]
    assert "No tank can get to" in walled["problem"]
    assert api.get("/api/maps/walled").json()["terrain"] == WALLED  # so that it can be mended
    assert api.delete("/api/maps/torn", headers={"If-Match": torn["version"]}).status_code == 204


def test_a_file_with_a_refused_name_does_not_spoil_the_list(api, folder):
    api.post("/api/maps", json=plain())
    (folder / "aux.json").write_text("{}")
    assert [one["name"] for one in api.get("/api/maps").json() if not one["builtin"]] == ["mine"]


def test_an_unplayable_map_is_not_saved(api, folder):
    status, reason = refusal(api.post("/api/maps", json=plain(terrain=WALLED)))
    assert (status, folder.exists()) == (422, False)
    assert "No tank can get to [8, 0]" in reason


def test_validation_places_every_problem(api):
    draft = plain(terrain=WALLED, flags=[[3, 7]], bases={"red": [2.5, 15]})
    verdict = api.post("/api/maps/validate", json=draft).json()
    assert (verdict["valid"], verdict["id"]) == (False, None)
    assert [fault["points"] for fault in verdict["problems"]] == [
        [[3, 7]], [[2.5, 15], [2, 15]], [[8, 0]], [[2, 0]], [[13, 0]],
    ]  # fmt: skip


def test_validation_says_what_each_scenario_lacks(api):
    lacks = api.post("/api/maps/validate", json=plain()).json()["scenarios"]
    assert {name for name, lack in lacks.items() if lack} == {"Siege", "Flags", "Arcade"}
    assert lacks["Siege"] == "It has no red base, which this scenario needs."


def test_a_body_is_read_as_a_file_would_be(api, tmp_path):
    text = "\ufeff" + json.dumps(plain(), indent=1).replace("\n", "\r\n").replace(
        "spawns", "Spawns"
    )
    verdict = api.post("/api/maps/validate", content=text.encode()).json()
    tankarena.Map.from_dict(plain()).save(tmp_path / "saved.json")
    assert verdict["text"] == (tmp_path / "saved.json").read_text()
    stage = "\n".join(["1" + "." * 14 + "2", *["." * 16] * 15])
    assert api.post("/api/maps/validate", content=stage).json()["valid"]


def test_generation_equals_the_library(api):
    made = api.post("/api/maps/generate", json={"style": "islands", "seed": 7}).json()
    assert made == tankarena.generate_map("islands", 7).to_dict()
    status, reason = refusal(api.post("/api/maps/generate", json={"style": "lava", "seed": 7}))
    assert (status, reason[:6]) == (422, "style:")


def test_a_trial_counts_what_the_same_seeds_give_when_played(api):
    trial = {"map": "open-1", "scenario": "Duel", "matches": 12, "seed": 5}
    result = api.post("/api/maps/balance", json=trial).json()
    replays = [tankarena.play("Duel", seed=seed, maps="open-1") for seed in range(5, 17)]
    winners = [replay.winner for replay in replays]
    assert [result[key] for key in ("red", "draws", "blue")] == [
        *map(winners.count, ("red", None, "blue"))
    ]
    deaths = sum(replay.timeline["events.deaths"].sum() for replay in replays)
    assert 12 * np.sum(result["deaths"]) == pytest.approx(deaths, abs=0.1)


def test_a_trial_finds_a_lopsided_map_and_where_tanks_go(api):
    terrain = ["." * 16] * 12 + ["@" * 15 + "."] + ["." * 16] * 3
    field = plain(terrain=terrain, bases={"red": [9, 15], "blue": [0, 0]}, flags=[[5, 14]])
    trial = {"map": field, "scenario": "Flags", "matches": 40}
    result = api.post("/api/maps/balance", json=trial).json()
    assert result["red_share"][1] > 0.5
    presence = np.array(result["presence"])
    assert presence[28, 10] > 0 == presence[24:26, :28].sum()


def test_the_folder_has_a_limit(api, monkeypatch):
    monkeypatch.setattr(limits, "MAPS", 2)
    assert [api.post("/api/maps", json=plain(name)).status_code for name in "abc"] == [
        201,
        201,
        409,
    ]


def test_openapi_describes_every_route_and_refers_to_nothing_missing(api):
    text = api.get("/openapi.json").text
    spec = json.loads(text)
    assert set(spec["paths"]["/api/maps/{name}"]) == {"get", "put", "delete"}
    referred = {part.partition('"')[0] for part in text.split("#/components/schemas/")[1:]}
    assert "MapFile" in referred <= spec["components"]["schemas"].keys()
