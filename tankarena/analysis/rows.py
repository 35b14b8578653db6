"""Gathers rows from many replays into one DataFrame, with names as categories."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tankarena.replay import Replay, Replays, each_replay
from tankarena.sim.constants import TICKS_PER_SECOND

Rows = dict[str, NDArray[Any]]  # columns of one length


def gather(
    replays: Replays, rows_of: Callable[[Replay], Rows], names: Mapping[str, Sequence[str]]
) -> pd.DataFrame:
    """Join each replay's rows, after its number. `names` spells out the codes in some columns.

    "tank" and "other" hold seats, or -1. "tank" gains a team and a player, and "tick" a time.
    """
    codes: dict[str, dict[str, int]] = {"tank": {}, "team": {}, "player": {}}
    codes["other"] = codes["tank"]
    parts = [
        _numbered(number, replay, rows_of(replay), codes)
        for number, replay in enumerate(each_replay(replays))
    ]
    if not parts:
        raise ValueError("There are no replays.")
    categories = {**names, **{column: list(known) for column, known in codes.items()}}
    columns: dict[str, Any] = {}
    for column in list(parts[0]):
        values = np.concatenate([part.pop(column) for part in parts])
        is_named = column in categories
        columns[column] = (
            pd.Categorical.from_codes(values, pd.Index(categories[column])) if is_named else values
        )
    return pd.DataFrame(columns, copy=False)


def _numbered(number: int, replay: Replay, rows: Rows, codes: dict[str, dict[str, int]]) -> Rows:
    """Turn seats into codes that hold across replays."""

    def coded(column: str, by_seat: Iterable[str], seats: NDArray[Any]) -> NDArray[np.int32]:
        known = codes[column]
        table = [known.setdefault(name, len(known)) for name in by_seat]
        return np.take(np.array([*table, -1], np.int32), seats)

    seats, teams = rows["tank"], (seat.team_name for seat in replay.game.lineup.seats)
    numbered: Rows = {"match": np.full(len(seats), number, np.int32)}
    for column, values in rows.items():
        numbered[column] = coded(column, replay.players, values) if column in codes else values
        if column == "tick":
            numbered["time"] = values / TICKS_PER_SECOND
        if column == "tank":
            numbered["team"] = coded("team", teams, seats)
            numbered["player"] = coded("player", replay.players.values(), seats)
    return numbered
