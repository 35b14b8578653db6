"""All that one server holds."""

import asyncio
import threading
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Any

from tankarena.maps import Map
from tankarena.replay import Replay
from tankarena.web.guard import Access
from tankarena.web.library import Library
from tankarena.web.lobby import Lobby


@dataclass(frozen=True)
class Site:
    """What routes work on.

    Attributes:
        replays: Those that were opened, by id, with the latest used last.
        trial: Held while a map's balance is measured.
        unpacking: Held while a replay is read, which can take some hundred megabytes.
    """

    library: Library
    lobby: Lobby
    access: Access
    replays: OrderedDict[str, Replay] = field(default_factory=OrderedDict)
    trial: threading.Lock = field(default_factory=threading.Lock)
    unpacking: asyncio.Lock = field(default_factory=asyncio.Lock)

    def map_of(self, choice: str | dict[str, Any]) -> Map:
        """Return the map that a request names, or holds."""
        return self.library.find(choice) if isinstance(choice, str) else Map.from_dict(choice)
