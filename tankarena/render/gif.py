"""Looping GIFs, written a frame at a time. Pillow's own `save_all` would hold them all."""

import struct
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tankarena.art.images import Image

_LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_TRAILER = b";"
_KEEP_FRAME = 1  # the disposal method that draws the next frame over this one
_UNCHANGED = 255  # the transparent colour
_SHORTEST_DELAY = 2  # hundredths of a second: viewers stretch shorter ones to ten


def write_gif(path: Path, frames: Iterable[Image], shape: tuple[int, ...], fps: float) -> None:
    """Write frames of this (height, width). Above 50 fps some are skipped to keep the pace."""
    shown, elapsed = None, 0
    with path.open("wb") as file:
        file.write(b"GIF89a" + struct.pack("<HH3x", shape[1], shape[0]) + _LOOP_FOREVER)
        for count, frame in enumerate(frames, 1):
            # Rounding the running time, not each delay, keeps errors from adding up.
            delay = round(100 * count / fps) - elapsed
            if shown is None or delay >= _SHORTEST_DELAY:
                delay = max(delay, _SHORTEST_DELAY)
                file.writelines(_encode(frame, _changes(frame, shown), delay))
                shown, elapsed = frame.copy(), elapsed + delay
        file.write(_TRAILER)


def _changes(frame: Image, shown: Image | None) -> NDArray[np.bool_]:
    if shown is None:
        return np.ones(frame.shape[:2], bool)
    differs = frame != shown
    changed: NDArray[np.bool_] = differs[..., 0] | differs[..., 1] | differs[..., 2]
    if not changed.any():
        changed[0, 0] = True  # a frame cannot be empty
    return changed


def _encode(frame: Image, changed: NDArray[np.bool_], delay: int) -> list[bytes]:
    """Encode the changed pixels alone, with a palette of their own: exact for up to 255 colours."""
    import PIL.GifImagePlugin  # only GIFs need these
    import PIL.Image

    rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
    box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    colours = PIL.Image.fromarray(frame[box][changed[box]][None]).quantize(_UNCHANGED)
    indices = np.full(changed[box].shape, _UNCHANGED, np.uint8)
    indices[changed[box]] = np.asarray(colours)[0]
    patch = PIL.Image.fromarray(indices)
    patch.putpalette(bytes(colours.getpalette() or ()).ljust(3 * 256, b"\0"))
    return PIL.GifImagePlugin.getdata(
        patch,
        offset=(int(columns[0]), int(rows[0])),
        duration=10 * delay,
        disposal=_KEEP_FRAME,
        transparency=_UNCHANGED,
        include_color_table=True,
    )
