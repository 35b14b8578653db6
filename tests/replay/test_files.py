"""Damaged, foreign and forged files."""

import io
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tankarena
from tankarena import Replay, ReplayError, analysis
from tankarena.replay import file
from tests.replay.helpers import forged, short_replay


def test_any_cut_or_changed_byte_is_refused(tmp_path):
    short_replay().save(path := tmp_path / "a.replay")
    content = path.read_bytes()
    for index in [*range(0, len(content), 7), *range(len(content) - 110, len(content))]:
        flipped = content[:index] + bytes([content[index] ^ 1]) + content[index + 1 :]
        for damaged in (content[:index], flipped):
            path.write_bytes(damaged)
            with pytest.raises(ReplayError, match=r"Cannot load .*a\.replay: It is"):
                Replay.load(path)


def test_an_archive_that_was_edited_and_zipped_again_is_refused(tmp_path):
    short_replay().save(path := tmp_path / "a.replay")
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"hunter", b"sentry"))
        new.comment = old.comment
    with pytest.raises(ReplayError, match="altered"):
        Replay.load(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a replay"),
        (b'{"format": 1}', "not a replay"),
        (bytes(file.MAX_BYTES + 1), "larger than the limit"),
        (file.sealed(other=np.zeros(1)), "header.npy"),
        (file.sealed(header=np.array([print], object)), "plain numbers"),
        (file.sealed(header=np.frombuffer(b"[" * 100_000, np.uint8)), "nested too deeply"),
        (file.sealed(header=np.zeros(2_000_000, np.uint8)), "header is larger"),
    ],
    ids=range(7),
)
def test_a_foreign_or_oversized_file_is_refused(tmp_path, content, message):
    (tmp_path / "a.replay").write_bytes(content)
    with pytest.raises(ReplayError, match=message):
        Replay.load(tmp_path / "a.replay")


def add(array, index, amount):
    array[index] += amount


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda header, arrays, at: header.update(format=2), "format 2"),
        (lambda header, arrays, at: header.update(ticks=10**9), "ticks"),
        (lambda header, arrays, at: header["game"].update(team_sizes=[5, 5]), "teams of"),
        (lambda header, arrays, at: header["cpu"].pop(), "contradicts"),
        (lambda header, arrays, at: header["constants"].update(flag_count=8), "contradicts"),
        (lambda header, arrays, at: header["constants"].update(quota=1), "contradicts"),
        (lambda header, arrays, at: header["game"].update(objective="siege"), "contradicts"),
        (lambda header, arrays, at: header["map"].pop("spawns"), "spawns"),
        (lambda header, arrays, at: add(arrays["actions"], (0, 0), 15), "actions must be from 0"),
        (lambda header, arrays, at: arrays.update(states=arrays["states"][:, 1:]), "shape"),
        (
            lambda header, arrays, at: add(arrays["states"], (at["tanks.facing"], 9), 4),
            "tanks.facing out",
        ),
        (
            lambda header, arrays, at: add(arrays["states"], (at["flags.taker"], 0), 7),
            "flags.taker out",
        ),
        (lambda header, arrays, at: add(arrays["terrain"], (0, 0), 8), "terrain must be"),
        (lambda header, arrays, at: add(header["outcome"][2], 0, 1), "do not end as"),
        (
            lambda header, arrays, at: add(arrays["states"], (at["tanks.lives"], 40), 1),
            "tanks.lives at tick 40",
        ),
        (lambda header, arrays, at: arrays["actions"].fill(0), "at tick 1"),
        (lambda header, arrays, at: header.update(seed=1), "differs"),
        (lambda header, arrays, at: add(arrays["fallen_at"], (0, 0), 1), "pieces that fell"),
        (lambda header, arrays, at: header["game"]["rules"].update(reload=-1), "reload"),
    ],
)
def test_a_forgery_with_a_good_seal_is_found_out(tmp_path, change, message):
    with pytest.raises(ReplayError, match=message):
        Replay.load(forged(tmp_path / "a.replay", change)).verify()


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.data())
def test_forged_states_are_refused_or_drawn_within_bounds(tmp_path_factory, data):
    def change(header, arrays, at):
        for _ in range(3):
            row = data.draw(st.sampled_from(sorted(at.values()))) + data.draw(st.integers(0, 1))
            row = min(row, len(arrays["states"]) - 1)
            amount = data.draw(st.sampled_from([-1, 1, 2, 3, 7, 100, 30_000]))
            arrays["states"][row, 90:92] += np.array([amount, -amount], np.int16)

    replay = Replay.load(forged(tmp_path_factory.mktemp("forged") / "a.replay", change))
    try:
        frames = list(replay.video(size=256, start=89, stop=91, view="blue_0"))
    except ReplayError:
        return
    assert len(frames) == 5
    assert replay.at(90).describe()["tick"] == 90
    assert len(analysis.events(replay)) > 0


def test_another_rules_version_plays_and_analyses_but_does_not_verify_or_continue(tmp_path):
    def change(header, arrays, at):
        header["game"] |= {"rules_version": 99, "rules": {"gravity": 3}}

    replay = Replay.load(forged(tmp_path / "a.replay", change))
    assert list(replay.states()) == list(short_replay().states())
    assert analysis.events(replay).equals(analysis.events(short_replay()))
    replay.video(stop=3).save(tmp_path / "a.gif")
    replay.save(tmp_path / "b.replay")
    assert (tmp_path / "b.replay").read_bytes() == (tmp_path / "a.replay").read_bytes()
    env = tankarena.BatchEnv(short_replay())
    for refused in (
        replay.verify,
        lambda: env.restore(replay.at(0)),
        lambda: tankarena.BatchEnv(replay),
    ):
        with pytest.raises(ReplayError, match="rules version 99, and this tankarena has version 0"):
            refused()
