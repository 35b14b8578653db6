"""Someone who watches a battle, or plays in it."""

import asyncio

from tankarena.envs.agent import action
from tankarena.web.orders import Steer

_AT_REST = Steer(type="steer")


class Viewer:
    """One connection's seat and controls.

    Attributes:
        notice: Why its last order was refused.
        has_news: Set while it has not been sent the latest state. Nothing queues up for it.
    """

    def __init__(self) -> None:
        self.seat: int | None = None
        self.name = self.notice = ""
        self.has_news = asyncio.Event()
        self._held = _AT_REST
        self._move, self._trigger = _AT_REST.move, _AT_REST.trigger  # tapped since the last tick

    def steer(self, order: Steer) -> None:
        """Note what is pressed. A tap counts even if it ends before the next tick."""
        if order.move not in (self._held.move, _AT_REST.move):
            self._move = order.move
        if order.trigger not in (self._held.trigger, _AT_REST.trigger):
            self._trigger = order.trigger
        self._held = order

    def next_action(self) -> int:
        """Return the action for this tick."""
        move = self._held.move if self._held.move != _AT_REST.move else self._move
        trigger = self._trigger if self._trigger != _AT_REST.trigger else self._held.trigger
        self._move, self._trigger = _AT_REST.move, _AT_REST.trigger
        return action(move, trigger)
