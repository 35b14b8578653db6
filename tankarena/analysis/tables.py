"""Tables of matches, of their tanks, and of where those went."""

from typing import Any

import numpy as np
import pandas as pd

from tankarena.analysis.rows import Rows, gather
from tankarena.replay import Replay, Replays, each_replay
from tankarena.sim.constants import BONUS_KINDS, FACINGS, HULL, RESULTS, TICKS_PER_SECOND
from tankarena.sim.state import EVENTS

_NUMBERS = ("armor", "stars", "points")
_FLAGS = ("alive", "hidden", "carrying")


def matches(replays: Replays) -> pd.DataFrame:
    """Return a row for each replay. Its index is the `match` of the other tables."""
    rows = [_match(replay) for replay in each_replay(replays)]
    if not rows:
        raise ValueError("There are no replays.")
    return pd.DataFrame(rows).astype({"seed": np.uint64}).rename_axis("match")


def tanks(replays: Replays) -> pd.DataFrame:
    """Return a row for each tank of each replay, with its result and its totals of every event."""
    return gather(replays, _totals, {"result": [RESULTS[code] for code in (-1, 0, 1)]})


def tracks(replays: Replays) -> pd.DataFrame:
    """Return a row for each tank in each tick. `x` and `y` are the centre of its hull."""
    return gather(replays, _track, {"facing": FACINGS, "held": BONUS_KINDS[1:]})


def _match(replay: Replay) -> dict[str, Any]:
    players: dict[str, dict[str, None]] = {}  # by team
    for seat in replay.game.lineup.seats:
        players.setdefault(seat.team_name, {})[replay.players[seat.name]] = None
    return {
        "id": replay.id,
        "scenario": replay.scenario,
        "map": replay.map.name,
        "seed": replay.seed,
        "ticks": replay.ticks,
        "time": replay.ticks / TICKS_PER_SECOND,
        "over": replay.over,
        "winner": replay.winner,
        **{team: " + ".join(names) for team, names in players.items()},
        **{f"{team}_points": points for team, points in replay.points.items()},
    }


def _totals(replay: Replay) -> Rows:
    timeline, outcome = replay.timeline, replay.outcome
    return {
        "tank": np.arange(len(replay.players)),
        "result": np.where(outcome.over, np.add(outcome.result, 1), -1),
        "points": np.array(outcome.points),
        **{event: timeline[f"events.{event}"].sum(axis=1) for event in EVENTS},
    }


def _track(replay: Replay) -> Rows:
    timeline, seats = replay.timeline, len(replay.players)

    def column(name: str) -> Any:
        return timeline[f"tanks.{name}"].T.flatten()

    return {
        "tick": np.arange(replay.ticks + 1, dtype=np.int32).repeat(seats),
        "tank": np.tile(np.arange(seats), replay.ticks + 1),
        **{axis: column(axis) + HULL // 2 for axis in "xy"},
        "facing": column("facing").astype(np.int8),
        **{name: column(name).astype(bool) for name in _FLAGS},
        **{name: column(name) for name in _NUMBERS},
        "held": column("held").astype(np.int8) - 1,
    }
