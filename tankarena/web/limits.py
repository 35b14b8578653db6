"""What the server accepts at most. docs/web.md lists these."""

import time

REQUEST_BYTES = 1 << 19  # but for a replay
REQUESTS_PER_SECOND = 500  # from one address
CONNECTIONS = 2048
MAPS = 10_000  # in the folder

BATTLES = 64
BATTLE_SECONDS = 30 * 60
VIEWERS = 16  # of one battle, players included
MESSAGE_BYTES = 1024
MESSAGES_PER_SECOND = 60  # from one viewer
SILENT_SECONDS = 5  # after which a viewer is pinged, and as many again to answer

REPLAYS = 8  # that are kept open
TICKS_AT_ONCE = 150  # of a replay's stream
TRIAL_MATCHES = 1000


class Rate:
    """A token bucket, which allows a burst of two seconds' worth."""

    def __init__(self, per_second: int) -> None:
        self._per_second, self._most = per_second, 2.0 * per_second
        self._left, self._counted_at = self._most, time.monotonic()

    def allows_one(self) -> bool:
        """Count an event, unless it is one too many."""
        now = time.monotonic()
        left = min(self._left + (now - self._counted_at) * self._per_second, self._most)
        self._left, self._counted_at = left - (left >= 1), now
        return left >= 1
