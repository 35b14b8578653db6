import json
import subprocess
import sys

import pytest

from tankarena import stream
from tests.envs.helpers import SCENARIOS
from tests.replay.helpers import short_replay, watched


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_stream_rebuilds_every_state_exactly(scenario):
    replay, states, *_ = watched(scenario, rules={"duration": 25})
    lines = list(stream.encode(replay.map.to_dict(), states))
    assert json.dumps(list(stream.decode(lines))) == json.dumps(states)
    assert json.loads(lines[0])["map"] == replay.map.to_dict()
    assert sum(map(len, lines[1:])) < len(json.dumps(states)) / 10


def test_the_reader_needs_nothing_but_its_own_file(tmp_path):
    short_replay().save_stream(tmp_path / "a.jsonl")
    program = (
        "import json, runpy, sys; read = runpy.run_path(sys.argv[1])['read'];"
        "print(json.dumps(list(read(sys.argv[2]))))"
    )
    command = [sys.executable, "-I", "-S", "-c", program, stream.__file__, tmp_path / "a.jsonl"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    assert json.loads(printed) == list(short_replay().states())


def lines_of(count=4):
    states = [short_replay().at(tick).describe() for tick in range(count)]
    return list(stream.encode({}, states)), states


def test_a_bom_crlf_and_blank_lines_change_nothing(tmp_path):
    lines, states = lines_of()
    (tmp_path / "a.jsonl").write_text("\n ".join(lines), "utf-8-sig", newline="\r\n")
    assert list(stream.read(tmp_path / "a.jsonl")) == states


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda lines: [], "is empty"),
        (lambda lines: lines[1:], "Line 1 .* begins with"),
        (lambda lines: lines[:1] + lines[2:], "Line 2 .* missing"),
        (lambda lines: [*lines[:2], lines[2][:-9]], "Line 3 .* cut short"),
        (lambda lines: [lines[0].replace('stream":1', 'stream":2')], "format 2"),
        (lambda lines: [lines[0], "[]"], "not a JSON object"),
        (lambda lines: [lines[0], "[" * 100_000], "Line 2"),
        (lambda lines: [lines[0], "1" * 2_000_000], "longer than"),
        (lambda lines: [lines[0], '{"n":1,"changes":{"tanks":{"6":{}}}}'], "changes '6'"),
        (lambda lines: [lines[0], '{"n":1,"changes":{"tick":{"a":1}}}'], "changes 'a'"),
    ],
)
def test_a_broken_stream_names_the_line_and_the_cause(spoil, message):
    with pytest.raises(ValueError, match=message):
        list(stream.decode(spoil(lines_of()[0])))


def test_a_stream_holds_one_map():
    (_, (state, *_)) = lines_of()
    with pytest.raises(ValueError, match="another battle"):
        list(stream.encode({}, [state, state | {"map_id": "0"}]))
