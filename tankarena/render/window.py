"""A live window on the desktop. All the envs of a process share it."""

import os
import time
import warnings
from typing import Any

from tankarena.art.images import Image
from tankarena.checks import import_extra


class Window:
    """Shows pictures at a steady rate. Once its user has closed it, it shows and waits no more."""

    def __init__(self, title: str, fps: float) -> None:
        _pygame()
        self._title, self._period = title, 1 / fps
        self._due = 0.0
        self._is_open = self._was_dismissed = False

    def show(self, picture: Image) -> None:
        """Wait until the next frame is due, and show it, scaled to fit."""
        if self._was_dismissed:
            return
        pygame, size = _pygame(), picture.shape[1::-1]
        if not self._is_open or pygame.display.get_surface() is None:
            self._open(size)
        if any(event.type == pygame.QUIT for event in pygame.event.get()):
            self.close()
            self._was_dismissed = True
            return
        screen, image = pygame.display.get_surface(), pygame.image.frombuffer(picture, size, "RGB")
        place = image.get_rect().fit(screen.get_rect())
        screen.fill("black")
        screen.blit(pygame.transform.scale(image, place.size), place)
        time.sleep(min(max(self._due - time.monotonic(), 0), self._period))
        self._due = time.monotonic() + self._period
        pygame.display.flip()

    def close(self) -> None:
        """Take it off the desktop."""
        if self._is_open:
            _pygame().display.quit()
        self._is_open = False

    def _open(self, size: tuple[int, ...]) -> None:
        display = _pygame().display
        display.init()
        if display.get_driver() in ("offscreen", "dummy") and "SDL_VIDEODRIVER" not in os.environ:
            warnings.warn(
                'There is no desktop for render_mode="human". Use "rgb_array", or tankarena serve.',
                stacklevel=1,
            )
        display.set_mode(size, _pygame().RESIZABLE)
        display.set_caption(self._title)
        self._is_open = True


def _pygame() -> Any:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")  # or SIGTERM would only close the window
    return import_extra("pygame", "window", 'render_mode="human"')
