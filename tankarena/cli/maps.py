"""`tankarena maps`: look at, check, generate and import maps."""

import math
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tankarena.checks import whole_number
from tankarena.envs.scenarios import SCENARIOS, find_scenario
from tankarena.files import atomic_path, checked_target
from tankarena.maps import STYLES, Map, MapError, builtin_names, find_maps, generate_map, load_pool
from tankarena.maps.catalog import files_in
from tankarena.maps.fitness import shortcoming
from tankarena.maps.picture import contact_sheet, png_bytes
from tankarena.maps.pools import POOL_NAMES
from tankarena.maps.reading import read_wave
from tankarena.progress import progress_bar
from tankarena.sim.arenas import misfit

app = typer.Typer(help="Look at, check, generate and import maps.", no_args_is_help=True)

MAX_GENERATED = 100_000
MAX_PICTURED = 256

_SOURCES = "Names, pools, files or folders."
Picture = Annotated[Path | None, Option(help="A .png file to draw the maps in.")]
Force = Annotated[bool, Option("--force", help="Replace map files that exist.")]
Output = Annotated[
    Path, Option("--output", "-o", help="A folder or, for one map, a .json file to write.")
]


@app.command("list")
def list_maps(
    sources: Annotated[
        list[str] | None, Argument(help=_SOURCES, show_default="the named maps")
    ] = None,
    picture: Picture = None,
) -> None:
    """List maps, with their ids and the scenarios that they fit."""
    maps = find_maps(sources or builtin_names())
    _draw(maps, picture)
    width = max(len(_printable(field.name)) for field in maps)
    for field in maps:
        name, style = _printable(field.name), field.style or ""
        typer.echo(f"{name:<{width}}  {style:<13}  {field.id}  {_fits(field)}")
    if not sources:
        pools = (f"{name} ({len(load_pool(name)):,} maps)" for name in POOL_NAMES)
        typer.echo(f"Pools: {', '.join(pools)}")


@app.command()
def show(
    source: Annotated[str, Argument(help="A map's name or file.")],
    picture: Annotated[Path | None, Option(help="A .png file to draw the map in.")] = None,
) -> None:
    """Draw a map in the terminal."""
    maps = find_maps(source)
    if len(maps) > 1:
        raise ValueError(f"{source} holds {len(maps):,} maps. See them with: maps list --picture")
    _draw(maps, picture)
    typer.echo(maps[0].ansi())
    typer.echo(f"{_printable(maps[0].name)} ({maps[0].id}) fits {_fits(maps[0])}")


@app.command()
def check(
    sources: Annotated[list[str], Argument(help=_SOURCES)],
    scenario: Annotated[
        list[str] | None, Option(help="A scenario that each map must fit. May be repeated.")
    ] = None,
) -> None:
    """Say what is wrong with each map, or what it fits. Fails if any is broken."""
    required = [find_scenario(name) for name in scenario or []]
    faults = 0
    for source in _unfolded(sources):
        try:
            maps = find_maps(source)
        except ValueError as error:
            typer.echo(f"broken: {error}")
            faults += 1
            continue
        for field in maps:
            label = _printable(str(source) if len(maps) == 1 else field.name)
            unfit = any(misfit(field, one.needs) for one in required)
            typer.echo(f"{'unfit' if unfit else 'valid'}: {label} fits {_fits(field)}")
            _explain(field)
            faults += unfit
    if faults:
        sys.exit(f"tankarena: {faults} did not pass.")


@app.command()
def generate(
    style: Annotated[str, Argument(help=f"One of {', '.join(STYLES)}.")],
    seed: Annotated[int, Option(help="The first map's seed.")] = 0,
    count: Annotated[int, Option(help="How many maps, with one seed after another.")] = 1,
    output: Output = Path(),
    picture: Picture = None,
    force: Force = False,
) -> None:
    """Generate maps, and write them as JSON."""
    seeds = range(seed, seed + whole_number("--count", count, 1, MAX_GENERATED))
    maps = [generate_map(style, each) for each in progress_bar(seeds, "maps", True, leave=False)]
    _write(maps, _paths([field.name for field in maps], output), picture, force)


@app.command("import")
def import_stages(
    stages: Annotated[list[Path], Argument(help="Stage files, or folders of them.")],
    output: Output = Path(),
    picture: Picture = None,
    force: Force = False,
) -> None:
    """Turn other games' stage files into JSON maps, to edit. Envs also take them as they are."""
    paths = [Path(path) for path in _unfolded(stages)]
    maps, waves = [Map.load(path) for path in paths], [_wave_of(path) for path in paths]
    targets = _paths([path.stem for path in paths], output)
    if same := {path.resolve() for path in paths} & {path.resolve() for path in targets}:
        raise ValueError(f"{min(same)} would be replaced by its own import. Give another --output.")
    _write(maps, targets, picture, force)
    for path, wave in zip(paths, waves, strict=True):
        if wave:
            typer.echo(f'A map holds no wave. For that of {path}: --rule "wave={",".join(wave)}"')


def _unfolded(sources: Sequence[str | Path]) -> list[str | Path]:
    """Replace each folder with its map files, if it has any."""
    unfolded: list[str | Path] = []
    for source in sources:
        is_folder = source not in POOL_NAMES and Path(source).is_dir()
        files = files_in(Path(source)) if is_folder else []
        unfolded += files or [source]
    return unfolded


def _wave_of(path: Path) -> list[str]:
    try:
        return read_wave(path)
    except ValueError as error:
        raise MapError(f"{path}: {error}") from None


def _fits(field: Map) -> str:
    names = [name for name, scenario in SCENARIOS.items() if not misfit(field, scenario.needs)]
    return "every scenario" if len(names) == len(SCENARIOS) else ", ".join(names) or "no scenario"


def _explain(field: Map) -> None:
    for name, scenario in SCENARIOS.items():
        if reason := misfit(field, scenario.needs):
            typer.echo(f"  not {name}: {reason}")
    if advice := shortcoming(field):
        typer.echo(f"  unlike the built-in maps: {advice}")


def _printable(text: str) -> str:
    """Keep a name from steering the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def _draw(maps: Sequence[Map], picture: Path | None) -> None:
    if picture is None:
        return
    checked_target(picture, ".png")
    shown = maps[:MAX_PICTURED]
    if len(maps) == 1:
        image = maps[0].picture()
    else:
        columns = math.ceil(math.sqrt(len(shown)))
        image = contact_sheet([(field.name, field.picture(256)) for field in shown], columns)
    with atomic_path(picture) as draft:
        draft.write_bytes(png_bytes(image))
    note = f", with the first {len(shown)} maps" if len(shown) < len(maps) else ""
    typer.echo(f"Wrote {picture}{note}")


def _paths(stems: Sequence[str], output: Path) -> list[Path]:
    if output.suffix.lower() != ".json":
        return [output / f"{stem}.json" for stem in stems]
    if len(stems) > 1:
        raise ValueError(f"--output must be a folder for {len(stems):,} maps, not {output}.")
    return [output]


def _write(maps: Sequence[Map], paths: Sequence[Path], picture: Path | None, force: bool) -> None:
    """Write each map to its file, or refuse before writing any."""
    for path, times in Counter(paths).items():
        if times > 1:
            raise ValueError(f"{times} maps would be written to {path}. Import them one by one.")
        if path.exists() and not force:
            raise FileExistsError(
                f"{path} exists. Give another --output, or --force to replace it."
            )
    paths[0].parent.mkdir(parents=True, exist_ok=True)
    _draw(maps, picture)
    for field, path in zip(maps, paths, strict=True):
        field.save(path)
    others = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
    typer.echo(f"Wrote {paths[0]}{others}")
