"""What all the interfaces share."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tankarena.agents import Bot
from tankarena.checks import whole_number
from tankarena.envs.episodes import Episodes
from tankarena.envs.observations.layout import Layout
from tankarena.envs.options import BATCH_RENDER_MODES, Setup
from tankarena.envs.pools import Pool, PoolChoice
from tankarena.envs.recording import Recording
from tankarena.envs.snapshot import Snapshot
from tankarena.jit import copied, typed
from tankarena.maps import MapChoice
from tankarena.render import Renderer, draw_text
from tankarena.replay import Replay
from tankarena.sim.constants import TICKS_PER_SECOND
from tankarena.sim.describe import describe
from tankarena.sim.rules import Rules
from tankarena.sim.state import Battle

_METADATA: dict[str, Any] = {"render_modes": [*BATCH_RENDER_MODES], "render_fps": TICKS_PER_SECOND}

Frame = NDArray[np.uint8] | str


class Interface:
    """The base of every env: it holds the episode loop, and shows what is in it."""

    metadata = _METADATA

    def __init__(
        self, setup: Setup, count: int = 1, threads: int = 1, stagger: bool = False
    ) -> None:
        self._episodes = Episodes(setup, count, threads, stagger)
        self._has_pools = bool(self._episodes.cast.urns)
        fps = TICKS_PER_SECOND / setup.frame_skip
        self.metadata = self.metadata | {"render_fps": int(fps) if fps.is_integer() else fps}
        self.render_mode = setup.render_mode
        self.state_space = self.state_layout.space()
        cpu = [isinstance(driver, Bot | Pool) for driver in setup.drivers]
        self._renderer = Renderer(
            setup.scenario.lineup, cpu, setup.render_size, setup.render_hud, setup.render_view
        )

    @property
    def feature_layout(self) -> Layout:
        """Where each named feature lies in the "features" observation."""
        return self._episodes.feature_layout

    @property
    def channels(self) -> tuple[str, ...]:
        """The names of an observation's planes, colours or features, in order."""
        return self._episodes.observer.channels

    @property
    def pool_names(self) -> list[str]:
        """The name of each agent that a pool has had, by the number that info gives it."""
        return list(self._episodes.cast.names)

    @property
    def state_layout(self) -> Layout:
        """Where each named number lies in the global state."""
        return self._episodes.state_layout

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self._episodes.setup.scenario.rules

    @property
    def reward_weights(self) -> dict[str, float]:
        """What each event pays. Empty if `rewards` is a function."""
        return dict(self._episodes.setup.reward_weights)

    def describe(self, index: int = 0) -> dict[str, Any]:
        """Return the whole state of a battle as JSON-ready data, in field coordinates."""
        index = whole_number("index", index, 0, self._episodes.count - 1)
        state = describe(typed(self._episodes.battles(), Battle)[index], self._episodes.lineup)
        return {"map": self._episodes.atlas.name_of(state["map_id"])} | state

    def set_maps(self, maps: MapChoice, slots: ArrayLike | None = None) -> None:
        """Change the maps that later episodes draw from: everywhere, or in some slots of a batch.

        `slots` is an index, a list of them, or a boolean for each. Episodes in progress go on.
        """
        self._episodes.set_maps(maps, slots)

    def set_skill(self, skill: float | Mapping[str, float]) -> None:
        """Change, at once, the skill of every bot, or of those in some seats and teams."""
        self._episodes.cast.set_skill(skill)

    def set_pool(self, pool: PoolChoice, role: str = "opponent") -> None:
        """Change the agents that later episodes draw from. Episodes in progress keep theirs.

        `role` is the option, or the key of `seats`, that was given a pool.
        """
        self._episodes.cast.set_pool(role, pool)

    def snapshot(self, index: int | None = None) -> Snapshot:
        """Return an exact, picklable copy of the game in progress, or of one slot of a batch."""
        return self._episodes.snapshot(index)

    def record(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        slots: ArrayLike | None = None,
        where: Callable[[Replay], object] | None = None,
        last: int | None = None,
    ) -> Recording:
        """Make a replay of each episode that is not yet under way, until the recording is closed.

        Args:
            folder: Where to save each. By default they stay in memory.
            slots: Which of a batch's to record: an index, a list of them, or a mask.
            where: Keeps only the replays for which it returns true.
            last: Keeps only so many in memory: the latest.
        """
        return Recording(self._episodes, slots, where, folder, last)

    def close(self) -> None:
        """End any recording."""
        self._episodes.use_tapes(None)

    def _draw(self, battle: NDArray[Any]) -> Frame:
        if self.render_mode == "ansi":
            return draw_text(typed(battle, Battle)[0], self._episodes.lineup)
        return self._renderer.draw(battle)


class Frames(Sequence[Frame]):
    """A frame for each battle as it stood at `render()`, drawn only when it is asked for."""

    def __init__(self, env: Interface, battles: NDArray[Any]) -> None:
        self._draw, self._battles = env._draw, copied(battles)

    def __len__(self) -> int:
        return len(self._battles)

    @overload
    def __getitem__(self, index: int) -> Frame: ...
    @overload
    def __getitem__(self, index: slice) -> list[Frame]: ...
    def __getitem__(self, index: int | slice) -> Frame | list[Frame]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[one] for one in chosen]
        return self._draw(self._battles[chosen : chosen + 1])
