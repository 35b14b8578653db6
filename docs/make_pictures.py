"""Remake every picture in the docs: `make pictures`."""

import itertools
from pathlib import Path

import numpy as np
from PIL import Image

import tankarena
from tankarena.cli.run import film
from tankarena.maps import builtin_names

PICTURES = Path(__file__).with_name("pictures")


def battle() -> None:
    """Fifteen seconds of a 3 v 3 battle."""
    env = tankarena.BatchEnv(
        "Teams", maps="islands-1", seats={"all": "hunter"}, render_mode="rgb_array"
    )
    env.reset(seed=0)
    tankarena.write_video(PICTURES / "battle.gif", itertools.islice(film(env), 15 * 15))


def maps() -> None:
    """The built-in maps, side by side."""
    frames = []
    for name in builtin_names():
        env = tankarena.BatchEnv(
            "Teams", maps=name, render_mode="rgb_array", render_size=256, render_hud=False
        )
        env.reset(seed=0)
        frames.append(np.pad(env.render()[0], ((4, 4), (4, 4), (0, 0))))
    Image.fromarray(np.hstack(frames)).save(PICTURES / "maps.png", optimize=True)


if __name__ == "__main__":
    battle()
    maps()
