import socket
import time

import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed

import tankarena
from tankarena.envs.live import LiveBattle
from tankarena.render.sprites import SHEETS
from tankarena.web import limits, lobby
from tankarena.web.scenes import Scene
from tests.web.helpers import (
    UPGRADE,
    eventually,
    joined,
    open_battle,
    plain,
    refusal,
    running_server,
)

QUICK = {"duration": 2, "spawn_shield": 0}
LONE_SPAWNS = {"red": [[7, 15]], "blue": [[8, 0]]}
AMBUSH = plain(terrain=["%" * 16] * 2 + ["." * 16] * 14, spawns=LONE_SPAWNS)


def tank(state, name):
    return next((each for each in state["tanks"] if each["name"] == name), None)


def test_people_drive_in_field_directions_and_the_replay_has_what_they_saw(api):
    battle = open_battle(api, scenario="Duel", map=plain(spawns=LONE_SPAWNS), rules=QUICK)
    with joined(api, battle) as red, joined(api, battle) as blue:
        red.sit("red_0", "left hand")
        assert blue.sit("blue_0")["seats"][0]["driver"] == "left hand"
        assert api.get(f"/api/battles/{battle}/replay").status_code == 409
        red.send("start")
        red.send("steer", move="left", trigger="fire")
        blue.send("steer", move="left")
        last = red.to_the_end()
        blue.to_the_end()
    assert [(each["facing"], each["x"] < 100) for each in last["tanks"]] == [("left", True)] * 2
    assert {shell["owner"] for state in blue.states for shell in state["shells"]} == {"red_0"}

    replay = tankarena.Replay.from_bytes(api.get(f"/api/battles/{battle}/replay").content)
    replay.verify()
    assert (replay.players, replay.cpu) == (
        {"red_0": "left hand", "blue_0": "Player"},
        (False, False),
    )
    for state in red.states + blue.states:
        stored = replay.at(state["tick"]).describe()
        assert {key: state[key] for key in stored if key != "map"} | {"map": "mine"} == stored


def test_a_battle_of_cpus_is_the_one_that_play_gives(api):
    cpus = {"red": "veteran", "blue": "learned", "blue_1": "hunter@0.5"}
    battle = open_battle(api, map="islands-seed-7", cpus=cpus, rules=QUICK, seed=3)
    with joined(api, battle) as watcher:
        watcher.send("start")
        began = time.monotonic()
        watcher.to_the_end()
        assert time.monotonic() - began > 1.9  # it is played in real time, never faster
    live = tankarena.Replay.from_bytes(api.get(f"/api/battles/{battle}/replay").content)
    played = tankarena.play("Teams", seats=cpus, maps="islands-seed-7", rules=QUICK, seed=3)
    assert (live.id, live.players) == (played.id, played.players)


def test_a_tap_shorter_than_a_tick_counts_once(api):
    battle = open_battle(api, scenario="Duel", cpus={"all": "idle"}, rules=QUICK)
    with joined(api, battle) as client:
        start = tank(client.sit("red_0"), "red_0")
        client.send("steer", move="up", trigger="fire")
        client.send("steer")
        client.send("start")
        assert tank(client.to_the_end(), "red_0")["y"] == start["y"] - 3
    assert any(state["shells"] for state in client.states)


@pytest.mark.parametrize("how", ["leaves", "closes", "vanishes"])
def test_the_cpu_takes_a_seat_back(folder, monkeypatch, how):
    monkeypatch.setattr(limits, "SILENT_SECONDS", 0.5)
    with running_server(folder) as api:
        battle = open_battle(api, scenario="Duel", cpus={"blue": "idle"})
        with joined(api, battle) as watcher, joined(api, battle, close_timeout=0.1) as player:
            start = tank(player.sit("red_0"), "red_0")
            player.send("start")
            assert tank(player.until(lambda state: state["tick"] > 8), "red_0")["y"] == start["y"]
            if how == "leaves":
                player.send("leave")
            elif how == "closes":
                player.socket.close()
            else:
                player.socket.protocol.data_to_send = list  # it answers no more pings
            moved = watcher.until(lambda state: tank(state, "red_0")["y"] < start["y"])
            assert moved["seats"][0] == {
                "name": "red_0",
                "team": 0,
                "driver": "hunter",
                "cpu": True,
            }


def test_a_seat_has_one_player_and_a_bad_order_only_gets_a_notice(api):
    battle = open_battle(api, scenario="Duel")
    with joined(api, battle) as first, joined(api, battle) as second:
        first.sit("red_0")
        for message, notice in {
            '{"type": "sit", "seat": "red_0"}': "red_0 is taken.",
            '{"type": "sit", "seat": "red_9"}': "Unknown seat",
            '{"type": "sit", "name": "a\\nb"}': "printable",
            '{"type": "steer", "move": 99}': "steer.move",
            "[" * 500: "Invalid JSON",
        }.items():
            second.socket.send(message)
            assert (
                second.until(lambda state, notice=notice: notice in state["notice"])["you"] is None
            )
        second.send("sit")
        assert second.until(lambda state: state["you"] == 1)["notice"] == ""


def test_no_player_or_watcher_is_sent_a_hidden_enemy(api):
    battle = open_battle(api, scenario="Duel", map=AMBUSH, cpus={"all": "idle"}, rules=QUICK)
    with joined(api, battle) as red:
        red.sit("red_0")
        with joined(api, battle) as watcher:
            red.send("start")
            red.states.clear()
            red.to_the_end()
            watcher.to_the_end()
    for state in red.states + watcher.states:
        assert [each["name"] for each in state["tanks"]] == ["red_0"]
        assert all(y > 200 for _, _, _, y, *_ in state["sprites"])


@pytest.mark.parametrize(
    ("field", "rules"), [(AMBUSH, None), (plain(spawns=LONE_SPAWNS), {"sight_radius": 64})]
)
def test_changing_only_what_is_hidden_changes_nothing_that_is_sent(field, rules):
    def sent(action, held):
        scenario = tankarena.SCENARIOS["Duel"].changed(None, rules)
        battle = LiveBattle(
            scenario, [("idle", "idle")] * 2, 0, maps=tankarena.Map.from_dict(field)
        )
        battle.step({1: ("Player", tankarena.action(action))})
        battle.battles["tanks"]["held"][0, 1] = held
        scene = Scene(battle.battles, battle.lineup, [False, True])
        return scene.seen_by([0]), scene.seen_by([1])

    (red_once, blue_once), (red_again, blue_again) = sent("left", 0), sent("right", 4)
    assert red_once == red_again
    assert blue_once != blue_again


def test_an_enemy_in_sight_keeps_its_bonus_secret_and_only_cpus_are_labelled():
    battle = LiveBattle(tankarena.SCENARIOS["Duel"], [("idle", "idle")] * 2, 0, maps="open-1")
    battle.battles["tanks"]["held"] = 4
    scene = Scene(battle.battles, battle.lineup, [False, True])
    assert [each["held"] for each in scene.seen_by([0])["tanks"]] == ["shield", None]
    assert [each["held"] for each in scene.seen_by([0, 1])["tanks"]] == [None, None]
    labels = [row for row in scene.seen_by([])["sprites"] if SHEETS[row[0]] == "cpu_label"]
    assert [mover for *_, mover in labels] == [1]


def test_a_client_that_reads_nothing_stalls_no_one_and_nothing_queues_up_for_it(api):
    battle = open_battle(api, rules=QUICK)
    room = api.site.lobby.rooms[battle]
    with socket.socket() as deaf, joined(api, battle) as watcher:
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        deaf.connect(("127.0.0.1", api.base_url.port))
        headers = "".join(f"{key}: {value}\r\n" for key, value in UPGRADE.items())
        deaf.sendall(f"GET /api/battles/{battle}/stream HTTP/1.1\r\n{headers}\r\n".encode())
        stuck = eventually(lambda: room.viewers[1:])[0]
        stuck.notice = "x" * 2**24  # more than any socket's buffers hold
        watcher.send("start")
        assert watcher.to_the_end()["tick"] == 30
        assert stuck.has_news.is_set()


@pytest.mark.parametrize(
    ("messages", "code"), [(['{"type": "steer"}'] * 1000, 1008), ([" " * 2000], 1009)]
)
def test_too_many_messages_or_too_large_a_one_close_the_socket(api, messages, code):
    def flood(client):
        for message in messages:
            client.socket.send(message)
        client.to_the_end()

    battle = open_battle(api)
    with joined(api, battle, close_timeout=0.2) as client:
        client.sit("red_0")
        with pytest.raises(ConnectionClosed) as closed:
            flood(client)
    assert closed.value.rcvd is None or closed.value.rcvd.code == code
    eventually(lambda: api.get(f"/api/battles/{battle}").json()["players"] == [])


def test_viewers_have_a_limit_and_an_unknown_battle_says_so(api, monkeypatch):
    monkeypatch.setattr(limits, "VIEWERS", 1)
    battle = open_battle(api)
    with joined(api, battle) as first:
        first.sit("red_0")
        for wanted, reason in ((battle, "most viewers"), ("gone", "no such battle")):
            with joined(api, wanted) as client, pytest.raises(ConnectionClosed, match=reason):
                client.to_the_end()


def test_open_battles_have_a_limit_and_only_an_empty_one_gives_way(api, monkeypatch):
    monkeypatch.setattr(limits, "BATTLES", 2)
    watched, empty = open_battle(api), open_battle(api)
    with joined(api, watched) as client:
        client.sit("red_0")
        assert api.post("/api/battles", json={}).status_code == 429
        assert api.delete(f"/api/battles/{watched}").status_code == 409
        monkeypatch.setattr(lobby, "_GRACE", 0)
        assert api.post("/api/battles", json={"scenario": "Chess"}).status_code == 422
        assert api.get(f"/api/battles/{empty}").status_code == 200
        newest = open_battle(api)
        assert [each["id"] for each in api.get("/api/battles").json()] == [newest, watched]
    assert api.delete(f"/api/battles/{newest}").status_code == 204


@pytest.mark.parametrize(
    ("request_", "reason"),
    [
        ({"rules": {"duration": 5000}}, "1,800 s at most"),
        ({"rules": {"durration": 5}}, "Did you mean 'duration'"),
        ({"scenario": "Siege", "map": plain()}, "no red base"),
        ({"cpus": {"green": "idle"}}, "Unknown seat or team"),
        ({"team_sizes": [9, 1]}, "team_sizes"),
        ({"seed": -1}, "seed: Input should be greater"),
    ],
)
def test_a_bad_request_for_a_battle_names_its_cause(api, request_, reason):
    status, given = refusal(api.post("/api/battles", json=request_))
    assert status == 422
    assert reason in given


def test_a_policy_plays_and_its_failure_stops_only_its_own_battle(folder):
    def for_duels(rows):
        return np.full(len(rows.reshape(len(rows), 182)), tankarena.action("up"))

    class Brittle(tankarena.Agent):
        def act(self, view):
            return 0 if view["tick"] < 3 else 1 // 0

    with running_server(folder, {"mine": for_duels, "brittle": Brittle}) as api:
        assert api.get("/api/catalog").json()["agents"][-2:] == ["mine", "brittle"]
        status, reason = refusal(api.post("/api/battles", json={"cpus": {"blue": "mine"}}))
        assert (status, reason[:33]) == (422, "The agent 'mine' in blue_0 failed")
        sound, broken = (
            open_battle(api, scenario="Duel", cpus={"red": "idle", "blue": name}, rules=QUICK)
            for name in ("mine", "brittle")
        )
        with joined(api, sound) as one, joined(api, broken) as other:
            one.send("start")
            other.send("start")
            assert "ZeroDivisionError" in other.to_the_end()["notice"]
            assert tank(one.to_the_end(), "blue_0")["y"] == 90  # its "up" is down the field
        assert (
            tankarena.Replay.from_bytes(api.get(f"/api/battles/{broken}/replay").content).ticks == 3
        )


def test_a_replay_opens_and_streams_any_stretch_for_any_seat(api):
    replay = tankarena.play(
        "Duel", "idle", "idle", maps=tankarena.Map.from_dict(AMBUSH), rules=QUICK
    )
    opened = api.post("/api/replays", content=replay.to_bytes()).json()
    assert (opened["scenario"], opened["ticks"], opened["seats"][1]["driver"]) == (
        "Duel",
        30,
        "idle",
    )

    def stretch(**query):
        text = api.get(f"/api/replays/{opened['id']}/stream", params=query).text
        return list(tankarena.stream.decode(text.splitlines()))

    assert [state["tick"] for state in stretch(start=28)] == [28, 29, 30]
    assert stretch(start=5, count=1)[0]["tanks"] == replay.at(5).describe()["tanks"]
    assert {len(state["tanks"]) for state in stretch(view="red_0")} == {1}
    assert api.get(f"/api/replays/{opened['id']}/stream?start=31").status_code == 422
    assert refusal(api.post("/api/replays", content=replay.to_bytes()[:-9]))[1].endswith(
        "rewritten."
    )


def test_only_the_latest_replays_stay_open(api, monkeypatch):
    monkeypatch.setattr(limits, "REPLAYS", 2)
    files = [tankarena.play("Duel", seed=seed, rules=QUICK).to_bytes() for seed in range(3)]
    ids = [api.post("/api/replays", content=file).json()["id"] for file in files]
    assert [api.get(f"/api/replays/{each}").status_code for each in ids] == [404, 200, 200]
