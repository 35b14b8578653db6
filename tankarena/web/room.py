"""A battle that is played in real time, and those who are at it."""

import asyncio
import logging
import secrets
import time
from http import HTTPStatus
from typing import Any, Literal

from tankarena.envs.live import LiveBattle
from tankarena.replay import Replay
from tankarena.sim.constants import TICKS_PER_SECOND
from tankarena.web import limits
from tankarena.web.orders import Order, Sit, Steer
from tankarena.web.refusal import RefusalError
from tankarena.web.scenes import Occupant, Scene, occupants
from tankarena.web.viewer import Viewer

Phase = Literal["waiting", "running", "over"]

_TICK = 1 / TICKS_PER_SECOND
_MOST_LAG = 3 * _TICK  # that is made up for; after a longer stall, time just goes on

_log = logging.getLogger(__name__)


class Room:
    """It waits at the first tick until someone starts it. Use it only on the event loop.

    Attributes:
        replay: Of what was played, once it is over.
        empty_since: When its last viewer left, or when it was made.
    """

    def __init__(self, scenario: str, battle: LiveBattle) -> None:
        self.id, self.scenario, self.battle = secrets.token_hex(6), scenario, battle
        self.phase: Phase = "waiting"
        self.viewers: list[Viewer] = []
        self.replay: Replay | None = None
        self.empty_since = time.monotonic()
        self._failure = ""
        self._clock: asyncio.Task[None] | None = None
        self._latest: tuple[Scene, list[Occupant]] | None = None  # made when first needed

    @property
    def players(self) -> dict[int, Viewer]:
        """The viewers who have seats, by seat."""
        return {viewer.seat: viewer for viewer in self.viewers if viewer.seat is not None}

    def admit(self) -> Viewer:
        """Add a viewer, who has no seat yet."""
        if len(self.viewers) >= limits.VIEWERS:
            message = f"This battle has the most viewers that it may, {limits.VIEWERS}."
            raise RefusalError(HTTPStatus.TOO_MANY_REQUESTS, message)
        self.viewers.append(viewer := Viewer())
        viewer.has_news.set()
        return viewer

    def dismiss(self, viewer: Viewer) -> None:
        """Remove a viewer. The CPU has its seat from the next tick."""
        self.viewers.remove(viewer)
        self.empty_since = time.monotonic()
        self._announce_between_ticks()

    def obey(self, viewer: Viewer, order: Order) -> None:
        """Carry an order out, or raise a ValueError."""
        if isinstance(order, Steer):
            viewer.steer(order)
            return
        if isinstance(order, Sit):
            viewer.seat, viewer.name = self._free_seat(order.seat, viewer), order.name
        elif order.type == "leave":
            viewer.seat = None
        elif self.phase == "waiting":
            self.phase, self._clock = "running", asyncio.create_task(self._run())
        viewer.notice = ""
        self._announce_between_ticks()

    def close(self, reason: str) -> None:
        """Stop the battle where it is."""
        if self._clock:
            self._clock.cancel()
        if self.phase != "over":
            self._end(reason)

    def state_for(self, viewer: Viewer) -> dict[str, Any]:
        """Return what a viewer may know. A watcher knows only what every player does."""
        scene, seats = self._latest = self._latest or self._look()
        return scene.seen_by(list(self.players) if viewer.seat is None else [viewer.seat]) | {
            "phase": self.phase,
            "seats": seats,
            "you": viewer.seat,
            "notice": viewer.notice or self._failure,
        }

    def _look(self) -> tuple[Scene, list[Occupant]]:
        players, battle = self.players, self.battle
        names = [players[i].name if i in players else cpu for i, cpu in enumerate(battle.cpu_names)]
        cpu = [seat not in players for seat in range(len(names))]
        return Scene(battle.battles, battle.lineup, cpu), occupants(battle.lineup, names, cpu)

    def _free_seat(self, name: str | None, viewer: Viewer) -> int:
        lineup = self.battle.lineup
        wanted = range(len(lineup.seats)) if name is None else [lineup.index_of(name)]
        free = [seat for seat in wanted if self.players.get(seat, viewer) is viewer]
        if self.phase == "over":
            raise ValueError("The battle is over.")
        if not free:
            raise ValueError(f"{name or 'Every seat'} is taken.")
        return free[0]

    async def _run(self) -> None:
        due = time.monotonic()
        try:
            while not self.battle.over:
                due = max(due + _TICK, time.monotonic() - _MOST_LAG)
                await asyncio.sleep(due - time.monotonic())
                players = self.players.items()
                self.battle.step({seat: (one.name, one.next_action()) for seat, one in players})
                self._announce()
        except Exception as error:  # a policy's, most likely
            _log.exception("A battle was stopped")
            self._end(str(error))
        else:
            self._end("")

    def _end(self, failure: str) -> None:
        self.phase, self._failure, self.replay = "over", failure, self.battle.replay()
        self._announce()

    def _announce_between_ticks(self) -> None:
        """In a running battle the next tick will tell, so orders cannot add to anyone's load."""
        self._latest = None
        if self.phase != "running":
            self._announce()

    def _announce(self) -> None:
        self._latest = None
        for viewer in self.viewers:
            viewer.has_news.set()
