import json
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from tankarena import find_maps, generate_map, stream
from tankarena.bench.timing import duration, speed
from tankarena.cli import main
from tests.envs.helpers import field_of


@pytest.fixture
def tankarena_command(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def call(line):
        monkeypatch.setattr(sys, "argv", ["tankarena", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or capsys.readouterr().out

    return call


def test_run_prints_the_result_and_a_seed_repeats_it(tankarena_command):
    line = "run Duel --red idle --blue hunter --map open-1 --seed 5"
    out = tankarena_command(line)
    assert out.startswith("Duel on open-1, seed 5: blue wins after")
    assert tankarena_command(line) == out


def test_run_a_free_for_all_on_a_map_file(tankarena_command):
    field_of().save("plain.json")
    out = tankarena_command("run Battle --blue idle --map plain.json --seed 0 --rule tanks=rare")
    assert "on plain, seed 0: tank_0 wins" in out
    assert out.count("idle") == 5


def test_run_a_mission_with_its_own_rival_other_sizes_and_a_wave(tankarena_command):
    out = tankarena_command("run Arcade --teams 2 --rule wave=2*basic,fast --map open-1 --seed 0")
    assert "red wins" in out
    assert "points 3" in out
    assert "wanderer" in out
    assert tankarena_command("run Battle --teams 1v1v1v1 --rule duration=1").count("hunter") == 4


def test_run_films_the_same_battle(tankarena_command):
    line = "run Teams --seed 1 --rule duration=4 --size 256"
    plain = tankarena_command(line)
    assert tankarena_command(f"{line} --video a.mp4") == f"{plain}Wrote a.mp4\n"
    with av.open("a.mp4") as video:
        assert video.streams.video[0].codec_context.name == "h264"
        frames = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    assert len(frames) == 2 * 60 + 1 + 60
    assert frames[0].std() > 20
    assert (frames[0] != frames[50]).any()
    tankarena_command(f"{line} --video a.gif")
    with Image.open("a.gif") as gif:
        assert gif.n_frames > 50


def test_a_replay_goes_from_run_to_video_stream_and_verify(tankarena_command):
    out = tankarena_command("run Duel --seed 1 --rule duration=3 --replay a.replay")
    assert out.endswith("Wrote a.replay\n")
    assert tankarena_command("verify a.replay") == "Verified 1 of 1.\n"
    tankarena_command("stream a.replay -o a.jsonl")
    assert [state["tick"] for state in stream.read("a.jsonl")] == list(range(46))
    tankarena_command(
        "video a.replay -o a.mp4 --start 5 --stop 15 --size 100 --no-hud --view blue_0"
    )
    with av.open("a.mp4") as video:
        assert [(frame.width, frame.height) for frame in video.decode(video=0)] == [(100, 100)] * 21
    assert "must end in .jsonl" in tankarena_command("stream a.replay -o a.replay")
    assert "must end in .replay" in tankarena_command("run Duel --replay a.jsonl")
    Path("b.replay").write_bytes(Path("a.replay").read_bytes()[:-1])
    assert tankarena_command("verify .") == "tankarena: 1 of 2 did not verify."
    assert "b.replay: It is cut short" in tankarena_command("video b.replay -o a.mp4")


@pytest.mark.parametrize("command", ["evaluate Duel hunter", "tournament Duel idle hunter"])
def test_contests_save_replays_that_make_a_mosaic(tankarena_command, command):
    tankarena_command(f"{command} --episodes 4 --rule duration=1 --replays all")
    assert tankarena_command("verify all") == "Verified 4 of 4.\n"
    tankarena_command("video all -o all.gif --size 64 --columns 4 --stop 9")
    with Image.open("all.gif") as gif:
        assert gif.width == 4 * (64 + 6)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run Team", "Did you mean 'Teams'?"),
        ("run --red hunt", "Did you mean 'hunter'?"),
        ("run --map nowhere.json", "Unknown map 'nowhere.json'"),
        ("run --rule duration", "NAME=VALUE"),
        ("run --rule duration=-1", "duration"),
        ("run --teams two", "2v3"),
        ("maps show train", "1,024 maps"),
        ("maps list --picture a.jpg", ".png"),
        ("maps generate island", "Did you mean 'islands'?"),
        ("maps generate open --count 2 -o a.json", "must be a folder"),
        ("maps generate open --picture missing/a.png", "folder does not exist"),
        ("maps import nowhere", "nowhere"),
        ("run --seed -1", "seed must be"),
        ("run --video a.avi", ".mp4"),
        ("run --video missing/a.mp4", "folder does not exist"),
    ],
)
def test_a_mistake_is_a_message_and_leaves_no_file(tankarena_command, tmp_path, line, message):
    assert message in tankarena_command(line)
    assert list(tmp_path.iterdir()) == []


def test_bench_prints_every_row(tankarena_command):
    out = tankarena_command("bench --quick")
    for row in (
        "CartPole",
        "BatchEnv",
        "make_vec",
        "gym.make",
        "parallel_env",
        "render",
        "mp4",
        "pixels",
        "Events",
    ):
        assert row in out


def test_bench_rounds_up_into_the_next_unit():
    assert [*map(speed, (12_345, 999_900, 123e6))] == ["12,300/s", "1.00M/s", "123M/s"]
    assert [*map(duration, (1.234e-5, 0.0009999, 0.9999))] == ["12.3 µs", "1 ms", "1 s"]


def test_starting_imports_nothing_heavy():
    heavy = {"av", "matplotlib", "pandas", "torch"}
    program = f"import sys, tankarena.cli; sys.exit(', '.join({heavy} & set(sys.modules)) or 0)"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_maps_list_and_show(tankarena_command):
    out = tankarena_command("maps list --picture all.png")
    assert out.count("every scenario") == 16
    assert "train (1,024 maps), test (256 maps)" in out
    out = tankarena_command("maps show islands-seed-3 --picture one.png")
    assert "~~" in out
    assert generate_map("islands", 3).id in out
    with Image.open("all.png") as sheet, Image.open("one.png") as one:
        assert sheet.width > 4 * 256
        assert (np.asarray(one.convert("RGB")) == generate_map("islands", 3).picture()).all()


def test_maps_generate_writes_files_and_replaces_none_unasked(tankarena_command):
    tankarena_command("maps generate open --seed 5 --count 2 -o made")
    assert find_maps("made") == (generate_map("open", 5), generate_map("open", 6))
    assert "exists" in tankarena_command("maps generate open --seed 4 --count 2 -o made")
    assert len(find_maps("made")) == 2
    tankarena_command("maps generate open --seed 4 --count 2 -o made --force")
    assert len(find_maps("made")) == 3


def test_maps_import_gives_a_map_to_edit_and_a_wave_to_play(tankarena_command):
    rows = ["X " * 13] * 6 + ["Bf R " * 6 + "F"] + ["X " * 13] * 6
    Path("moat.json").write_text(json.dumps({"map": rows, "bots": ["2*armor", "1*fast"]}))
    assert "its own import" in tankarena_command("maps import moat.json --force")
    out = tankarena_command("maps import moat.json -o ours.json")
    assert '--rule "wave=2*armored,1*fast"' in out
    assert find_maps("ours.json") == find_maps("moat.json")
    out = tankarena_command("run Arcade --map moat.json --rule wave=2*armored,1*fast --seed 0")
    assert "red wins" in out


def test_maps_check_goes_through_every_file(tankarena_command, capsys):
    Path("mine").mkdir()
    Path("mine/broken.json").write_text('{"terrain": []}')
    field_of().save("mine/plain.json")
    assert "1 did not pass" in tankarena_command("maps check mine")
    out = capsys.readouterr().out
    assert "broken.json: terrain" in out
    assert "plain.json fits Targets, Duel, Battle, Blitz, Teams\n" in out
    assert "has no red base" in tankarena_command("maps check mine/plain.json")
    assert "did not pass" in tankarena_command("maps check mine/plain.json --scenario Flags")
