"""Stages as plain text: classic ones of 26×26 glyphs, and `.map` files of 16×16 with points."""

import re
import statistics
from typing import Any, NamedTuple

import numpy as np

from tankarena.maps.schema import MAX_SPAWNS
from tankarena.maps.stages.classic import STAGE_HALF_SQUARES, frame
from tankarena.maps.stages.places import check_stage
from tankarena.maps.terrain import GLYPHS, GROUND, HALF_SQUARES, SQUARES

_STARTS = "1234*"  # players' and CPU tanks'
_PICK_UP = "$"
_MARKS = _STARTS + _PICK_UP
_IN_JSON = 'put the rows under "terrain" in a JSON map, and list its "spawns"'


class _Row(NamedTuple):
    line: int
    glyphs: str
    indent: int = 0

    def place(self, x: int) -> str:
        return f"line {self.line}, column {self.indent + x + 1}"

    def unindented(self) -> "_Row":
        glyphs = self.glyphs.lstrip()
        return _Row(self.line, glyphs, len(self.glyphs) - len(glyphs))


def import_text(text: str) -> dict[str, Any] | None:
    """Turn a stage into data in the shape of a map file. Return None if it resembles no stage."""
    visible = "".join(text.split())
    if sum(map(visible.count, GLYPHS + _MARKS)) <= len(visible) / 2:
        return None
    typed = re.split(r"\r\n?|\n", text.replace("x", "X"))  # splitlines() also ends lines at \f
    lines = [_Row(number, line.rstrip()) for number, line in enumerate(typed, 1)]
    rows = [line.unindented() for line in lines if line.glyphs]

    # One side is enough to know a format by, so that a fault in the other can be named.
    sides = (len(rows), statistics.mode(len(row.glyphs) for row in rows))
    if STAGE_HALF_SQUARES in sides:
        return _import_classic(rows)
    if HALF_SQUARES in sides:
        raise ValueError(
            f"Terrain of {HALF_SQUARES}×{HALF_SQUARES} lacks spawn points: {_IN_JSON}."
        )
    if SQUARES in sides or any(start in visible for start in _STARTS):
        return _import_marked(lines)
    return None


def _import_classic(rows: list[_Row]) -> dict[str, Any]:
    _check_glyphs(rows, GLYPHS)
    _check_size(rows, STAGE_HALF_SQUARES)
    stage = np.array([[GLYPHS.index(glyph) for glyph in row.glyphs] for row in rows], np.uint8)
    return frame(stage, lambda x, y: rows[2 * y].place(2 * x))


def _import_marked(lines: list[_Row]) -> dict[str, Any]:
    ground = GLYPHS[GROUND]
    rows = [
        row._replace(glyphs=row.glyphs.replace(" ", ground).ljust(SQUARES, ground))
        for row in _marked_rows(lines)
    ]
    _check_glyphs(rows, GLYPHS + _MARKS)
    _check_size(rows, SQUARES, hint=" A space before a glyph counts as ground.")

    starts = _find(rows, _STARTS)
    if not starts:
        raise ValueError(
            f"This terrain lacks spawn points: mark them with {' '.join(_STARTS)}, or {_IN_JSON}."
        )
    spawns = {
        "red": [(x, y) for x, y in starts if y >= SQUARES // 2],
        "blue": [(x, y) for x, y in starts if y < SQUARES // 2],
    }
    for points in spawns.values():
        if len(points) > MAX_SPAWNS:
            x, y = points[MAX_SPAWNS]
            raise ValueError(
                f"{rows[y].place(x)}: Each half of the field may have at most {MAX_SPAWNS} starts."
            )

    unmark = str.maketrans(dict.fromkeys(_MARKS, ground))
    terrain = [row.glyphs.translate(unmark) for row in rows]
    data = {"terrain": terrain, "spawns": spawns, "bonuses": _find(rows, _PICK_UP)}
    check_stage(data, lambda point: rows[round(point[1])].place(round(point[0])))
    return data


def _marked_rows(lines: list[_Row]) -> list[_Row]:
    """Skip blank lines, unless they are what makes up the 16 rows: a row may be empty."""
    filled = [line for line in lines if line.glyphs]
    if len(filled) >= SQUARES:
        return filled
    first, last = filled[0].line, filled[-1].line
    if last - first + 1 == SQUARES:
        return lines[first - 1 : last]
    if last <= SQUARES < len(lines):  # the last of `lines` is what follows the final newline
        return lines[:SQUARES]
    return filled


def _find(rows: list[_Row], marks: str) -> list[tuple[int, int]]:
    return [(x, y) for y, row in enumerate(rows) for x, at in enumerate(row.glyphs) if at in marks]


def _check_glyphs(rows: list[_Row], known: str) -> None:
    for row in rows:
        for x, glyph in enumerate(row.glyphs):
            if glyph not in known:
                raise ValueError(
                    f"{row.place(x)}: Unknown glyph {glyph!r}. Choose from: {' '.join(known)}"
                )


def _check_size(rows: list[_Row], size: int, hint: str = "") -> None:
    for row in rows:
        if (width := len(row.glyphs)) != size:
            place = row.place(min(width, size))
            raise ValueError(f"{place}: The row has {width} glyphs, not {size}.{hint}")
    if len(rows) != size:
        line = rows[: size + 1][-1].line
        raise ValueError(f"line {line}: A stage of this width has {size} rows, not {len(rows)}.")
