"""Every frame of every sprite, built from the art by turning, mirroring and colouring it."""

from typing import NamedTuple

import numpy as np

from tankarena.art import bonuses, effects, units
from tankarena.art.images import (
    Art,
    Image,
    filled,
    framed,
    frames_of,
    lettering,
    overlay,
    paint,
    recolour,
)
from tankarena.art.palette import LIVERIES, Livery
from tankarena.sim import constants
from tankarena.sim.constants import FACINGS, HULL

SHEETS = (
    "tank", "wreck", "shell", "muzzle_flash", "exhaust", "wings", "frost", "shield",
    "spawn_shield", "burst", "explosion", "bonus", "armor_bar", "star", "cpu_label",
)  # fmt: skip
(
    TANK, WRECK, SHELL, MUZZLE_FLASH, EXHAUST, WINGS, FROST, SHIELD,
    SPAWN_SHIELD, BURST, EXPLOSION, BONUS, ARMOR_BAR, STAR, CPU_LABEL,
) = range(len(SHEETS))  # fmt: skip

TREAD_FRAMES = 3
ARMOR_STEPS = units.ARMOR_BAR.split()[1].count("=")


class Sprite(NamedTuple):
    """An RGBA image, and its offset from the top-left cell of the thing that it shows."""

    image: Image
    x: int
    y: int


def build_sheets() -> dict[str, list[Sprite]]:
    """Return each sheet's frames. A sheet with facings has four in a row for each picture."""
    (shell,), (wreck,), (frost,) = map(frames_of, (units.SHELL, units.WRECK, units.FROST))
    shields = _made_whole(effects.SHIELD)
    wings = [np.hstack([w, filled(len(w), HULL - 4), w[:, ::-1]]) for w in frames_of(units.WING)]
    return {
        "tank": [sprite for livery in LIVERIES for sprite in _tanks(livery)],
        "wreck": _facings([wreck], 0),
        "shell": [s for livery in LIVERIES for s in _facings([shell], -1, constants.SHELL, livery)],
        "muzzle_flash": _facings(frames_of(units.MUZZLE_FLASH), -6),
        "exhaust": _facings(frames_of(units.EXHAUST), HULL),
        "wings": _facings(wings, 3),
        "frost": _centred([frost]),
        "shield": _centred(shields),
        "spawn_shield": _centred([recolour(shield, "bc:", "oy*") for shield in shields]),
        "burst": _centred(_made_whole(effects.BURST), constants.SHELL),
        "explosion": _centred(_made_whole(effects.FIREBALL) + _made_whole(effects.SMOKE)),
        "bonus": _bonuses(),
        "armor_bar": [Sprite(paint(_armor_bar(step)), 1, 0) for step in range(ARMOR_STEPS + 1)],
        "star": [Sprite(paint(star), 0, 0) for star in frames_of(units.STAR)],
        "cpu_label": [Sprite(paint(_label("CPU")), 1, 0)],
    }


def _made_whole(quarters: str) -> list[Art]:
    return [
        np.block([[quarter, np.rot90(quarter, -1)], [np.rot90(quarter), np.rot90(quarter, 2)]])
        for quarter in frames_of(quarters)
    ]


def _centred(frames: list[Art], box: int = HULL) -> list[Sprite]:
    return [Sprite(paint(art), (box - art.shape[1]) // 2, (box - len(art)) // 2) for art in frames]


def _facings(
    frames: list[Art], top: int, box: int = HULL, livery: Livery | None = None
) -> list[Sprite]:
    """Turn each frame about its box. Facing up, it is centred and starts `top` cells down."""
    sprites = []
    for art in frames:
        image, x, y = paint(art, livery), (box - art.shape[1]) // 2, top
        for _ in FACINGS:
            sprites.append(Sprite(image, x, y))
            image, x, y = np.rot90(image, -1), box - y - len(image), x
    return sprites


def _with_shadow(sprite: Sprite) -> Sprite:
    """Add a shadow down and to the right, the way that walls cast theirs."""
    height, width, _ = sprite.image.shape
    solid = sprite.image[..., 3] > 0
    shadow = filled(height + 1, width + 1)
    shadow[1:, 1:][solid] = ord("_")
    image = paint(shadow)
    image[:-1, :-1][solid] = sprite.image[solid]
    return sprite._replace(image=image)


def _tanks(livery: Livery) -> list[Sprite]:
    (tank,) = frames_of(units.TANK)
    frames = [recolour(tank, "123", links) for links in ("gdh", "hgd", "dhg")]
    return [_with_shadow(sprite) for sprite in _facings(frames, 0, HULL, livery)]


def _bonuses() -> list[Sprite]:
    """Return two frames for each kind: plain, and with its rim aglow."""
    (plaque,), frames = frames_of(bonuses.PLAQUE), []
    for icon, rim in zip(frames_of(bonuses.ICONS), bonuses.RIMS, strict=True):
        for colour in (rim, "w"):
            frames.append(recolour(plaque, "=", colour))
            overlay(frames[-1], icon, 3, 3)
    return [_with_shadow(sprite) for sprite in _centred(frames, constants.BONUS)]


def _armor_bar(steps: int) -> Art:
    (bar,) = frames_of(units.ARMOR_BAR)
    colour = "e" if 3 * steps > 2 * ARMOR_STEPS else "y" if 3 * steps > ARMOR_STEPS else "r"
    full = np.cumsum(bar == ord("="), axis=1) <= steps
    return np.where(full, recolour(bar, "=", colour), recolour(bar, "=", "d"))


def _label(text: str) -> Art:
    label = recolour(framed(lettering(text, "w"), 1), ".", "x")
    label[[0, 0, -1, -1], [0, -1, 0, -1]] = ord(".")
    return label
