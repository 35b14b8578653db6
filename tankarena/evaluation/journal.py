"""The file from which a tournament resumes: a line of JSON for its record, and one a match."""

import contextlib
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import filelock
import pydantic

from tankarena.evaluation.matches import Match
from tankarena.evaluation.tables import holds_matches
from tankarena.files import atomic_path

FORMAT = 1

_FORMAT_KEY = "tankarena_journal"
_MAY_CHANGE = ("episodes", "agents")
_MATCH = pydantic.TypeAdapter(Match)
_WAY_OUT = "Nothing was changed. Give another output, or move that file away."


@contextlib.contextmanager
def reserved(output: Path) -> Iterator[None]:
    """Keep other runs from an output and its journal. The lock ends with the process."""
    path = output.with_name(f"{output.name}.jsonl.lock")
    lock = filelock.FileLock(path)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise BlockingIOError(
            f"Another tournament is writing {output}. Wait for it, or give another output."
        ) from None
    try:
        yield
    finally:
        with contextlib.suppress(OSError):  # Windows removes no open file
            path.unlink()  # while it is held, or it might be the next run's
        lock.release()


class Journal:
    """Lies beside a tournament's output, and takes each match as it ends.

    Attributes:
        earlier: The matches that it held when it was opened, by their keys.
    """

    def __init__(self, output: Path, record: dict[str, Any]) -> None:
        """Take over an earlier run's journal, or refuse and change nothing."""
        self._path = output.with_name(f"{output.name}.jsonl")
        self.earlier: dict[tuple[str, str, int], Match] = {}
        if output.exists() and not (self._path.exists() and holds_matches(output)):
            raise FileExistsError(
                f"{output} exists, and is not a tournament's output with its journal, "
                f"{self._path.name}, beside it. {_WAY_OUT}"
            )
        if self._path.exists():
            try:
                record = self._resume(record)
            except ValueError as error:
                raise ValueError(f"Cannot resume from {self._path}: {error} {_WAY_OUT}") from None
        # Writing it anew drops a torn last line, and whatever an editor has added.
        with atomic_path(self._path) as draft, draft.open("w", encoding="ascii") as file:
            file.write(json.dumps({_FORMAT_KEY: FORMAT} | record) + "\n")
            file.writelines(_lines(self.earlier.values()))
            file.flush()
            os.fsync(file.fileno())

    def add(self, matches: Iterable[Match]) -> None:
        """Append matches, so that they outlive this process."""
        with self._path.open("a", encoding="ascii") as file:
            file.writelines(_lines(matches))

    def _resume(self, record: dict[str, Any]) -> dict[str, Any]:
        """Read the matches, and return the record with every agent that has ever played."""
        with self._path.open(encoding="utf-8-sig", errors="replace") as file:
            lines = ((number, line) for number, line in enumerate(file, 1) if line.strip())
            stored = _read_record(next(lines, (0, ""))[1])
            _check_same(stored, record)
            for number, line in lines:
                try:
                    match = _MATCH.validate_json(line)
                except pydantic.ValidationError:
                    if _is_torn(line) and next(lines, None) is None:
                        break
                    raise ValueError(
                        f"Line {number} is not a match. Without that line, it would resume."
                    ) from None
                self.earlier[match.key] = match
        return record | {"agents": stored["agents"] | record["agents"]}


def _lines(matches: Iterable[Match]) -> Iterable[str]:
    return (json.dumps(match._asdict()) + "\n" for match in matches)


def _is_torn(line: str) -> bool:
    """Tell whether a write was cut short. A power cut can leave zeros in its place."""
    return line.startswith(("{", "\0")) and not line.rstrip().endswith("}")


def _read_record(line: str) -> dict[str, Any]:
    try:
        stored = pydantic.TypeAdapter(dict[str, Any]).validate_json(line)
    except pydantic.ValidationError:
        stored = {}
    version = stored.get(_FORMAT_KEY)
    if version is not None and version != FORMAT:
        raise ValueError(f"It has format {version!r:.20}, and this tankarena reads {FORMAT}.")
    if version is None or not isinstance(stored.get("agents"), dict):
        raise ValueError("Its first line is not a tournament's record, as JSON in UTF-8.")
    return stored


def _check_same(stored: dict[str, Any], record: dict[str, Any]) -> None:
    """Refuse other settings, and a name that now stands for another agent."""
    fixed = {key: value for key, value in record.items() if key not in _MAY_CHANGE}
    known = {name: origin for name, origin in record["agents"].items() if name in stored["agents"]}
    if changes := _changes(stored, fixed | {"agents": known}):
        raise ValueError(f"It was played with other settings: {'; '.join(changes)}.")


def _changes(then: Any, now: Any, place: str = "") -> list[str]:
    if isinstance(then, dict) and isinstance(now, dict):
        return [c for key in now for c in _changes(then.get(key), now[key], f"{place}.{key}")]
    return [] if then == now else [f"{place[1:]} was {then!r:.80} and is now {now!r:.80}"]
