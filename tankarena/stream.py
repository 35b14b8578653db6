"""The state stream: a battle as JSON Lines, with the map once and then each tick's changes.

This file needs only Python's standard library, so it can be copied to where there is no simulator.
"""

import copy
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

FORMAT = 1
MAX_LINE = 1 << 20  # characters

_FORMAT_KEY = "tankarena_stream"
_as_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode

Data = dict[str, Any]


class Encoder:
    """Turns one battle's states into lines, as they come. `field` is the map's `to_dict()`."""

    def __init__(self, field: Data) -> None:
        self._field, self._count = field, 0
        self._before: Data = {}

    def line(self, state: Data) -> str:
        """Return the next line. The state must be left as it is until the one after."""
        before = self._before
        if self._count == 0:
            message = {_FORMAT_KEY: FORMAT, "map": self._field, "state": state}
        elif state.keys() == before.keys() and state["map_id"] == before["map_id"]:
            message = {"n": self._count, "changes": _changes(before, state)}
        else:
            raise ValueError(
                f"State {self._count} is of another battle. Begin a new stream for it."
            )
        self._before, self._count = state, self._count + 1
        return _as_json(message) + "\n"


def encode(field: Data, states: Iterable[Data]) -> Iterator[str]:
    """Yield a line for each result of `describe()`. `field` is the map's `to_dict()`."""
    return map(Encoder(field).line, states)


def decode(lines: Iterable[str]) -> Iterator[Data]:
    """Yield the states that `encode` was given. Each is the caller's own."""
    state: Data = {}
    messages = ((place, line) for place, line in enumerate(lines, 1) if line.strip())
    for number, (place, line) in enumerate(messages):
        try:
            message = _parsed(line)
            state = _next_state(state, message, number) if number else _first_state(message)
            own = copy.deepcopy(state)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"Line {place} of the state stream: {error}") from None
        yield own
    if not state:
        raise ValueError("The state stream is empty.")


def read(path: str | os.PathLike[str]) -> Iterator[Data]:
    """Yield the states in a file."""
    with Path(path).open(encoding="utf-8-sig", errors="surrogateescape") as file:
        yield from decode(iter(lambda: file.readline(MAX_LINE + 1), ""))


def _changes(old: Any, new: Any) -> Any:
    """Return an object of what has changed inside `new`, by key or index; or else `new` itself."""
    if isinstance(new, dict):
        return {key: _changes(old[key], now) for key, now in new.items() if old[key] != now}
    if isinstance(new, list) and isinstance(old, list) and len(old) == len(new):
        return {str(i): _changes(old[i], now) for i, now in enumerate(new) if old[i] != now}
    return new


def _changed(old: Any, changes: Any) -> Any:
    if not isinstance(changes, dict):
        return changes
    for name, change in changes.items():
        key = int(name) if isinstance(old, list) and name.isdecimal() else name
        keys = range(len(old)) if isinstance(old, list) else old
        if not isinstance(old, list | dict) or key not in keys:
            raise ValueError(f"It changes {name!r:.40}, which the state does not have there.")
        old[key] = _changed(old[key], change)
    return old


def _parsed(line: str) -> Data:
    if len(line) > MAX_LINE:
        raise ValueError(f"It is longer than the limit of {MAX_LINE:,} characters.")
    try:
        message = json.loads(line.encode())
    except UnicodeEncodeError:
        raise ValueError("It is not UTF-8 text.") from None
    except json.JSONDecodeError as error:
        raise ValueError(f"It is cut short or not JSON, at column {error.colno}.") from None
    if not isinstance(message, dict):
        raise ValueError("It is not a JSON object.")
    return message


def _first_state(message: Data) -> Data:
    version, state = message.get(_FORMAT_KEY), message.get("state")
    if version is not None and version != FORMAT:
        raise ValueError(f"It has format {version!r:.20}, and this reader knows {FORMAT}.")
    if version is None or not isinstance(state, dict) or not state:
        raise ValueError(f'A stream begins with "{_FORMAT_KEY}", "map" and "state".')
    return state


def _next_state(state: Data, message: Data, number: int) -> Data:
    if message.get("n") != number or not isinstance(message.get("changes"), dict):
        raise ValueError(f'It must have "changes", and "n": {number}. Is a line missing?')
    changed: Data = _changed(state, message["changes"])
    return changed
