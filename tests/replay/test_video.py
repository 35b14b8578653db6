import base64
import io
import re
import tracemalloc

import av
import gymnasium as gym
import numpy as np
import pytest
from PIL import Image, ImageSequence

import tankarena
from tankarena import Video
from tankarena.jit import typed
from tankarena.render.motion import between
from tankarena.sim.state import Battle
from tests.envs.helpers import field_of, place
from tests.replay.helpers import short_replay


def decoded(source):
    with av.open(source) as container:
        frames = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
        return frames, container.streams.video[0].average_rate


def error(one, other):
    return np.abs(one.astype(int) - other).mean()


def test_an_mp4_holds_the_range_at_30_frames_a_second(tmp_path):
    replay = short_replay()
    replay.video(start=20, stop=50).save(tmp_path / "a.mp4")
    frames, rate = decoded(tmp_path / "a.mp4")
    assert (len(frames), rate) == (61, 30)
    pictures = {tick: replay.at(tick).picture() for tick in range(15, 56)}
    for tick in (20, 37, 50):
        errors = {at: error(frames[2 * (tick - 20)], picture) for at, picture in pictures.items()}
        assert min(errors, key=errors.get) == tick
        assert errors[tick] < 4


def test_a_gif_keeps_the_pace(tmp_path):
    video = short_replay().video(size=256, fps=25, speed=2, stop=60, hud=False)
    video.save(tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        frames = [
            (np.array(f.convert("RGB")), f.info["duration"]) for f in ImageSequence.Iterator(gif)
        ]
    assert sum(duration for _, duration in frames) == 2040
    assert error(frames[-1][0], short_replay().at(60).picture(256, hud=False)) < 0.5


def test_things_glide_between_ticks():
    timeline, moved = short_replay().timeline, set()
    for tick in range(timeline.ticks):
        before, after = timeline.staged(tick), timeline.staged(tick + 1)
        halfway = typed(between(before, after, 0.5), Battle)[0]
        for table, there in (("tanks", "alive"), ("shells", "live")):
            both = (before[table][there] & after[table][there])[0] > 0
            for axis in "xy":
                ends = np.array([before[table][axis][0], after[table][axis][0]])[:, both]
                assert (
                    abs(getattr(getattr(halfway, table), axis)[both] - ends.mean(axis=0)) <= 0.5
                ).all()
                moved |= {table} if np.ptp(ends, axis=0).any() else set()
    assert moved == {"tanks", "shells"}
    frames = list(short_replay().video(size=256, hud=False, stop=20))
    assert len({frame.tobytes() for frame in frames}) == len(frames) == 41


def test_a_view_shows_nothing_that_its_tank_does_not_see():
    def picture(view, **enemy):
        field = field_of((7, 12, "%"))
        env = tankarena.BatchEnv(
            "Duel",
            maps=field,
            rules={"sight_radius": 80},
            render_mode="rgb_array",
            render_view=view,
        )
        env.reset(seed=0)
        place(env, 0, x=112, y=240)
        place(env, 1, **enemy)
        env.step([[0, 5 * (enemy["y"] < 100)]])
        return env.render()[0].tobytes()

    unseen = [{"x": 112, "y": 192}, {"x": 0, "y": 0}, {"x": 200, "y": 50}]
    assert len({picture("red_0", **enemy) for enemy in unseen}) == 1
    assert len({picture(None, **enemy) for enemy in unseen}) == 3
    assert picture("red_0", x=80, y=200) != picture("red_0", **unseen[0])


def test_a_mosaic_has_each_battle_and_holds_those_that_have_ended():
    replays = [
        short_replay(),
        tankarena.play("Duel", seed=0, rules={"duration": 1}),
        short_replay(),
    ]
    *_, last = Video(replays, size=64, hud=False, stop=40)
    ends = [replay.at(min(40, replay.ticks)).picture(64, hud=False) for replay in replays]
    assert (last == tankarena.mosaic(ends, ["hunter"] * 3)).all()


def test_memory_does_not_grow_with_the_length(tmp_path):
    def peak(speed):
        tracemalloc.start()
        short_replay().video(size=256, speed=speed, stop=40).save(tmp_path / "a.mp4")
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(1)
    assert peak(0.2) < 1.2 * peak(1)


def test_an_interrupted_encoding_leaves_the_old_file(tmp_path, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    (tmp_path / "a.mp4").write_bytes(b"old")
    monkeypatch.setattr("tankarena.replay.video.between", interrupted)
    with pytest.raises(KeyboardInterrupt):
        short_replay().video().save(tmp_path / "a.mp4")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_notebook_gets_a_player_with_the_video_in_it():
    replay = tankarena.play("Duel", seed=0, rules={"duration": 1})
    (content,) = re.fullmatch(
        r'<video controls .*base64,(.*)"></video>', replay._repr_html_()
    ).groups()
    assert len(decoded(io.BytesIO(base64.b64decode(content)))[0]) == 31 + 60
    assert replay.at(3)._repr_png_().startswith(b"\x89PNG")


@pytest.mark.filterwarnings("ignore")
def test_gymnasiums_record_video_works(tmp_path):
    pytest.importorskip("moviepy", reason="Gymnasium's RecordVideo needs moviepy")
    env = gym.make("tankarena/Duel-v0", render_mode="rgb_array", rules={"duration": 2})
    env = gym.wrappers.RecordVideo(env, str(tmp_path / "videos"))
    env.reset(seed=0)
    while not env.step(1)[2]:
        pass
    last = env.unwrapped.render()
    env.close()
    frames, rate = decoded(tmp_path / "videos/rl-video-episode-0.mp4")
    assert (len(frames), rate) in [(30, 15), (31, 15)]  # moviepy rounds the duration
    assert error(frames[-1], last) < 8


def test_a_skipping_envs_frame_rate_suits_write_video(tmp_path):
    env = gym.make("tankarena/Duel-v0", render_mode="rgb_array", frame_skip=4, render_size=64)
    env.reset()
    tankarena.write_video(tmp_path / "a.mp4", [env.render()] * 9, env.metadata["render_fps"])
    assert decoded(tmp_path / "a.mp4")[1] == 3.75


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": 181}, "start must be"),
        ({"start": 9, "stop": 8}, "stop must be"),
        ({"speed": 0}, "speed must be"),
        ({"fps": 0}, "fps must be"),
        ({"size": 10}, "size must be"),
        ({"view": "red"}, "Did you mean 'red_"),
    ],
)
def test_wrong_options_are_refused_before_any_frame(options, message):
    with pytest.raises(ValueError, match=message):
        short_replay().video(**options)


@pytest.mark.parametrize("count", [0, 65])
def test_a_mosaic_has_a_limit(count):
    with pytest.raises(ValueError, match="1 to 64 replays"):
        Video([short_replay()] * count)
