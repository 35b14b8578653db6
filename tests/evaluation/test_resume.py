import json
import multiprocessing
import signal
from pathlib import Path

import pandas as pd
import pytest

from tankarena import AgentError
from tankarena.agents import roster
from tankarena.evaluation.matches import Batch
from tests.evaluation.helpers import Fused, by_sight, journal_lines, small_tournament

AGENTS = ["hunter", "random", "wanderer"]
JOURNAL = Path("out.csv.jsonl")
TO_THE_FIRST_KILL = {"points_to_win": 1}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def played(monkeypatch):
    """The matches that are really played from here on."""
    matches, play = [], Batch.play

    def watched(batch):
        for ended in play(batch):
            matches.extend(ended.matches)
            yield ended

    monkeypatch.setattr(Batch, "play", watched)
    return matches


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def fused_tournament(blast="kill", calls=0, **options):
    agents = {"hunter": "hunter", "mine": Fused("fuse", blast, calls)}
    return small_tournament(agents, episodes=40, rules=TO_THE_FIRST_KILL, **options)


def assert_kept_all_that_ended_and_resumes(played, ticks):
    kept = [json.loads(line)["episode"] for line in journal_lines("out.csv")[1:]]
    assert not Path("out.csv").exists()
    played.clear()
    resumed = fused_tournament(output="out.csv").matches
    assert len(played) == 40 - len(kept)
    assert 0 < len(kept) < 20
    assert sorted(kept) == resumed.query(f"side == 'red' and ticks <= {ticks}")["episode"].tolist()
    pd.testing.assert_frame_equal(resumed, fused_tournament().matches)


@pytest.mark.parametrize(
    ("blast", "error"), [(KeyboardInterrupt, KeyboardInterrupt), (MemoryError, AgentError)]
)
def test_an_interruption_in_mid_batch_loses_no_finished_match(played, blast, error):
    Path("fuse").touch()
    with pytest.raises(error):
        fused_tournament(blast, 110, output="out.csv")
    assert_kept_all_that_ended_and_resumes(played, 110)


@pytest.mark.slow
def test_being_killed_loses_no_finished_match(played):
    Path("fuse").touch()
    process = multiprocessing.get_context("spawn").Process(
        target=fused_tournament, args=("kill", 110), kwargs={"output": "out.csv"}
    )
    process.start()
    process.join()
    assert process.exitcode == -signal.SIGKILL
    assert_kept_all_that_ended_and_resumes(played, 110)


@pytest.mark.parametrize(
    ("change", "lost"),
    [
        (lambda data: data, 0),
        (lambda data: data[:-1], 0),
        (lambda data: data[:-9], 1),
        (lambda data: data[:-9] + b"\r\n\r\n", 1),
        (lambda data: data + b"\0" * 99, 0),
        (lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n"), 0),
        (lambda data: data + data.splitlines(keepends=True)[3], 0),
    ],
)
def test_a_torn_or_resaved_journal_resumes(played, change, lost):
    small_tournament(AGENTS, output="out.csv")
    before = files()
    JOURNAL.write_bytes(change(JOURNAL.read_bytes()))
    played.clear()
    small_tournament(AGENTS, output="out.csv")
    assert len(played) == lost
    assert files() == before


@pytest.mark.parametrize("output", ["out.csv", "out.parquet"])
def test_more_agents_and_episodes_play_only_the_new_matches(played, output):
    small_tournament(AGENTS[1:], episodes=5, output=output)
    grown = small_tournament(AGENTS, output=output)
    assert len(small_tournament(AGENTS[:2], episodes=3, output=output).matches) == 3
    assert len(played) == len(journal_lines(output)) - 1 == 30
    pd.testing.assert_frame_equal(grown.matches, small_tournament(AGENTS).matches)


def assert_refused(message, agents=AGENTS, **options):
    before = files()
    with pytest.raises((ValueError, FileExistsError), match=message):
        small_tournament(agents, output="out.csv", **options)
    assert files() == before


def test_an_output_that_another_run_is_writing_is_refused():
    refusals = []

    def meddler(obs):
        if not refusals:
            before = files()
            with pytest.raises(BlockingIOError, match="Another tournament") as refusal:
                small_tournament(AGENTS, output="out.csv")
            refusals.append(refusal)
            assert files() == before
        return by_sight(obs)

    small_tournament(["hunter", meddler], output="out.csv")
    assert refusals
    assert files().keys() == {"out.csv", JOURNAL.name}


def test_other_settings_are_refused_with_the_cause(monkeypatch):
    small_tournament(AGENTS, output="out.csv")
    assert_refused("seed was 0 and is now 1", seed=1)
    assert_refused("rules.duration was 10.0 and is now 5", rules={"duration": 5})
    assert_refused("rules.team_sizes", team_sizes=2)
    assert_refused("maps.hash", maps="train")
    assert_refused("scenario was", scenario="Teams")
    assert_refused("agents.hunter was 'hunter'", {"hunter": by_sight, "random": "random"})
    monkeypatch.setattr(roster, "VERSION", roster.VERSION + 1)
    assert_refused("bots was")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace('journal": 1', 'journal": 2'), "It has format 2"),
        (lambda text: text.partition("\n")[2], "first line is not"),
        (lambda text: "my notes\n", "first line is not"),
        (lambda text: text.replace('"ticks": ', '"ticks" ', 1), "Line 2 is not a match"),
        (lambda text: text + "my notes\n", "Line 32 is not a match"),
    ],
)
def test_a_damaged_or_foreign_journal_is_refused(change, message):
    small_tournament(AGENTS, output="out.csv")
    JOURNAL.write_text(change(JOURNAL.read_text()))
    assert_refused(message)


def test_a_foreign_output_is_refused_with_or_without_a_journal():
    small_tournament(AGENTS, output="out.csv")
    Path("out.csv").write_text("my,own\n1,2\n")
    assert_refused("out.csv exists")
    JOURNAL.unlink()
    assert_refused("out.csv exists")
