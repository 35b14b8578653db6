"""Collects the replays of an env's episodes."""

import collections
import os
from collections.abc import Callable
from pathlib import Path
from typing import Self

from numpy.typing import ArrayLike

from tankarena.checks import whole_number
from tankarena.envs.episodes import Episodes
from tankarena.files import checked_folder
from tankarena.replay import Replay
from tankarena.replay.file import SUFFIX


class Recording:
    """What an env's `record` returns. Use it in a `with`, or `close` it.

    Attributes:
        paths: The files that it has saved.
    """

    def __init__(
        self,
        episodes: Episodes,
        slots: ArrayLike | None,
        where: Callable[[Replay], object] | None,
        folder: str | os.PathLike[str] | None,
        last: int | None,
    ) -> None:
        if where is not None and not callable(where):
            raise ValueError(f"where must be a function of a replay, not {where!r:.60}.")
        if last is not None and folder is not None:
            raise ValueError("Give last or folder, not both: a recording never deletes files.")
        most = None if last is None else whole_number("last", last, 1, 1 << 31)
        self._episodes, self._where = episodes, where
        self._folder = None if folder is None else checked_folder(folder)
        self._kept: collections.deque[Replay] = collections.deque(maxlen=most)
        self.paths: list[Path] = []
        self._tapes = episodes.new_tapes(slots, self._keep)
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)
        episodes.use_tapes(self._tapes)

    @property
    def replays(self) -> list[Replay]:
        """Those that it has kept so far, in the order in which they ended."""
        return [*map(Replay.load, self.paths), *self._kept]

    def close(self) -> None:
        """Stop, and keep the episodes in progress as far as they have got."""
        if self._episodes.tapes is self._tapes:
            self._episodes.use_tapes(None)
        self._save()

    def _keep(self, replay: Replay) -> None:
        if not self._where or self._where(replay):
            self._kept.append(replay)
            self._save()

    def _save(self) -> None:
        """A replay that cannot be saved stays in memory, until the next try."""
        while self._folder and self._kept:
            path = self._folder / f"{len(self.paths):06}-{self._kept[0].id}{SUFFIX}"
            self._kept[0].save(path)
            self.paths.append(path)
            self._kept.popleft()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
