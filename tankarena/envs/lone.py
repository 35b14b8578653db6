"""What the interfaces to a single battle share."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from tankarena.envs.interface import Interface
from tankarena.envs.options import RENDER_MODES, Setup
from tankarena.render.window import Window


class Lone(Interface):
    """One battle. With `render_mode="human"`, each step shows in a window, in real time."""

    metadata = Interface.metadata | {"render_modes": [*RENDER_MODES]}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        title, fps = setup.scenario.env_id, self.metadata["render_fps"]
        self._window = Window(title, fps) if setup.render_mode == "human" else None

    def render(self) -> Any:
        """Return a picture or text, or draw in the window, as `render_mode` says."""
        if self._window:
            return self._window.show(self._renderer.draw(self._episodes.battles()))
        return self._draw(self._episodes.battles()) if self.render_mode else None

    def state(self) -> NDArray[np.float32]:
        """Return the global state, for centralized critics."""
        return self._episodes.state().reshape(-1)

    def close(self) -> None:
        """Close any window, and end any recording."""
        if self._window:
            self._window.close()
        super().close()

    def _drawn(self) -> dict[str, int]:
        """Say who was drawn from each pool."""
        return {role: each.item() for role, each in self._episodes.cast.numbers().items()}

    def _episode_is_over(self) -> ResetNeeded:
        self._episodes.require_start()
        return ResetNeeded("The episode has ended. Call reset() to begin another.")
