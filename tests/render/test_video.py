import mmap
import multiprocessing
import tracemalloc
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from tankarena.render import write_video

STATM = Path("/proc/self/statm")

either_format = pytest.mark.parametrize("name", ["match.mp4", "match.gif"])


def film(length, height=48, width=64):
    """Yield a square crossing coloured stripes, in one array that is drawn over each time."""
    frame = np.empty((height, width, 3), np.uint8)
    for index in range(length):
        frame[:16], frame[16:32], frame[32:] = (240, 56, 60), (61, 140, 255), (40, 200, 60)
        frame[8:24, 2 * index % 48 :][:, :16] = 255, 224, 102
        yield frame


def read_gif(path):
    with Image.open(path) as gif:
        assert gif.info["loop"] == 0
        shown = [
            (np.array(f.convert("RGB")), f.info["duration"]) for f in ImageSequence.Iterator(gif)
        ]
    return tuple(zip(*shown, strict=True))


def test_an_mp4_plays_back_its_frames(tmp_path):
    path = tmp_path / "match.MP4"
    write_video(path, film(30))
    with av.open(path) as container:
        stream = container.streams.video[0]
        codec = stream.codec_context
        assert (codec.name, codec.pix_fmt, stream.average_rate) == ("h264", "yuv420p", 15)
        assert (codec.colorspace, codec.color_primaries, codec.color_range) == (1, 1, 1)  # BT.709
        assert container.duration == 2 * av.time_base
        for decoded, source in zip(container.decode(stream), film(30), strict=True):
            assert np.abs(decoded.to_ndarray(format="rgb24").astype(int) - source).mean() < 3
    data = path.read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_an_mp4_pads_odd_sides(tmp_path):
    write_video(tmp_path / "match.mp4", film(2, height=47, width=65))
    with av.open(tmp_path / "match.mp4") as container:
        assert [(f.height, f.width) for f in container.decode(video=0)] == [(48, 66)] * 2


def test_a_gif_plays_back_its_frames_exactly(tmp_path):
    frames = [frame.copy() for frame in film(5, height=47)]
    frames.append(frames[-1])
    write_video(tmp_path / "match.Gif", frames)
    assert np.array_equal(read_gif(tmp_path / "match.Gif")[0], frames)


def test_a_gif_approximates_more_colours_than_it_can_hold(tmp_path):
    ramp = np.dstack([*np.indices((64, 64)) * 4, np.zeros((64, 64))]).astype(np.uint8)
    write_video(tmp_path / "match.gif", [ramp])
    assert np.abs(read_gif(tmp_path / "match.gif")[0][0].astype(int) - ramp).mean() < 4


@pytest.mark.parametrize("fps", [1, 15, 30, 60, 240])
def test_a_gif_lasts_as_long_as_it_should(tmp_path, fps):
    write_video(tmp_path / "match.gif", film(2 * fps), fps)
    _, delays = read_gif(tmp_path / "match.gif")
    assert sum(delays) == pytest.approx(2000, abs=10)
    assert min(delays) >= 20


@either_format
def test_frames_are_not_held(tmp_path, name):
    write_video(tmp_path / name, film(1))  # loads the codec
    tracemalloc.start()
    try:
        write_video(tmp_path / name, (frame.copy() for frame in film(200, 128, 128)))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 30 * 128 * 128 * 3


def resident_growth(path):
    """How many bytes the process gains from a video's 300th frame to its 1,200th."""
    pages = []

    def watched():
        for frame in film(1200, 256, 256):
            pages.append(int(STATM.read_text().split()[1]))
            yield frame.copy()

    write_video(path, watched())
    return (pages[-1] - pages[300]) * mmap.PAGESIZE


@pytest.mark.slow
@pytest.mark.skipif(not STATM.exists(), reason="needs Linux's /proc")
@either_format
def test_the_codecs_own_memory_stays_flat_too(tmp_path, name):
    """tracemalloc misses what C libraries allocate. A new process has no freed heap to hide it."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(resident_growth, [tmp_path / name]) < 100 * 256 * 256 * 3


@either_format
def test_an_interruption_leaves_the_old_file(tmp_path, name):
    def interrupted():
        yield from film(3)
        raise KeyboardInterrupt

    path = tmp_path / name
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        write_video(path, interrupted())
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "fps", "error", "message"),
    [
        ("match.avi", 15, ValueError, "Choose from: .mp4, .gif"),
        ("missing/match.mp4", 15, FileNotFoundError, "folder does not exist"),
        ("match.gif", 0, ValueError, "fps must be"),
    ],
)
def test_bad_arguments_are_refused_before_any_frame_is_read(tmp_path, name, fps, error, message):
    frames = film(1)
    with pytest.raises(error, match=message):
        write_video(tmp_path / name, frames, fps)
    assert len(list(frames)) == 1


@either_format
@pytest.mark.parametrize(
    ("frames", "message"),
    [
        ([], "no frames"),
        ([*film(1), *film(1, width=66)], "Frame 1 has shape"),
        ([np.zeros((8, 8, 3))], "must be a uint8 array"),
        ([np.zeros((8, 8), np.uint8)], "must be a uint8 array"),
    ],
)
def test_bad_frames_are_refused(tmp_path, name, frames, message):
    with pytest.raises(ValueError, match=message):
        write_video(tmp_path / name, frames)
    assert not list(tmp_path.iterdir())
