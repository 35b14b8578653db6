"""Writes frames to a video file, in the format that its suffix names."""

import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tankarena.art.images import Image
from tankarena.checks import choose, number
from tankarena.files import atomic_path
from tankarena.render.gif import write_gif
from tankarena.render.mp4 import write_mp4
from tankarena.sim.constants import TICKS_PER_SECOND

MAX_FPS = 240

_WRITERS = {".mp4": write_mp4, ".gif": write_gif}
VIDEO_SUFFIXES = list(_WRITERS)


def write_video(
    path: str | os.PathLike[str], frames: Iterable[NDArray[np.uint8]], fps: float = TICKS_PER_SECOND
) -> None:
    """Stream RGB frames of one shape into an .mp4 or a .gif.

    Memory does not grow with the number of frames. An existing file is replaced only when the new
    one is complete.
    """
    write = choose("video suffix", Path(path).suffix.lower(), _WRITERS)
    fps = number("fps", fps, 0.1, MAX_FPS)
    with atomic_path(path) as draft:
        checked = _checked(frames)
        first = next(checked, None)
        if first is None:
            raise ValueError(f"Cannot write {path}: there are no frames.")
        write(draft, itertools.chain([first], checked), first.shape[:2], fps)


def _checked(frames: Iterable[Image]) -> Iterator[Image]:
    shape = None
    for index, frame in enumerate(map(np.asarray, frames)):
        if frame.dtype != np.uint8 or frame.shape[2:] != (3,) or not frame.size:
            raise ValueError(
                f"Frame {index} must be a uint8 array of shape (height, width, 3), "
                f"not {frame.dtype} of shape {frame.shape}."
            )
        shape = shape or frame.shape
        if frame.shape != shape:
            raise ValueError(f"Frame {index} has shape {frame.shape}, but the first had {shape}.")
        yield frame
