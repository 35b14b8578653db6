"""Remake every picture in the docs: `make pictures`."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from PIL import Image

import tankarena
from tankarena import analysis
from tankarena.art.images import enlarged
from tankarena.maps import builtin_names
from tankarena.maps.picture import contact_sheet

PICTURES = Path(__file__).with_name("pictures")


def battle() -> None:
    """Twelve seconds of a 3 v 3 battle."""
    replay = tankarena.play("Teams", "veteran", "hunter", maps="islands-1", seed=0)
    replay.video(fps=25, stop=12 * 15).save(PICTURES / "battle.gif")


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
        replay = tankarena.play(name, maps=field, seed=0)
        frames.append((name, replay.at(15 * seconds - 1).picture()))
    save("scenarios", contact_sheet(frames, 4))


def observations() -> None:
    """One moment as a spectator sees it, and as red_0's pixels and grid."""
    moment = tankarena.play("Flags", maps="islands-2", seed=0).at(15 * 9)

    def seen(observation: str | dict) -> tuple[tuple[str, ...], np.ndarray]:
        env = tankarena.BatchEnv("Flags", observation=observation)
        return env.channels, env.restore(moment)[0][0, 0]

    channels, planes = seen("grid")
    tiles = {
        "render()": moment.picture(256, hud=False),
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


def plots() -> None:
    """Four plots of 200 Duels on one map."""
    replays = tankarena.evaluate(
        "learned", "Duel", "veteran", episodes=200, maps="defense-1"
    ).replays()
    figure, axes = plt.subplots(2, 2, figsize=(11, 9), layout="constrained")
    analysis.plot_presence(replays, "learned", axes[0, 0])
    analysis.plot_deaths(replays, "veteran", axes[0, 1])
    analysis.plot_destruction(replays, axes[1, 0])
    analysis.plot_paths(replays[0], ax=axes[1, 1])
    figure.savefig(PICTURES / "analysis.png", dpi=80)


def curves() -> None:
    """The measured learning curves, from the tables that the runs wrote."""
    table = pd.read_csv(Path(__file__).with_name("curves.csv"))
    figure, axes = plt.subplots(1, 3, figsize=(12, 3.4), sharey=True, layout="constrained")
    for ax, (run, points) in zip(axes, table.groupby("run", sort=False), strict=True):
        lines = "seed" if points["seed"].nunique() > 1 else "opponent"
        for name, line in points.groupby(lines):
            ax.plot(
                line["minutes"],
                100 * line["wins"],
                label=f"seed {name}" if lines == "seed" else name,
            )
        ax.set(title=run, xlabel="minutes of training", ylim=(0, 101))
        ax.grid(alpha=0.3)
        ax.legend(loc="lower right")
    axes[0].set_ylabel("wins while training, %")
    figure.savefig(PICTURES / "curves.png", dpi=90)


def save(name: str, picture: np.ndarray) -> None:
    """Write a PNG."""
    Image.fromarray(picture).save(PICTURES / f"{name}.png", optimize=True)


if __name__ == "__main__":
    battle()
    maps()
    scenarios()
    observations()
    ladder()
    plots()
    curves()
