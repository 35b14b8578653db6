"""Turns text art into images, and combines them. Nothing here runs for every frame."""

import functools

import numpy as np
from numpy.typing import NDArray

from tankarena.art.font import FONT
from tankarena.art.palette import PALETTE, Livery

Art = NDArray[np.uint8]  # the ASCII codes of a frame's characters, indexed [y, x]
Image = NDArray[np.uint8]  # indexed [y, x, channel]: RGBA for sprites, RGB for pictures


def frames_of(sheet: str) -> list[Art]:
    """Split a sheet of text art into its frames."""
    rows = [line.split() for line in sheet.strip().splitlines()]
    return [
        np.array([list(row.encode()) for row in frame], np.uint8)
        for frame in zip(*rows, strict=True)
    ]


def recolour(art: Art, old: str, new: str) -> Art:
    """Replace each character of `old` by the one at its place in `new`."""
    return np.frombuffer(bytes.maketrans(old.encode(), new.encode()), np.uint8)[art]


def rgba(colour: str) -> tuple[int, ...]:
    """Parse #rrggbb or #rrggbbaa."""
    return tuple(bytes.fromhex(colour[1:].ljust(8, "f")))


@functools.cache
def colour_table(livery: Livery | None = None) -> NDArray[np.uint8]:
    """Return the RGBA of each ASCII code. The array is shared: leave it be."""
    team = {"L": livery.light, "M": livery.main, "D": livery.dark} if livery else {}
    table = np.zeros((128, 4), np.uint8)
    for character, colour in (PALETTE | team).items():
        table[ord(character)] = rgba(colour)
    return table


def paint(art: Art, livery: Livery | None = None) -> Image:
    """Colour a frame."""
    return colour_table(livery).take(art, axis=0)


def overlay(below: Art, above: Art, x: int, y: int) -> None:
    """Write all but the blanks of `above` into `below`, with its top-left cell at (x, y)."""
    height, width = above.shape
    np.copyto(below[y : y + height, x : x + width], above, where=above != ord("."))


def filled(height: int, width: int, character: str = ".") -> Art:
    """Make a frame of one character."""
    return np.full((height, width), ord(character), np.uint8)


def framed(art: Art, margin: int, character: str = ".") -> Art:
    """Add a margin on every side."""
    return np.pad(art, margin, constant_values=ord(character))


@functools.cache
def _glyphs() -> dict[str, Art]:
    return {
        character: np.hstack([glyph, filled(len(glyph), 1)])
        for characters, sheet in FONT.items()
        for character, glyph in zip(characters, frames_of(sheet), strict=True)
    }


def lettering(text: str, ink: str, scale: int = 1) -> Art:
    """Set a line in capitals, in the colour that the character `ink` stands for."""
    line = np.hstack([_glyphs()[character] for character in text.upper()])[:, :-1]
    return recolour(line, "#", ink).repeat(scale, axis=0).repeat(scale, axis=1)
