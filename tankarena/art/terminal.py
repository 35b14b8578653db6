"""Pictures for a terminal: a tile of two characters for each half-square, in 24-bit colour."""

from collections.abc import Sequence
from typing import NamedTuple

from tankarena.art.images import rgba
from tankarena.art.palette import PALETTE, Livery

_RESET = "\x1b[0m"


class Tile(NamedTuple):
    """Two characters, with their colour and their background's."""

    text: str
    ink: str
    paper: str


class Sign(NamedTuple):
    """Two rows of four characters: something that fills a square."""

    rows: tuple[str, str]
    ink: str
    paper: str


# Each has its map glyph, so the picture also reads without colour.
TERRAIN = {
    kind: Tile(text, PALETTE[ink], PALETTE[paper])
    for kind, text, ink, paper in (
        ("ground", "  ", "C", "B"),
        ("sand", "::", "E", "F"),
        ("ice", "--", "J", "I"),
        ("bush", "%%", "Y", "W"),
        ("water", "~~", "P", "O"),
        ("brick", "##", "U", "S"),
        ("steel", "@@", "s", "g"),
        ("wall", "XX", "i", "d"),
    )
}
FLAG = Sign((" |> ", "flag"), PALETTE["k"], PALETTE["y"])


def base_sign(livery: Livery, caption: str = "base") -> Sign:
    """Make a team's base, with up to four characters under its battlements."""
    return Sign(("|^^|", f"{caption:^4}"), PALETTE["w"], livery.dark)


def place(tiles: list[list[Tile]], column: int, row: int, sign: Sign) -> None:
    """Write a sign over two tiles by two."""
    for line, text in zip(tiles[row : row + 2], sign.rows, strict=True):
        line[column : column + 2] = (Tile(t, sign.ink, sign.paper) for t in (text[:2], text[2:4]))


def coloured(text: str, ink: str) -> str:
    """Colour text on the terminal's own background."""
    return _escape(ink) + text + _RESET


def line_of(tiles: Sequence[Tile]) -> str:
    """Join a row of tiles, naming colours only where they change."""
    parts, colours = [], None
    for text, *wanted in tiles:
        if wanted != colours:
            ink, paper = colours = wanted
            parts.append(_escape(ink) + _escape(paper, background=True))
        parts.append(text)
    return "".join(parts) + _RESET


def _escape(colour: str, background: bool = False) -> str:
    red, green, blue, _ = rgba(colour)
    return f"\x1b[{48 if background else 38};2;{red};{green};{blue}m"
