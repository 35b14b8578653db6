"""Remake every picture in the docs: `make pictures`."""

import itertools
from pathlib import Path

import numpy as np
from PIL import Image

import tankarena
from tankarena.art.images import enlarged
from tankarena.cli.run import film
from tankarena.maps import builtin_names
from tankarena.maps.picture import contact_sheet

PICTURES = Path(__file__).with_name("pictures")


def battle() -> None:
    """Fifteen seconds of a 3 v 3 battle."""
    env = tankarena.BatchEnv(
        "Teams", maps="islands-1", seats={"all": "hunter"}, render_mode="rgb_array"
    )
    env.reset(seed=0)
    tankarena.write_video(PICTURES / "battle.gif", itertools.islice(film(env), 15 * 15))


def maps() -> None:
    """The named maps, and the first six of each style in the train pool."""
    named = tankarena.find_maps(builtin_names())
    generated = sorted(tankarena.find_maps("train")[:24], key=lambda field: str(field.style))
    for name, fields, columns in (("maps", named, 4), ("generated", generated, 6)):
        save(name, contact_sheet([(field.name, field.picture(256)) for field in fields], columns))


MOMENTS = {  # a map, and the seconds to play on it
    "Targets": ("open-3", 3),
    "Duel": ("islands-3", 4),
    "Battle": ("hide-and-seek-4", 21),
    "Blitz": ("open-2", 4),
    "Teams": ("defense-4", 24),
    "Siege": ("defense-2", 25),
    "Flags": ("open-4", 8),
    "Arcade": ("defense-1", 42),
}


def scenarios() -> None:
    """A moment of each scenario, played by bots."""
    frames = []
    for name, (field, seconds) in MOMENTS.items():
        seats = {"red": "hunter"} if tankarena.SCENARIOS[name].opponent else {"all": "hunter"}
        env = tankarena.BatchEnv(name, maps=field, seats=seats, render_mode="rgb_array")
        env.reset(seed=0)
        *_, frame = itertools.islice(film(env), 15 * seconds)
        frames.append((name, frame))
    save("scenarios", contact_sheet(frames, 4))


def observations() -> None:
    """One moment as a spectator sees it, and as red_0's pixels and grid."""
    bots = tankarena.BatchEnv(
        "Flags", maps="islands-2", seats={"all": "hunter"}, render_mode="rgb_array",
        render_size=256, render_hud=False,
    )  # fmt: skip
    bots.reset(seed=0)
    *_, frame = itertools.islice(film(bots), 15 * 9)

    def seen(observation: str | dict) -> tuple[tuple[str, ...], np.ndarray]:
        env = tankarena.BatchEnv("Flags", observation=observation)
        return env.channels, env.restore(bots.snapshot())[0][0, 0]

    channels, planes = seen("grid")
    tiles = {
        "render()": frame,
        "pixels": seen("pixels")[1],
        "pixels, centred, span 128": seen({"kind": "pixels", "centred": True, "span": 128})[1],
    }
    for name in ("water", "brick", "wall", "enemy", "gauges"):
        tiles[f"grid: {name}"] = np.dstack([40 + 200 * planes[channels.index(name)]] * 3)
    pictures = [(name, enlarged(tile, 256 // len(tile))) for name, tile in tiles.items()]
    save("observations", contact_sheet(pictures, 4))


def ladder() -> None:
    """A tournament of all bots in Duel."""
    figure = tankarena.tournament(list(tankarena.BOTS), "Duel").plot().figure
    figure.savefig(PICTURES / "ladder.png", dpi=100)


def save(name: str, picture: np.ndarray) -> None:
    """Write a PNG."""
    Image.fromarray(picture).save(PICTURES / f"{name}.png", optimize=True)


if __name__ == "__main__":
    battle()
    maps()
    scenarios()
    observations()
    ladder()
