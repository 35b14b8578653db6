"""Smooth video of a replay, or of many side by side."""

import base64
import functools
import itertools
import math
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tankarena.art.contact_sheet import mosaic, refilled
from tankarena.art.images import Image
from tankarena.checks import number, whole_number
from tankarena.progress import progress_bar
from tankarena.render import write_video
from tankarena.render.motion import between
from tankarena.render.video import MAX_FPS
from tankarena.replay.replay import FilePath, Replay, Replays, each_replay
from tankarena.sim.constants import TICKS_PER_SECOND

MAX_BATTLES = 64
MAX_SIDE = 4096  # pixels, across a mosaic's fields

_LINGER = 2  # seconds for which the result stays


class Video:
    """Frames that are drawn as they are needed. In a notebook it shows as a player.

    Args:
        replays: A replay or its file; or, for a mosaic, a list or a folder of up to 64.
        size: A field's side in pixels: by default 512, or 256 in a mosaic.
        fps: Frames a second. Tanks and shells glide between ticks.
        speed: Seconds of battle in a second of video.
        start: The first tick.
        stop: The last tick. By default the video runs to the end, and holds the result for 2 s.
        view: The name of a seat, to show only what that tank saw.
        hud: Whether to show the clock and the score.
        columns: A mosaic's. By default it is square.
    """

    def __init__(
        self,
        replays: Replays,
        *,
        size: int | None = None,
        fps: int = 30,
        speed: float = 1,
        start: int = 0,
        stop: int | None = None,
        view: str | None = None,
        hud: bool = True,
        columns: int | None = None,
    ) -> None:
        self._replays = list(itertools.islice(each_replay(replays), MAX_BATTLES + 1))
        count = len(self._replays)
        if not 1 <= count <= MAX_BATTLES:
            raise ValueError(f"A video shows 1 to {MAX_BATTLES} replays.")
        self._columns = math.ceil(math.sqrt(count))
        if columns is not None:
            self._columns = min(whole_number("columns", columns, 1, MAX_BATTLES), count)
        across = max(self._columns, math.ceil(count / self._columns))
        size = (512 if count == 1 else 256) if size is None else size
        size = whole_number("size", size, 64, min(2048, MAX_SIDE // across))
        self._renderers = [replay.renderer(size, hud, view) for replay in self._replays]

        self.fps = whole_number("fps", fps, 1, MAX_FPS)
        last = max(replay.ticks for replay in self._replays)
        self._start = whole_number("start", start, 0, last)
        self._stop = last if stop is None else whole_number("stop", stop, self._start, last)
        self._pace = number("speed", speed, 0.01, 100) * TICKS_PER_SECOND / self.fps  # in ticks
        moving = math.ceil(round((self._stop - self._start) / self._pace, 6))
        self._length = moving + 1 + (_LINGER * self.fps if stop is None else 0)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Image]:
        films = [self._film(index) for index in range(len(self._replays))]
        if len(films) == 1:
            yield from films[0]
            return
        sheet = None
        for pictures in zip(*films, strict=True):
            if sheet is None:
                sheet = mosaic(pictures, [*map(_caption, self._replays)], self._columns)
            yield refilled(sheet, pictures)

    def _film(self, index: int) -> Iterator[Image]:
        timeline, draw = self._replays[index].timeline, self._renderers[index].draw
        staged, last = functools.lru_cache(2)(timeline.staged), min(self._stop, timeline.ticks)
        for frame in range(len(self)):
            time = min(round(self._start + frame * self._pace, 6), last)
            battle, share = staged(int(time)), time % 1
            yield draw(between(battle, staged(int(time) + 1), share) if share else battle)

    def save(self, path: FilePath, progress: bool = True) -> None:
        """Write an .mp4 or a .gif. An existing file is replaced only when this one is complete."""
        with progress_bar(self, "frames", progress, leave=False) as frames:
            write_video(path, frames, self.fps)

    def _repr_html_(self) -> str:
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := Path(folder, "video.mp4"), progress=False)
            content = base64.b64encode(path.read_bytes()).decode()
        style = "max-width: 100%; image-rendering: pixelated"
        return f'<video controls style="{style}" src="data:video/mp4;base64,{content}"></video>'

    def __repr__(self) -> str:
        return f"<Video: {len(self):,} frames, {len(self) / self.fps:.1f} s>"


def _caption(replay: Replay) -> str:
    return " v ".join(dict.fromkeys(replay.players.values()))
