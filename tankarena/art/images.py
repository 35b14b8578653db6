"""Turns text art into images, and combines, scales and encodes them."""

import functools
import io

import numpy as np
from numpy.typing import NDArray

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


def made_whole(quarters: str) -> list[Art]:
    """Split a sheet of top-left quarters, and turn each four times into a whole frame."""
    return [
        np.block([[quarter, np.rot90(quarter, -1)], [np.rot90(quarter), np.rot90(quarter, 2)]])
        for quarter in frames_of(quarters)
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


def blend(picture: Image, sprite: Image, x: int, y: int) -> None:
    """Put an RGBA image on an RGB one that has room for it, with its top-left at (x, y)."""
    below = picture[y : y + len(sprite), x : x + sprite.shape[1]]
    alpha = sprite[..., 3:].astype(np.uint16)
    below[:] = (sprite[..., :3] * alpha + below * (255 - alpha)) // 255


def filled(height: int, width: int, character: str = ".") -> Art:
    """Make a frame of one character."""
    return np.full((height, width), ord(character), np.uint8)


def framed(art: Art, margin: int, character: str = ".") -> Art:
    """Add a margin on every side."""
    return np.pad(art, margin, constant_values=ord(character))


def enlarged(image: Image, factor: int) -> Image:
    """Repeat each cell of art, or pixel of an image, `factor` times both ways."""
    return image.repeat(factor, axis=1).repeat(factor, axis=0)


def averaged_down(picture: Image, height: int, width: int) -> Image:
    """Shrink a picture. From a whole multiple of its cells, edges stay sharp and none is lost."""
    import PIL.Image  # slow to import

    return np.array(
        PIL.Image.fromarray(picture).resize((width, height), PIL.Image.Resampling.HAMMING)
    )


def png_bytes(picture: Image) -> bytes:
    """Encode a picture as the contents of a PNG file."""
    import PIL.Image

    file = io.BytesIO()
    PIL.Image.fromarray(picture).save(file, "png")
    return file.getvalue()
