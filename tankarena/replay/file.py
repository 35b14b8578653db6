"""The .replay file: a .npz archive, sealed with a hash of itself. docs/replays.md specifies it."""

import hashlib
import io
import json
import zipfile
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from tankarena.archives import Archive
from tankarena.checks import MAX_SEED, Model
from tankarena.maps.terrain import HALF_SQUARES, KINDS, PIECES
from tankarena.replay.columns import Constants, columns_for
from tankarena.replay.game import MAX_TICKS, Game, Outcome
from tankarena.replay.timeline import Timeline
from tankarena.sim.constants import ACTIONS, BASE_COUNTS, MISSIONS, OBJECTIVES, SOLID_BASES

FORMAT = 1
SUFFIX = ".replay"
MAX_BYTES = 1 << 25

_MAX_UNPACKED_BYTES = 1 << 28
_MAX_HEADER_BYTES = 1 << 20
_SEAL = b"tankarena replay "  # then the hash of all before it, in hex
_HASH_LENGTH = 64


class Header(Model):
    """All of a replay but its arrays."""

    format: int
    game: Game
    map: dict[str, Any]
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    slot: Annotated[int, Field(ge=0)]
    players: tuple[Annotated[str, Field(max_length=1000)], ...]
    cpu: tuple[bool, ...]
    ticks: Annotated[int, Field(ge=0, le=MAX_TICKS)]
    outcome: Outcome
    constants: Constants
    columns: dict[str, int]  # how many rows of "states" each name has, in order


def column_counts(game: Game, constants: Constants) -> dict[str, int]:
    """Return a header's `columns`."""
    columns = columns_for(sum(game.team_sizes), constants.base_count, constants.flag_count)
    return {name: place.stop - place.start for name, place in columns.places.items()}


def pack(header: Header, actions: NDArray[np.uint8], timeline: Timeline) -> bytes:
    """Return a file's content."""
    changes = np.diff(timeline.values, axis=1, prepend=0)
    is_narrow = abs(changes).max() <= np.iinfo(np.int16).max
    return sealed(
        header=np.frombuffer(header.model_dump_json().encode(), np.uint8),
        actions=np.ascontiguousarray(actions.T),
        states=changes.astype("<i2" if is_narrow else "<i4", order="C"),
        terrain=timeline.terrain,
        fallen_at=timeline.fallen_at,
    )


def sealed(**arrays: Any) -> bytes:
    """Write an archive whose comment, which ends a zip file, is the seal."""
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    with zipfile.ZipFile(file, "a") as archive:
        archive.comment = _SEAL + bytes(_HASH_LENGTH)
    body = file.getvalue()[:-_HASH_LENGTH]
    return body + hashlib.sha256(body).hexdigest().encode()


def unpack(content: bytes) -> tuple[Header, NDArray[np.uint8]]:
    """Check a file's seal, and return its header and actions. Any fault is a ValueError."""
    if len(content) > MAX_BYTES:
        raise ValueError(f"It is larger than the limit for a replay, {MAX_BYTES >> 20} MiB.")
    body, seal = content[:-_HASH_LENGTH], content[-_HASH_LENGTH:]
    if not body.endswith(_SEAL):
        is_ours = content.startswith(b"PK") and b"header.npy" in content[:64]
        raise ValueError("It is cut short, or was rewritten." if is_ours else "It is not a replay.")
    if hashlib.sha256(body).hexdigest().encode() != seal:
        raise ValueError("It is damaged or altered: its hash does not match.")
    archive = Archive(io.BytesIO(content), _MAX_UNPACKED_BYTES)
    header = _read_header(archive["header"])
    shape = sum(header.game.team_sizes), header.ticks
    actions = _checked("actions", archive["actions"], shape, 0, ACTIONS - 1)
    return header, actions.astype(np.uint8).T


def unpack_timeline(content: bytes, header: Header, map_id: str) -> Timeline:
    """Return the stored states of a file that `unpack` has passed."""
    archive, constants = Archive(io.BytesIO(content), _MAX_UNPACKED_BYTES), header.constants
    columns = columns_for(len(header.players), constants.base_count, constants.flag_count)
    changes = _shaped("states", archive["states"], (len(columns.cells), header.ticks + 1))
    values = changes.cumsum(axis=1, dtype=np.int32)
    wrong = (values.min(axis=1) < columns.lows) | (values.max(axis=1) > columns.highs)
    if wrong.any():
        name = next(name for name, place in columns.places.items() if wrong[place].any())
        raise ValueError(f"Its states have {name} out of range.")
    terrain = _checked("terrain", archive["terrain"], (HALF_SQUARES,) * 2, 0, len(KINDS) - 1)
    fallen_at = _checked("fallen_at", archive["fallen_at"], (PIECES, PIECES), 0, header.ticks)
    timeline = Timeline(
        header.game, map_id, constants, values, terrain.astype(np.uint8), fallen_at.astype(np.int32)
    )
    if timeline.outcome_at(header.ticks) != header.outcome:
        raise ValueError("Its states do not end as its header says.")
    return timeline


def _read_header(text: NDArray[Any]) -> Header:
    if text.nbytes > _MAX_HEADER_BYTES:
        raise ValueError(f"Its header is larger than the limit, {_MAX_HEADER_BYTES >> 20} MiB.")
    try:
        data = json.loads(text.tobytes())
    except RecursionError:
        raise ValueError("Its header is nested too deeply.") from None
    if isinstance(data, dict) and (version := data.get("format")) != FORMAT:
        raise ValueError(f"It has format {version!r:.20}, and this tankarena reads {FORMAT}.")
    header = Header.parse(data)
    game, constants = header.game, header.constants
    by_seat = header.players, header.cpu, *header.outcome[1:]
    has_objectives = constants.base_count or constants.flag_count or constants.quota
    if (
        any(len(each) != sum(game.team_sizes) for each in by_seat)
        or list(header.columns.items()) != list(column_counts(game, constants).items())
        or (game.lineup.free_for_all and has_objectives)
        or not _suit_objective(constants, OBJECTIVES.index(game.objective))
    ):
        raise ValueError("Its header contradicts itself.")
    return header


def _suit_objective(constants: Constants, objective: int) -> bool:
    """The scoreboard takes this for granted, and divides by the armor and the quota."""
    return (
        constants.base_count == BASE_COUNTS.get(objective, 0)
        and bool(constants.base_armor) == (objective in SOLID_BASES)
        and bool(constants.quota) == (objective in MISSIONS)
    )


def _shaped(name: str, array: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    if array.shape != shape or array.dtype.kind not in "iu":
        raise ValueError(
            f"Its {name} must be integers of shape {shape}, not {array.dtype} {array.shape}."
        )
    return array


def _checked(
    name: str, array: NDArray[Any], shape: tuple[int, ...], low: int, high: int
) -> NDArray[Any]:
    if _shaped(name, array, shape).min(initial=low) < low or array.max(initial=low) > high:
        raise ValueError(f"Its {name} must be from {low} to {high}.")
    return array
