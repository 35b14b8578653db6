"""Classic stages as JSON, with 13 rows of 13 tokens and a wave of CPU tanks."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import Field

from tankarena.checks import unknown
from tankarena.maps.schema import MapFile, Section
from tankarena.maps.stages.classic import BASE, STAGE_SQUARES, frame
from tankarena.maps.terrain import BRICK, BUSH, GROUND, ICE, STEEL, WATER, Grid

_KINDS = {"X": GROUND, "E": GROUND, "R": WATER, "S": ICE, "F": BUSH, "B": BRICK, "T": STEEL}
_TOKEN = re.compile(r"XX?|EE?|[RSF]|[BT][0-9A-F]|B[0-9A-F]{4}")  # older stages have the long forms
_GROUP = re.compile(r"\s*([0-9]{1,4})\s*\*\s*(\w{1,20})\s*")
_TANK_KINDS = {"basic": "basic", "fast": "fast", "power": "power", "armor": "armored"}


class _TokenFile(Section):
    name: str = Field(default="", coerce_numbers_to_str=True)
    map: tuple[str, ...]
    # None of these is part of a map, so a fault in one does not keep the map from loading.
    bots: Any = None
    enemies: Any = None  # what older stages call `bots`
    difficulty: Any = None
    custom: Any = None


def is_token_stage(data: Mapping[str, Any]) -> bool:
    """Tell whether a JSON object, broken or not, has more keys of a stage than of a map."""
    return len(data.keys() & _TokenFile.model_fields) > len(data.keys() & MapFile.model_fields)


def import_tokens(data: Mapping[str, Any]) -> dict[str, Any]:
    """Turn a stage into data in the shape of a map file."""
    file = _TokenFile.parse(data)
    rows = [(index, row.split()) for index, row in enumerate(file.map) if row.strip()]
    if len(rows) != STAGE_SQUARES:
        raise ValueError(f"map: A stage has {STAGE_SQUARES} rows of tokens, not {len(rows)}.")

    def place_of(x: int, y: int) -> str:
        return f"map[{rows[y][0]}], token {x + 1}"

    bases = []
    for y, (index, tokens) in enumerate(rows):
        for x, token in enumerate(tokens):
            if not _TOKEN.fullmatch(token.upper()):
                raise ValueError(
                    f"{place_of(x, y)}: Unknown token {token!r:.60}. "
                    "Choose from: X, R, S, F, E, and B or T with a hex digit."
                )
            if token.upper().startswith("E"):
                bases.append((x, y))
        if len(tokens) != STAGE_SQUARES:
            raise ValueError(
                f"map[{index}]: The row has {len(tokens)} tokens, not {STAGE_SQUARES}."
            )
    if len(bases) > 1:
        raise ValueError(
            f"{place_of(*bases[1])}: There is a base already, at {place_of(*bases[0])}."
        )

    stage = np.block([[_half_squares(token.upper()) for token in tokens] for _, tokens in rows])
    name = {"name": file.name} if file.name else {}
    return name | frame(stage, place_of, bases[0] if bases else BASE)


def import_wave(data: Mapping[str, Any]) -> list[str]:
    """Return a stage's wave in our names for the kinds, such as ["18*basic", "2*armored"]."""
    key = "bots" if "bots" in data else "enemies"
    groups = data.get(key) or []
    if not isinstance(groups, list):
        raise ValueError(f'{key}: A wave is a list such as ["20*basic"], not {groups!r:.60}.')
    wave = []
    for index, group in enumerate(groups):
        match = _GROUP.fullmatch(str(group).lower())
        if not match:
            raise ValueError(f'{key}[{index}]: A group is like "20*basic", not {group!r:.60}.')
        if match[2] not in _TANK_KINDS:
            raise ValueError(f"{key}[{index}]: {unknown('kind of tank', match[2], _TANK_KINDS)}")
        if count := int(match[1]):
            wave.append(f"{count}*{_TANK_KINDS[match[2]]}")
    return wave


def _half_squares(token: str) -> Grid:
    """Return a token's 2×2 half-squares."""
    letter, digits = token[0], token[1:]
    if letter not in "BT":
        filled = [True] * 4
    elif len(digits) == 1:
        filled = [int(digits, 16) & bit != 0 for bit in (1, 2, 4, 8)]
    else:  # a digit for the pieces of each half-square, which is as fine as a map gets
        filled = [digit != "0" for digit in digits]
    return np.where(filled, _KINDS[letter], GROUND).astype(np.uint8).reshape(2, 2)
