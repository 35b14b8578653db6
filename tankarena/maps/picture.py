"""Pictures of maps, finished or not: as pixels, as a sheet of many, and for a terminal.

Points are (x, y) of a top-left corner in squares, as in a map file.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from tankarena.art import hulls, objectives, terminal
from tankarena.art.contact_sheet import contact_sheet
from tankarena.art.images import (
    Art,
    Image,
    averaged_down,
    blend,
    enlarged,
    framed,
    frames_of,
    made_whole,
    paint,
    png_bytes,
    recolour,
)
from tankarena.art.landscape import SHADOW, Landscape
from tankarena.art.palette import LIVERIES, PALETTE, Livery
from tankarena.checks import choose, whole_number
from tankarena.maps.schema import half_squares
from tankarena.maps.terrain import (
    FIELD,
    HALF_SQUARE,
    HALF_SQUARES,
    KINDS,
    SQUARES,
    STOPS_SHELLS,
    Grid,
)

__all__ = ["Pictured", "contact_sheet", "draw_map", "draw_map_text", "png_bytes"]

T = TypeVar("T")
Point: TypeAlias = Sequence[float]
ByTeam: TypeAlias = Mapping[str, T] | Iterable[tuple[str, T]]  # a map's `spawns` and `bases` serve

_TEAMS = {livery.name: livery for livery in LIVERIES[:2]}


class _Marker(NamedTuple):
    kind: Literal["spawn", "base", "flag", "bonus"]
    column: int  # in half-squares
    row: int
    livery: Livery = LIVERIES[0]


class Pictured:
    """Gives pictures to a class that has `terrain`, `spawns`, `bases`, `flags` and `bonuses`."""

    def picture(self: Any, size: int = 512) -> Image:
        """Return an RGB picture, with tanks on spawn points and gems on listed bonus points."""
        return draw_map(self.terrain, **_points_of(self), size=size)

    def ansi(self: Any) -> str:
        """Return a picture for a terminal."""
        return draw_map_text(self.terrain, **_points_of(self))

    def _repr_png_(self) -> bytes:
        return png_bytes(self.picture())


def _points_of(field: Any) -> dict[str, Any]:
    return {name: getattr(field, name) for name in ("spawns", "bases", "flags", "bonuses")}


def draw_map(
    grid: ArrayLike,
    *,
    spawns: ByTeam[Iterable[Point]] = (),
    bases: ByTeam[Point | None] = (),
    flags: Iterable[Point] = (),
    bonuses: Iterable[Point] = (),
    size: int = 512,
) -> Image:
    """Return a new RGB picture of the terrain as a battle shows it, with its points marked.

    Args:
        grid: The kind of each of the 32×32 half-squares, indexed [y, x].
        spawns: The points of "red" and "blue". Each shows as a tank.
        bases: A point or None for "red" and "blue". Each shows as a fort.
        flags: Each shows as a flag.
        bonuses: Each shows as a purple gem between four corners.
        size: The side in pixels, from 64 to 2,048. Multiples of 256 are the crispest.
    """
    size = whole_number("size", size, 64, 2048)
    picture = _terrain(_checked(grid))
    for marker in _markers(spawns, bases, flags, bonuses):
        sprite = paint(_art(marker), marker.livery)
        blend(picture, sprite, marker.column * HALF_SQUARE, marker.row * HALF_SQUARE)
    large = enlarged(picture, -(-size // FIELD))
    return large if len(large) == size else averaged_down(large, size, size)


def draw_map_text(
    grid: ArrayLike,
    *,
    spawns: ByTeam[Iterable[Point]] = (),
    bases: ByTeam[Point | None] = (),
    flags: Iterable[Point] = (),
    bonuses: Iterable[Point] = (),
) -> str:
    """Like `draw_map`, as 32 rows of 64 columns in 24-bit colour."""
    tiles = [[terminal.TERRAIN[KINDS[kind]] for kind in row] for row in _checked(grid).tolist()]
    for marker in _markers(spawns, bases, flags, bonuses):
        terminal.place(tiles, marker.column, marker.row, _sign(marker))
    return "\n".join(map(terminal.line_of, tiles))


def _checked(grid: ArrayLike) -> Grid:
    kinds = np.asarray(grid)
    if kinds.shape != (HALF_SQUARES, HALF_SQUARES) or not np.isin(kinds, range(len(KINDS))).all():
        raise ValueError(
            f"grid must be {HALF_SQUARES}×{HALF_SQUARES} kinds, each from 0 to {len(KINDS) - 1}."
        )
    return kinds.astype(np.uint8)


def _markers(
    spawns: ByTeam[Iterable[Point]],
    bases: ByTeam[Point | None],
    flags: Iterable[Point],
    bonuses: Iterable[Point],
) -> Iterator[_Marker]:
    """Yield the markers, the lowest first."""
    yield from (_Marker("bonus", *_spot(point)) for point in bonuses)
    yield from (_Marker("flag", *_spot(point)) for point in flags)
    for team, base in dict(bases).items():
        if base is not None:
            yield _Marker("base", *_spot(base), choose("team", team, _TEAMS))
    for team, points in dict(spawns).items():
        livery = choose("team", team, _TEAMS)
        yield from (_Marker("spawn", *_spot(point), livery) for point in points)


def _spot(point: Point) -> tuple[int, int]:
    """Return the nearest half-square's column and row."""
    pair = np.asarray(point)
    is_pair = pair.shape == (2,) and pair.dtype.kind in "iuf"
    if not is_pair or not all(0 <= at <= SQUARES - 1 for at in pair):
        raise ValueError(f"A point is [x, y], each from 0 to {SQUARES - 1}, not {point!r:.60}.")
    return half_squares((point[0], point[1]))


def _terrain(grid: Grid) -> Image:
    cells = enlarged(grid, HALF_SQUARE)
    picture = np.ascontiguousarray(paint(Landscape(cells, KINDS).intact()[0])[..., :3])
    standing = np.isin(cells, STOPS_SHELLS)
    shaded = np.pad(standing, (SHADOW, 0))[:FIELD, :FIELD] & ~standing
    lit = picture[shaded]
    picture[shaded] = lit - (lit >> 2) - (lit >> 3)  # less 3/8, as in a battle
    return picture


def _art(marker: _Marker) -> Art:
    match marker.kind:
        case "spawn":
            tank = recolour(frames_of(hulls.COMMON)[0], "123", hulls.LINKS[0])
            in_upper_half = marker.row + 1 < HALF_SQUARES // 2
            return np.rot90(tank, 2) if in_upper_half else tank
        case "base":
            return frames_of(objectives.FORT)[0]
        case "flag":
            return framed(frames_of(objectives.FLAG)[0], 1)
        case _:
            return made_whole(objectives.BONUS_POINT)[0]


def _sign(marker: _Marker) -> terminal.Sign:
    match marker.kind:
        case "spawn":
            return terminal.Sign(
                (" /\\ ", f"{marker.livery.name:4}"), PALETTE["k"], marker.livery.main
            )
        case "base":
            return terminal.base_sign(marker.livery)
        case "flag":
            return terminal.FLAG
        case _:
            return terminal.Sign((" <> ", "item"), PALETTE["p"], PALETTE["k"])
