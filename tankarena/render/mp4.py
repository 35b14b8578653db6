"""H.264 video, in the form that browsers and phones play."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import numpy as np

from tankarena.art.images import Image

_ENCODER_OPTIONS = {
    "preset": "veryfast",
    "tune": "animation",
    "crf": "18",
    # Untagged, players guess the colours from the size, and often wrongly.
    "colorspace": "bt709",
    "color_primaries": "bt709",
    "color_trc": "iec61966-2-1",  # sRGB
    "color_range": "tv",
}


def write_mp4(path: Path, frames: Iterable[Image], shape: tuple[int, ...], fps: float) -> None:
    """Encode frames of this (height, width). yuv420p needs even sides, so odd ones gain a line."""
    import av  # slow to import
    from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

    height, width = shape
    padding = ((0, height % 2), (0, width % 2), (0, 0))
    reformatter, rate = VideoReformatter(), Fraction(fps).limit_denominator(1001)
    with av.open(str(path), "w", format="mp4", options={"movflags": "+faststart"}) as container:
        stream = container.add_stream("libx264", rate=rate, options=dict(_ENCODER_OPTIONS))
        assert isinstance(stream, av.VideoStream)
        encoder = stream.codec_context
        encoder.height, encoder.width = height + height % 2, width + width % 2
        encoder.pix_fmt = "yuv420p"
        encoder.thread_type = "FRAME"  # so that it encodes while the next frame is made
        for index, pixels in enumerate(frames):
            even = np.pad(pixels, padding, mode="edge") if height % 2 or width % 2 else pixels
            frame = reformatter.reformat(
                av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(even), format="rgb24"),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
                interpolation=Interpolation.AREA,  # colour does not bleed into the next cell
            )
            frame.pts = index
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
