"""Turns the actions that the loop notes for some slots into replays."""

import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tankarena.envs.plan import RUNNING
from tankarena.replay import Moment, Replay, ReplayError
from tankarena.replay.game import MAX_TICKS, Outcome
from tankarena.replay.rerun import fingerprints
from tankarena.sim.constants import MAX_TANKS, TICKS_PER_SECOND

if TYPE_CHECKING:
    from tankarena.envs.episodes import Episodes

MAX_BYTES = 1 << 32

# What a slot's tape holds. After a `restore`, only playing it again can tell.
_NOTHING, _WHOLE, _DOUBTFUL, _PART = range(4)


class Tapes:
    """The actions of the episodes in progress, in the recorded slots.

    Attributes:
        actions: A tape for each, with MAX_TANKS bytes a tick, and then a spare one.
        rows: Each slot's tape. Those that are not recorded write on the spare.
    """

    def __init__(
        self,
        episodes: "Episodes",
        slots: NDArray[np.int64],
        ticks: int,
        sink: Callable[[Replay], None],
    ) -> None:
        if ticks > MAX_TICKS:
            limit = MAX_TICKS // TICKS_PER_SECOND
            raise ValueError(
                f"A battle that is recorded may have a duration of {limit:,} s at most."
            )
        if len(slots) * ticks * MAX_TANKS > MAX_BYTES:
            most = MAX_BYTES // (ticks * MAX_TANKS)
            raise ValueError(f"At this duration, at most {most:,} slots can be recorded at once.")
        self._episodes, self._slots, self._sink = episodes, slots, sink
        self.actions = np.zeros((len(slots) + 1, ticks * MAX_TANKS), np.uint8)
        self.rows = np.full(episodes.count, len(slots), np.int64)
        self.rows[slots] = range(len(slots))
        self._holds = np.full(len(slots), _NOTHING, np.uint8)
        self._pending: list[Replay] = []

    def join_in(self, moment: Moment | None) -> None:
        """Take up the episodes that have only just begun, or been restored to this moment."""
        ticks = self._episodes.battles()["tick"][self._slots]
        is_whole = ticks == 0
        if moment:
            self._copy_actions(moment)
            keys = self._episodes.copy_slots(self._slots)["key"]
            is_whole |= (ticks == moment.tick) & (keys == moment.replay.key)
        self._hold_where_running(np.where(is_whole, _WHOLE, _PART))

    def update(self) -> None:
        """Hand over the episodes that have ended, and start on those that have begun."""
        running = self._episodes.endings[self._slots] == RUNNING
        (changed,) = (running == (self._holds == _NOTHING)).nonzero()
        if len(changed):
            self._take(changed[~running[changed]])
            self._holds[changed[running[changed]]] = _WHOLE
            self._hand_over()

    def cut(self, slots: NDArray[np.int64]) -> None:
        """Hand over the episodes in some slots as far as they have got."""
        rows = self.rows[slots]
        self._take(rows[rows < len(self._slots)])
        self._hand_over()

    def note_jump(self, moment: Moment | None) -> None:
        """Note that the battles were restored: to a moment, or else to a snapshot."""
        if moment:
            self._copy_actions(moment)
        self._hold_where_running(np.array(_WHOLE if moment else _DOUBTFUL))

    def _copy_actions(self, moment: Moment) -> None:
        actions = moment.replay.actions[: moment.tick]
        tapes = self.actions.reshape(len(self.actions), -1, MAX_TANKS)
        tapes[:, : len(actions), : actions.shape[1]] = actions

    def _hold_where_running(self, holds: NDArray[np.int64]) -> None:
        self._holds[:] = np.where(self._episodes.endings[self._slots] == RUNNING, holds, _NOTHING)

    def _take(self, rows: NDArray[np.int64]) -> None:
        holds = self._holds[rows]
        self._holds[rows] = _NOTHING
        wanted = (holds == _WHOLE) | (holds == _DOUBTFUL)
        replays = self._replays(self._slots[rows[wanted]])
        for replay, held in zip(replays, holds[wanted].tolist(), strict=True):
            if replay is None or (held == _DOUBTFUL and not _verifies(replay)):
                warnings.warn(
                    "An episode was not recorded: it was restored from a snapshot, and the actions "
                    "or the map from before that are unknown.",
                    stacklevel=1,
                )
            elif replay.ticks:
                self._pending.append(replay)

    def _hand_over(self) -> None:
        """If the sink raises, the replays after that one wait for the next time."""
        while self._pending:
            self._sink(self._pending.pop(0))

    def _replays(self, slots: NDArray[np.int64]) -> list[Replay | None]:
        episodes, seats = self._episodes, len(self._episodes.lineup.seats)
        held = episodes.copy_slots(slots)
        battles = held["battle"]
        tallies = [battles["tanks"][name][:, :seats].tolist() for name in Outcome._fields[1:]]
        numbers = held["seed"], held["key"], slots, battles["tick"], battles["sites"]["map_id"]
        outcomes = map(Outcome, battles["over"].tolist(), *tallies)
        replays: list[Replay | None] = []
        for seed, key, slot, ticks, map_id, outcome, fingerprint in zip(
            *(array.tolist() for array in numbers), outcomes, fingerprints(battles), strict=True
        ):
            actions = self.actions[self.rows[slot]].reshape(-1, MAX_TANKS)[:ticks, :seats].copy()
            actions.flags.writeable = False
            facts = seed, key, slot, *episodes.cast.players_in(slot), actions, outcome, fingerprint
            field = episodes.atlas.maps.get(f"{map_id:016x}")
            replays.append(None if field is None else Replay(episodes.game, field, *facts))
        return replays


def _verifies(replay: Replay) -> bool:
    try:
        replay.verify()
    except ReplayError:
        return False
    return True
