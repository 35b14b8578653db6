"""Many labelled pictures as one."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from tankarena.art.images import Image, blend, enlarged, filled, paint
from tankarena.art.lettering import FONT_HEIGHT, caption
from tankarena.checks import whole_number

MAX_PICTURES = 1024
MAX_PIXELS = 1 << 25  # in all the pictures together

_MARGIN = 3  # in the font's cells
_FONT_CELLS = 128  # across a picture, at least, once it is wide enough for a larger font


def contact_sheet(pictures: Iterable[tuple[str, Image]], columns: int = 4) -> Image:
    """Lay (label, picture) pairs out in rows, each label under its picture.

    The pictures are RGB and of one shape. A label may be any text: it is set as `caption` does.
    """
    columns = whole_number("columns", columns, 1, MAX_PICTURES)
    cards: list[Image] = []
    for label, picture in pictures:
        if picture.dtype != np.uint8 or picture.shape[2:] != (3,) or not picture.size:
            raise ValueError("A picture must be a uint8 array of shape (height, width, 3).")
        if len(cards) == MAX_PICTURES or (len(cards) + 1) * picture[..., 0].size > MAX_PIXELS:
            raise ValueError(f"A sheet holds at most {len(cards):,} pictures of this size.")
        cards.append(_card(label, picture))
        if cards[-1].shape != cards[0].shape:
            raise ValueError(f"Picture {len(cards) - 1} differs in shape from the first.")
    if not cards:
        raise ValueError("A sheet needs at least one picture.")
    columns = min(columns, len(cards))
    cards += [_background(*cards[0].shape[:2])] * (-len(cards) % columns)
    return np.vstack([np.hstack(cards[at : at + columns]) for at in range(0, len(cards), columns)])


def mosaic(
    frames: Sequence[Image], labels: Sequence[str] | None = None, columns: int | None = None
) -> Image:
    """Lay frames out as one picture: by default in a square, and labelled with their numbers."""
    names = [str(index) for index in range(len(frames))] if labels is None else labels
    if len(names) != len(frames):
        raise ValueError(f"There are {len(frames)} frames, but {len(names)} labels.")
    square = max(1, math.ceil(math.sqrt(len(frames))))
    return contact_sheet(zip(names, frames, strict=True), square if columns is None else columns)


def refilled(sheet: Image, pictures: Sequence[Image]) -> Image:
    """Copy a sheet, with other pictures of the same shape above its labels."""
    height, width, _ = pictures[0].shape
    margin, card_height, card_width = _card_measures(height, width)
    copy = sheet.copy()
    for index, picture in enumerate(pictures):
        row, column = divmod(index, sheet.shape[1] // card_width)
        copy[row * card_height + margin :, column * card_width + margin :][:height, :width] = (
            picture
        )
    return copy


def _card_measures(height: int, width: int) -> tuple[int, int, int]:
    """Return the margin, height and width of the card for a picture."""
    scale = max(1, width // _FONT_CELLS)
    return (
        _MARGIN * scale,
        height + (FONT_HEIGHT + 3 * _MARGIN) * scale,
        width + 2 * _MARGIN * scale,
    )


def _card(label: str, picture: Image) -> Image:
    height, width, _ = picture.shape
    margin, *size = _card_measures(height, width)
    scale, card = margin // _MARGIN, _background(*size)
    card[margin : margin + height, margin:-margin] = picture
    words = paint(enlarged(caption(label, "w", width // scale), scale))
    blend(card, words, (card.shape[1] - words.shape[1]) // 2, height + 2 * margin)
    return card


def _background(height: int, width: int) -> Image:
    return np.ascontiguousarray(paint(filled(height, width, "k"))[..., :3])
