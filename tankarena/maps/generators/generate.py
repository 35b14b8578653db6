"""Turns a style and a seed into a map."""

import re
import zlib
from typing import get_args

from tankarena.checks import MAX_SEED, choose, whole_number
from tankarena.maps.fitness import shortcoming
from tankarena.maps.generators import defense, hide_and_seek, islands, open_field
from tankarena.maps.generators.dice import Dice
from tankarena.maps.generators.points import place_points
from tankarena.maps.generators.sketch import Layout, Sketch
from tankarena.maps.map import Map, MapError
from tankarena.maps.schema import Style
from tankarena.maps.symmetry import canonical_form
from tankarena.maps.terrain import Grid

_LAYOUTS: dict[str, tuple[Layout, ...]] = {
    "defense": defense.LAYOUTS,
    "hide-and-seek": hide_and_seek.LAYOUTS,
    "islands": islands.LAYOUTS,
    "open": open_field.LAYOUTS,
}
STYLES: tuple[Style, ...] = get_args(Style)

# One terrain in 16 is held out, by its checksum. These seeds give only such terrain, and other
# seeds never do, so no amount of training on other seeds meets a map of the "test" pool.
HELD_OUT_SEEDS = range(10**12, 10**12 + 1000)
_HELD_OUT_ONE_IN = 16

_NAME = re.compile(rf"({'|'.join(STYLES)})-seed-([0-9]{{1,30}})")


def generate_map(style: str, seed: int) -> Map:
    """Make a fair map that fits every scenario, named like "islands-seed-7".

    A style and a seed from 0 to 2**64 - 1 give the same map whatever the machine and the versions
    of Python and NumPy.
    """
    style = choose("style", style, {name: name for name in STYLES})
    seed = whole_number("seed", seed, 0, MAX_SEED)
    dice = Dice(seed * len(STYLES) + STYLES.index(style))
    layout = dice.pick(_LAYOUTS[style])  # once, so that the layouts that often fail are no rarer
    while True:
        sketch = Sketch(f"{style}-seed-{seed}", style, dice)
        layout(sketch, dice)
        sketch.reflect()
        if dice.chance(0.5):
            sketch.flip()
        if is_held_out(sketch.terrain) != (seed in HELD_OUT_SEEDS):
            continue
        place_points(sketch, dice)
        if field := _build_if_fit(sketch):
            return field


def generate_by_name(name: str) -> Map | None:
    """Make the map with a name like "islands-seed-7". Return None for any other name."""
    match = _NAME.fullmatch(name)
    return match and generate_map(match[1], int(match[2]))


def is_held_out(grid: Grid) -> bool:
    """Tell whether a terrain, however turned or flipped, is kept for the `HELD_OUT_SEEDS`."""
    return zlib.crc32(canonical_form(grid)) % _HELD_OUT_ONE_IN == 0


def _build_if_fit(sketch: Sketch) -> Map | None:
    try:
        field = sketch.build()
    except MapError:
        return None
    return None if shortcoming(field) else field
