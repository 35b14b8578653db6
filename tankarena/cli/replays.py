"""`tankarena video`, `tankarena verify` and `tankarena stream`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tankarena.replay import Replay, ReplayError, Video
from tankarena.replay.replay import files_of

Files = Annotated[list[Path], Argument(help="Replay files, or folders of them.")]


def video(
    replays: Files,
    output: Annotated[Path, Option("--output", "-o", help="The .mp4 or .gif file to write.")],
    size: Annotated[
        int | None, Option(help="A field's side in pixels.", show_default="512; 256 in a mosaic")
    ] = None,
    fps: Annotated[int, Option(help="Frames a second.")] = 30,
    speed: Annotated[float, Option(help="Seconds of battle in a second of video.")] = 1,
    start: Annotated[int, Option(help="The first tick. A second has 15.")] = 0,
    stop: Annotated[int | None, Option(help="The last tick.", show_default="the end")] = None,
    view: Annotated[str | None, Option(help="Show only what this seat saw: red_0.")] = None,
    hud: Annotated[bool, Option(help="Show the clock and the score.")] = True,
    columns: Annotated[int | None, Option(help="A mosaic's.", show_default="square")] = None,
) -> None:
    """Make a video of a replay, or a mosaic of up to 64."""
    Video(
        replays, size=size, fps=fps, speed=speed, start=start, stop=stop, view=view, hud=hud,
        columns=columns,
    ).save(output)  # fmt: skip
    typer.echo(f"Wrote {output}")


def verify(replays: Files) -> None:
    """Play replays again, and check that every state comes out as it is stored."""
    paths, failures = [path for given in replays for path in files_of(given)], 0
    for path in paths:
        try:
            Replay.load(path).verify()
        except (ReplayError, OSError) as error:
            failures += 1
            typer.echo(error if str(path) in str(error) else f"{path}: {error}", err=True)
    if failures:
        raise ReplayError(f"{failures:,} of {len(paths):,} did not verify.")
    typer.echo(f"Verified {len(paths):,} of {len(paths):,}.")


def stream(
    replay: Annotated[Path, Argument(help="A replay file.")],
    output: Annotated[Path, Option("--output", "-o", help="The .jsonl file to write.")],
) -> None:
    """Write a replay's state stream: the map, and then each tick's changes."""
    Replay.load(replay).save_stream(output)
    typer.echo(f"Wrote {output}")
