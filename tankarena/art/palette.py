"""Colours, as #rrggbb or #rrggbbaa, by the character that stands for them in the art."""

from typing import NamedTuple

PALETTE = {
    ".": "#00000000",
    # Machines, fire and icons.
    "k": "#171a26",
    "d": "#383f54",
    "g": "#7b86a0",
    "s": "#c5cfdd",
    "w": "#ffffff",
    "y": "#ffe066",
    "o": "#ff9a2e",
    "r": "#ee4433",
    "m": "#8f2a2a",
    "c": "#8af2ff",
    "b": "#3fa0ff",
    "e": "#6bf07f",
    "p": "#d58cff",
    # See-through: shadow, smoke, mist, force field, frost and glow.
    "_": "#0c102060",
    "x": "#33313ac8",
    ",": "#ffffff80",
    ":": "#8af2ff48",
    "+": "#b8ecffa0",
    "*": "#ffd24a50",
    # Terrain. Each family runs from dark to light.
    **dict(zip("ABC", ("#62864a", "#698f4f", "#7ba159"), strict=True)),  # grass
    **dict(zip("EFG", ("#c2a468", "#d9bf80", "#e8d49b"), strict=True)),  # sand
    **dict(zip("HIJ", ("#93c4de", "#b9e0f0", "#e6f7fc"), strict=True)),  # ice
    **dict(zip("NOPQ", ("#24599a", "#2b6cb0", "#4a93cf", "#a8dcf0"), strict=True)),  # water
    **dict(zip("RSTU", ("#573029", "#964a32", "#b5623d", "#d68a58"), strict=True)),  # brick
    **dict(zip("VWXY", ("#143524", "#1f5530", "#2f7a3a", "#58a648"), strict=True)),  # leaves
    **dict(zip("tuvz", ("#5c4f3a", "#5c6040", "#70784a", "#7c8252"), strict=True)),  # earth
    **dict(zip("hij", ("#262a3a", "#4d556c", "#a2adc2"), strict=True)),  # stone and steel
}

# How much of a tank each shade of leaf hides, out of 256. The dark ones are the gaps.
LEAF_COVER = {"V": 70, "W": 120, "X": 180, "Y": 235}


class Livery(NamedTuple):
    """A team's colours. In the art they are L, M and D."""

    name: str
    light: str
    main: str
    dark: str


LIVERIES = (
    Livery("red", "#ff9488", "#f0383c", "#9c1c30"),
    Livery("blue", "#a0d4ff", "#3d8cff", "#2148ad"),
    Livery("yellow", "#fff7b0", "#ffd92e", "#b08612"),
    Livery("purple", "#d6b0ff", "#a05cf5", "#5c2ea8"),
    Livery("cyan", "#c0fff4", "#2ee0cf", "#148a8f"),
    Livery("orange", "#ffcc8f", "#ff8a1f", "#ad4c10"),
    Livery("pink", "#ffd0ea", "#ff7ac2", "#b03c84"),
    Livery("white", "#ffffff", "#dde2ec", "#8890a6"),
)
