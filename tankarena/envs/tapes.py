"""Turns the actions that the loop notes for some slots into replays."""

import collections
import warnings
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tankarena.envs.plan import RUNNING
from tankarena.replay import Moment, Replay, ReplayError
from tankarena.replay.game import MAX_TICKS, Outcome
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
        self._pending: collections.deque[Replay] = collections.deque()
        self._failure: Exception | None = None

    def join_in(self, moment: Moment | None) -> None:
        """Take up the episodes that have only just begun, or been restored to this moment."""
        ticks = self._episodes.battles()["tick"][self._slots]
        holds = np.where(ticks == 0, _WHOLE, _PART)
        if moment:
            self._copy_actions(moment)
            holds[(ticks == moment.tick) & (self._seeds() == moment.replay.seed)] = _WHOLE
        self._hold_where_running(holds)

    def update(self) -> None:
        """Hand over the episodes that have ended, and start on those that have begun."""
        running = self._episodes.endings[self._slots] == RUNNING
        (changed,) = (running == (self._holds == _NOTHING)).nonzero()
        if len(changed):
            self._holds[changed[running[changed]]] = _WHOLE
            self._take(changed[~running[changed]])

    def cut(self, slots: NDArray[np.int64]) -> None:
        """Hand over the episodes in some slots as far as they have got."""
        rows = self.rows[slots]
        self._take(rows[rows < len(self._slots)])

    def before_jump(self, target: NDArray[Any], moment: Moment | None) -> None:
        """Hand over the episodes that a restore will replace, but not those that it rewinds."""
        is_other = self._seeds() != target["seed"][self._slots]
        self._take(np.flatnonzero(is_other | (moment is not None)))

    def after_jump(self, moment: Moment | None) -> None:
        """Note that the battles were restored: to a moment, or else to a snapshot."""
        if moment:
            self._copy_actions(moment)
        self._hold_where_running(np.array(_WHOLE if moment else _DOUBTFUL))

    def raise_failure(self) -> None:
        """Raise what the sink last did. That waits until now, so that no step is left half done."""
        failure, self._failure = self._failure, None
        if failure:
            raise failure

    def _seeds(self) -> NDArray[np.uint64]:
        return self._episodes.seeds[self._slots]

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
        if wanted.any():
            self._pending += self._replays(self._slots[rows[wanted]], holds[wanted] == _DOUBTFUL)
        while self._pending:  # it is left with some only by Ctrl-C
            try:
                self._sink(self._pending.popleft())
            except Exception as error:
                self._failure = self._failure or error

    def _replays(self, slots: NDArray[np.int64], doubts: NDArray[np.bool_]) -> Iterator[Replay]:
        episodes, seats = self._episodes, len(self._episodes.lineup.seats)
        battles = episodes.battles()
        tallies = [battles["tanks"][name][slots, :seats].tolist() for name in Outcome._fields[1:]]
        outcomes = map(Outcome, battles["over"][slots].tolist(), *tallies)
        numbers = episodes.seeds, battles["tick"], battles["trace"], battles["sites"]["map_id"]
        for slot, in_doubt, outcome, seed, ticks, trace, map_id in zip(
            slots.tolist(),
            doubts,
            outcomes,
            *(array[slots].tolist() for array in numbers),
            strict=True,
        ):
            actions = self.actions[self.rows[slot]].reshape(-1, MAX_TANKS)[:ticks, :seats].copy()
            facts = seed, slot, *episodes.cast.players_in(slot), actions, outcome, trace
            field = episodes.atlas.maps.get(f"{map_id:016x}")
            replay = None if field is None else Replay(episodes.game, field, *facts)
            if replay is None or (in_doubt and not _leads_to_its_battle(replay)):
                warnings.warn(
                    f"The episode of seed {seed}, in slot {slot}, was not recorded: it was "
                    "restored from a snapshot, and what came before that is unknown.",
                    stacklevel=1,
                )
            elif ticks:
                yield replay


def _leads_to_its_battle(replay: Replay) -> bool:
    try:
        _ = replay.timeline  # plays the tape, and checks its end against the env's
    except ReplayError:
        return False
    return True
