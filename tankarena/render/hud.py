"""The strip above the field: the clock in the middle, and a badge for each team."""

import functools
from collections.abc import Iterator

import numpy as np

from tankarena.art import icons
from tankarena.art.images import Art, Image, filled, frames_of, overlay, paint
from tankarena.art.lettering import lettering
from tankarena.art.palette import LIVERIES
from tankarena.maps.terrain import FIELD
from tankarena.render.scoreboard import Figure, Scoreboard, Standing

# Sizes in cells. The height makes a 16th of the field, so common sizes scale it exactly.
HUD_HEIGHT = 16
_BADGE_HEIGHT = 14
_FACE_HEIGHT = 12  # above the badge's stripe
_MIDDLE = 40
_SIDE = (FIELD - _MIDDLE) // 2
_WIDEST_BADGE = 72  # for a bare score
_GAP = 2

_DWINDLING = ("base", "left")  # the figures that fall from their limit, and put a team out at 0


@functools.lru_cache(64)
def draw_hud(board: Scoreboard, named: bool) -> Image:
    """Return the strip in RGB, at one pixel a cell. `named` is for red against blue."""
    strip = paint(filled(HUD_HEIGHT, FIELD, "k"))
    strip[1:-1, _SIDE:-_SIDE] = paint(_middle(board), LIVERIES[board.winner or 0])
    on_left = -(-len(board.standings) // 2)
    width = _SIDE // on_left - _GAP
    if all(figure.name == "score" for figures, _ in board.standings for figure in figures):
        width = min(width, _WIDEST_BADGE)
    for team, standing in enumerate(board.standings):
        place = team - on_left
        x = place * (width + _GAP) + (_SIDE if place < 0 else _SIDE + _MIDDLE + _GAP)
        badge = _badge(width, LIVERIES[team].name if named else "", standing)
        strip[1:-1, x : x + width] = paint(badge, LIVERIES[team])
    return np.ascontiguousarray(strip[..., :3])


def _middle(board: Scoreboard) -> Art:
    panel = filled(_BADGE_HEIGHT, _MIDDLE, "k")
    verdict = board.verdict([livery.name for livery in LIVERIES])
    if board.winner is None:
        large = lettering(verdict or board.clock, "w", scale=2)
        _centre(panel, large if large.shape[1] <= _MIDDLE else lettering(board.clock, "w"))
    elif board.cause:
        _centre(panel[:7], lettering(verdict, "o" if board.winner else "e"))
        _centre(panel[7:], lettering(board.cause, "w"))
    else:
        for line, word, ink in zip(np.split(panel, 2), verdict.split(), "Mw", strict=True):
            _centre(line, lettering(word, ink))
    return panel


@functools.lru_cache(64)
def _badge(width: int, name: str, standing: Standing) -> Art:
    """Draw a team's standing over a stripe, which is a gauge of what dwindles. Out, it is dim."""
    chief = standing.figures[0]
    share = chief.value / chief.limit if chief.name in _DWINDLING else 1
    out = standing.lives == 0 or share == 0
    badge = filled(_BADGE_HEIGHT, width, "h" if out else "D")
    badge[_FACE_HEIGHT:] = ord("d")
    badge[_FACE_HEIGHT:, : int(np.ceil(share * width))] = ord("M")
    badge[[0, 0, -1, -1], [0, -1, 0, -1]] = ord("k")
    face = badge[:_FACE_HEIGHT, 1:-1]
    for parts in _layouts(name, standing, "g" if out else "w"):
        spare = face.shape[1] - sum(part.shape[1] for part in parts)
        if spare >= _GAP * len(parts):
            break
    gap = min(spare // len(parts), 5 * _GAP)
    _centre(face, _in_a_row(parts, gap)[:, : face.shape[1]])
    return badge


def _layouts(name: str, standing: Standing, ink: str) -> Iterator[list[Art]]:
    """Yield ways to fill a badge, each narrower than the last."""
    notes = [
        note for note in (name, "" if standing.lives is None else f"♥{standing.lives}") if note
    ]
    beside = [_stacked(notes)] if notes else []
    for scale in (2, 1):
        yield beside + [_figure(figure, ink, scale) for figure in standing.figures]
    yield [_figure(standing.figures[0], ink, 1)]


def _stacked(notes: list[str]) -> Art:
    lines = [lettering(note, "L") for note in notes]
    stack = filled(_FACE_HEIGHT, max(line.shape[1] for line in lines))
    for room, line in zip(np.split(stack, len(lines)), lines, strict=True):
        _centre(room, line)
    return stack


def _figure(figure: Figure, ink: str, scale: int) -> Art:
    parts = [lettering(str(figure.value), ink, scale)]
    if figure.name in icons.NAMES:
        parts.insert(0, frames_of(icons.ICONS)[icons.NAMES.index(figure.name)])
    if figure.name == "left":
        parts.append(lettering("left", "L"))
    elif figure.limit and figure.name not in _DWINDLING:
        parts.append(lettering(f"of {figure.limit}", "L"))
    return _in_a_row(parts, _GAP + 1)


def _in_a_row(parts: list[Art], gap: int) -> Art:
    row, x = filled(_FACE_HEIGHT, sum(part.shape[1] + gap for part in parts) - gap), 0
    for part in parts:
        _centre(row[:, x : x + part.shape[1]], part)
        x += part.shape[1] + gap
    return row


def _centre(panel: Art, art: Art) -> None:
    overlay(panel, art, (panel.shape[1] - art.shape[1]) // 2, (len(panel) - len(art) + 1) // 2)
