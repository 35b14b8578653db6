"""Sets text in the font."""

import functools
import unicodedata

import numpy as np

from tankarena.art.font import FONT
from tankarena.art.images import Art, enlarged, filled, frames_of, recolour

FONT_HEIGHT = 5  # cells


def lettering(text: str, ink: str, scale: int = 1) -> Art:
    """Set a line in capitals, in the colour that the character `ink` stands for."""
    line = np.hstack([_glyphs()[character] for character in text.upper()])[:, :-1]
    return enlarged(recolour(line, "#", ink), scale)


def caption(text: str, ink: str, width: int) -> Art:
    """Set any text at all in `width` cells or fewer.

    Accents are dropped, and "?" stands for what the font lacks. Text that is too long loses its
    middle, since names in a series differ at the end.
    """
    plain = unicodedata.normalize("NFKD", " ".join(text.split())).upper()
    known = "".join(c if c in _glyphs() else "?" for c in plain if not unicodedata.combining(c))
    shown, kept = known or " ", min(len(known), width) // 2
    while kept and sum(_glyphs()[character].shape[1] for character in shown) - 1 > width:
        shown, kept = f"{known[:kept]}...{known[-kept:]}", kept - 1
    return lettering(shown, ink)[:, :width]


@functools.cache
def _glyphs() -> dict[str, Art]:
    return {
        character: np.hstack([glyph, filled(FONT_HEIGHT, 1)])
        for characters, sheet in FONT.items()
        for character, glyph in zip(characters, frames_of(sheet), strict=True)
    }
