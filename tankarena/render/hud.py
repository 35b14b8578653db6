"""The strip above the field: the clock in the middle, and a badge for each team."""

import functools

import numpy as np

from tankarena.art.images import Art, Image, filled, lettering, overlay, paint
from tankarena.art.palette import LIVERIES
from tankarena.maps.terrain import FIELD
from tankarena.render.scoreboard import Scoreboard

# Sizes in cells. The height makes a 16th of the field, so common sizes scale it exactly.
HUD_HEIGHT = 16
_BADGE_HEIGHT = 14
_MIDDLE = 40
_WIDEST_BADGE = 72
_GAP = 2


@functools.lru_cache(64)
def draw_hud(board: Scoreboard, named: bool) -> Image:
    """Return the strip in RGB, at one pixel a cell. `named` is for red against blue."""
    strip = paint(filled(HUD_HEIGHT, FIELD, "k"))
    side = (FIELD - _MIDDLE) // 2
    strip[1:-1, side:-side] = paint(_middle(board), LIVERIES[board.winner or 0])
    on_left = -(-len(board.scores) // 2)
    width = min(side // on_left - _GAP, _WIDEST_BADGE)
    for team, score in enumerate(board.scores):
        place = team - on_left
        x = place * (width + _GAP) + (side if place < 0 else side + _MIDDLE + _GAP)
        lives = board.lives[team] if board.lives else None
        badge = _badge(width, LIVERIES[team].name if named else "", score, lives)
        strip[1:-1, x : x + width] = paint(badge, LIVERIES[team])
    return np.ascontiguousarray(strip[..., :3])


def _middle(board: Scoreboard) -> Art:
    panel = filled(_BADGE_HEIGHT, _MIDDLE, "k")
    if board.winner is not None:
        _centre(panel[:7], lettering(LIVERIES[board.winner].name, "M"))
        _centre(panel[7:], lettering("wins", "w"))
    else:
        _centre(panel, _largest("draw" if board.over else board.clock, "w", _MIDDLE))
    return panel


def _badge(width: int, name: str, score: int, lives: int | None) -> Art:
    """Draw a team's score, after its name and lives if there is room. A team out is dimmed."""
    out = lives == 0
    badge = filled(_BADGE_HEIGHT, width, "h" if out else "D")
    badge[-2:] = ord("M")
    badge[[0, 0, -1, -1], [0, -1, 0, -1]] = ord("k")
    face = badge[:-2, 1:-1]
    number = _largest(str(score), "g" if out else "w", face.shape[1])
    notes = [lettering(note, "L") for note in (name, "" if lives is None else f"♥{lives}") if note]
    notes_width = max((note.shape[1] + 2 * _GAP for note in notes), default=0)
    if notes and notes_width + number.shape[1] <= face.shape[1]:
        for line, note in zip(np.split(face[:, :notes_width], len(notes)), notes, strict=True):
            _centre(line, note)
        face = face[:, notes_width:]
    _centre(face, number)
    return badge


def _largest(text: str, ink: str, width: int) -> Art:
    large = lettering(text, ink, scale=2)
    return large if large.shape[1] <= width else lettering(text, ink)[:, :width]


def _centre(panel: Art, art: Art) -> None:
    overlay(panel, art, (panel.shape[1] - art.shape[1]) // 2, (len(panel) - len(art) + 1) // 2)
