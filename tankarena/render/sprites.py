"""Every frame of every sprite, built from the art by turning, mirroring and colouring it."""

from typing import NamedTuple

import numpy as np

from tankarena.art import bonuses, effects, hulls, objectives, units
from tankarena.art.images import (
    Art,
    Image,
    filled,
    framed,
    frames_of,
    made_whole,
    overlay,
    paint,
    recolour,
)
from tankarena.art.lettering import lettering
from tankarena.art.palette import LIVERIES, Livery
from tankarena.render.hulls import HULL_SHEETS
from tankarena.sim import constants
from tankarena.sim.constants import ACTIVATED, BONUS_KINDS, EXPERIENCE, FACINGS, HULL

SHEETS = (
    "tank", "wreck", "shell", "muzzle_flash", "exhaust", "wings", "frost", "shield",
    "spawn_shield", "burst", "explosion", "bonus", "armor_bar", "star", "cpu_label",
    "special_tank", "fort", "flames", "pad", "flag", "flag_point", "wait_ring", "carrier_frame",
)  # fmt: skip
(
    TANK, WRECK, SHELL, MUZZLE_FLASH, EXHAUST, WINGS, FROST, SHIELD,
    SPAWN_SHIELD, BURST, EXPLOSION, BONUS, ARMOR_BAR, STAR, CPU_LABEL,
    SPECIAL_TANK, FORT, FLAMES, PAD, FLAG, FLAG_POINT, WAIT_RING, CARRIER_FRAME,
) = range(len(SHEETS))  # fmt: skip

TREAD_FRAMES = len(hulls.LINKS)
ARMOR_STEPS = units.ARMOR_BAR.split()[1].count("=")
WAIT_STEPS = 15
WHOLE, CRACKED, CRUMBLING, RUIN = range(4)  # a fort's frames

_SIDES = LIVERIES[:2]  # only red and blue have bases, flags and special hulls


class Sprite(NamedTuple):
    """An RGBA image, and its offset from the top-left cell of the thing that it shows."""

    image: Image
    x: int
    y: int


def build_sheets() -> dict[str, list[Sprite]]:
    """Return each sheet's frames. A sheet with facings has four in a row for each picture."""
    (shell,), (wreck,), (frost,) = map(frames_of, (units.SHELL, units.WRECK, units.FROST))
    shields = made_whole(effects.SHIELD)
    wings = [np.hstack([w, filled(len(w), HULL - 4), w[:, ::-1]]) for w in frames_of(units.WING)]
    return {
        "tank": [sprite for livery in LIVERIES for sprite in _tanks(HULL_SHEETS[:1], livery)],
        "special_tank": [s for livery in _SIDES for s in _tanks(HULL_SHEETS[1:], livery)],
        "wreck": _facings([wreck], 0),
        "shell": [s for livery in LIVERIES for s in _facings([shell], -1, constants.SHELL, livery)],
        "muzzle_flash": _facings(frames_of(units.MUZZLE_FLASH), -6),
        "exhaust": _facings(frames_of(units.EXHAUST), HULL),
        "wings": _facings(wings, 3),
        "frost": _centred([frost]),
        "shield": _centred(shields),
        "spawn_shield": _centred([recolour(shield, "bc:", "oy*") for shield in shields]),
        "burst": _centred(made_whole(effects.BURST), constants.SHELL),
        "explosion": _centred(made_whole(effects.FIREBALL) + made_whole(effects.SMOKE)),
        "bonus": _bonuses(),
        "armor_bar": [Sprite(paint(_armor_bar(step)), 1, 0) for step in range(ARMOR_STEPS + 1)],
        "star": [Sprite(paint(star), 0, 0) for star in frames_of(units.STAR)],
        "cpu_label": [Sprite(paint(_label("CPU")), 1, 0)],
        "fort": [
            s for livery in _SIDES for s in _centred(frames_of(objectives.FORT), HULL, livery)
        ],
        "flames": [Sprite(paint(flame), 7, 1) for flame in frames_of(objectives.FLAMES)],
        "pad": [s for livery in _SIDES for s in _centred(frames_of(objectives.PAD), HULL, livery)],
        "flag": [_with_shadow(sprite) for sprite in _centred(frames_of(objectives.FLAG))],
        "flag_point": _centred(made_whole(objectives.FLAG_POINT)),
        "wait_ring": [s for livery in _SIDES for s in _centred(_wait_rings(), HULL, livery)],
        "carrier_frame": _centred(made_whole(objectives.CARRIER_FRAME)),
    }


def _centred(frames: list[Art], box: int = HULL, livery: Livery | None = None) -> list[Sprite]:
    return [
        Sprite(paint(art, livery), (box - art.shape[1]) // 2, (box - len(art)) // 2)
        for art in frames
    ]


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


def _tanks(sheets: tuple[str, ...], livery: Livery) -> list[Sprite]:
    """Return a team's frames by hull, then by tread, then by facing."""
    tanks = [tank for sheet in sheets for tank in frames_of(sheet)]
    frames = [recolour(tank, "123", links) for tank in tanks for links in hulls.LINKS]
    return [_with_shadow(sprite) for sprite in _facings(frames, 0, HULL, livery)]


def _bonuses() -> list[Sprite]:
    """Return two frames for each kind: plain, and with its rim aglow."""
    (plaque,), frames = frames_of(bonuses.PLAQUE), []
    icons = dict(zip(bonuses.SIGNS, frames_of(bonuses.ICONS), strict=True))
    classes = dict.fromkeys(ACTIVATED, "activated") | {EXPERIENCE: "experience"}
    for kind, name in enumerate(BONUS_KINDS[1:], 1):
        for colour in (bonuses.RIMS[classes.get(kind, "automatic")], "w"):
            frames.append(recolour(plaque, "=", colour))
            overlay(frames[-1], icons[name], 3, 3)
    return [_with_shadow(sprite) for sprite in _centred(frames, constants.BONUS)]


def _armor_bar(steps: int) -> Art:
    (bar,) = frames_of(units.ARMOR_BAR)
    colour = "e" if 3 * steps > 2 * ARMOR_STEPS else "y" if 3 * steps > ARMOR_STEPS else "r"
    full = np.cumsum(bar == ord("="), axis=1) <= steps
    return np.where(full, recolour(bar, "=", colour), recolour(bar, "=", "d"))


def _wait_rings() -> list[Art]:
    (ring,) = made_whole(objectives.WAIT_RING)
    y, x = np.indices(ring.shape) - (len(ring) - 1) / 2
    steps = np.arctan2(x, -y) / (2 * np.pi) % 1 * WAIT_STEPS  # clockwise from the top
    full, empty = recolour(ring, "=", "M"), recolour(ring, "=", "d")
    return [np.where(steps < step, full, empty) for step in range(WAIT_STEPS + 1)]


def _label(text: str) -> Art:
    label = recolour(framed(lettering(text, "w"), 1), ".", "x")
    label[[0, 0, -1, -1], [0, -1, 0, -1]] = ord(".")
    return label
