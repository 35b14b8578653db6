"""An exact, picklable copy of the battles in an env."""

import json
import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pydantic
from numpy.typing import NDArray

from tankarena.agents import Mind
from tankarena.envs.cast import Drawn
from tankarena.envs.plan import Slot
from tankarena.envs.scenarios import Scenario, find_scenario
from tankarena.jit import Record, raw
from tankarena.replay import Moment
from tankarena.sim.constants import NEVER, OBJECTIVES

FORMAT = 1


@dataclass(frozen=True)
class Snapshot:
    """What `snapshot()` returns and `restore()` takes. It holds only plain data."""

    format: int
    scenario: str  # its env id, which has the rules' version
    rules: str = field(repr=False)  # JSON
    battles: int
    # Each layout names every field, so that a later format can take the bytes over.
    slot_layout: list[Any] = field(repr=False)
    mind_layout: list[Any] = field(repr=False)
    slots: bytes = field(repr=False)
    minds: dict[int, bytes] = field(repr=False)  # by seat
    drawn: Drawn = field(repr=False)
    checksum: int = field(repr=False)


_SLOT_LAYOUT, _MIND_LAYOUT = Slot.dtype.descr, Mind.dtype.descr
_SLOT_BYTES, _MIND_BYTES = Slot.dtype.itemsize, Mind.dtype.itemsize
_PARTS = pydantic.TypeAdapter(tuple[bytes, dict[int, bytes], Drawn])


def take_snapshot(
    scenario: str, rules: str, slots: NDArray[Any], minds: dict[int, NDArray[Any]], drawn: Drawn
) -> Snapshot:
    """Copy the slots, the minds of the bots in some seats, and who was drawn from pools."""
    slot_bytes = raw(slots).tobytes()
    mind_bytes = {seat: raw(column).tobytes() for seat, column in minds.items()}
    checksum = _checksum(slot_bytes, mind_bytes)
    layouts = _SLOT_LAYOUT, _MIND_LAYOUT
    return Snapshot(
        FORMAT, scenario, rules, len(slots), *layouts, slot_bytes, mind_bytes, drawn, checksum
    )


def check_snapshot(saved: object, scenario: str, rules: str, battles: int) -> None:
    """Raise unless `saved` is a sound snapshot of an env like this."""
    if not isinstance(saved, Snapshot):
        hints = {"battle": " Pass its .battle.", "at": " Pass a moment of it, as from .at(0)."}
        hint = "".join(words for member, words in hints.items() if hasattr(saved, member))
        raise TypeError(f"restore() takes a Snapshot, not a {type(saved).__name__}.{hint}")
    if (saved.format, saved.slot_layout, saved.mind_layout) != (FORMAT, _SLOT_LAYOUT, _MIND_LAYOUT):
        raise ValueError(
            f"The snapshot, of format {saved.format}, is from another version of tankarena."
        )
    if saved.scenario != scenario:
        raise ValueError(f"The snapshot is of {saved.scenario}, but this env is {scenario}.")
    if saved.rules != rules and (names := _differing_rules(saved.rules, rules)):
        raise ValueError(f"The snapshot's rules differ from this env's in: {names}.")
    if saved.battles != battles:
        hint = "To copy one into many, use branch()." if battles > 1 else "Take snapshot(index)."
        raise ValueError(f"The snapshot holds {saved.battles} battles, not {battles}. {hint}")
    if not _is_whole(saved, battles):
        raise ValueError(f"The snapshot is damaged: its parts are not those of {battles} battles.")
    if saved.checksum != _checksum(saved.slots, saved.minds):
        raise ValueError("The snapshot is damaged: its checksum does not match.")


def rules_as_json(scenario: Scenario) -> str:
    """Write down all that settles how a battle is played, for snapshots to be matched by."""
    lineup, rules = scenario.lineup, scenario.rules
    classes = [dict(tank_class) for tank_class in lineup.classes(rules)]
    game = {"objective": OBJECTIVES[scenario.objective], "team_sizes": lineup.team_sizes}
    return json.dumps(game | dict(rules) | {"tanks": classes})


def snapshot_of_moment(moment: Moment, count: int) -> Snapshot:
    """Put a replay's battle in `count` slots. Each has its own luck for all that is outside it."""
    replay, slots = moment.replay, Slot.zeros(count)
    raw(slots["battle"])[:] = raw(moment.battle())
    slots["seed"], slots["cut_at"] = replay.seed, NEVER
    slots["episodes"]["state"] = slots["battle"]["trace"] ^ np.arange(count, dtype=np.uint64)
    return take_snapshot(replay.scenario, rules_as_json(find_scenario(replay)), slots, {}, {})


def branched(saved: Snapshot, count: int, seed: int | None) -> Snapshot:
    """Copy a snapshot of one battle `count` times, each with new streams for all that is random."""
    draw = np.random.PCG64(seed).random_raw

    def copies(content: bytes, kind: type[Record]) -> NDArray[Any]:
        records = kind.zeros(count)
        raw(records)[:] = np.frombuffer(content, raw(records).dtype)
        return records

    slots, minds = copies(saved.slots, Slot), {s: copies(m, Mind) for s, m in saved.minds.items()}
    for rng in (
        slots["episodes"],
        slots["battle"]["rng"],
        *(mind["rng"] for mind in minds.values()),
    ):
        rng["state"] = draw(count)
    slots["battle"]["trace"] ^= slots["battle"]["rng"]["state"]  # no replay can lead here
    drawn = {role: members * count for role, members in saved.drawn.items()}
    return take_snapshot(saved.scenario, saved.rules, slots, minds, drawn)


def _differing_rules(saved: str, rules: str) -> str:
    try:
        theirs, ours = json.loads(saved), json.loads(rules)
        return ", ".join(n for n in ours | theirs if theirs.get(n, ...) != ours.get(n, ...))
    except (ValueError, TypeError, RecursionError):
        raise ValueError("The snapshot is damaged: its rules are not a JSON object.") from None


def _is_whole(saved: Snapshot, battles: int) -> bool:
    try:
        _PARTS.validate_python((saved.slots, saved.minds, saved.drawn), strict=True)
    except pydantic.ValidationError:
        return False
    return (
        len(saved.slots) == battles * _SLOT_BYTES
        and all(len(minds) == battles * _MIND_BYTES for minds in saved.minds.values())
        and all(len(members) == battles for members in saved.drawn.values())
    )


def _checksum(slots: bytes, minds: dict[int, bytes]) -> int:
    checksum = zlib.crc32(slots)
    for content in minds.values():
        checksum = zlib.crc32(content, checksum)
    return checksum
