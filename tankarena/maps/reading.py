"""Reads a map or stage file, whatever its format, into data in the shape of the JSON format."""

import json
import re
from pathlib import Path
from typing import Any

from tankarena.maps.schema import MAX_NAME_LENGTH, NOT_IN_NAMES, tidy_keys
from tankarena.maps.stages.text import import_text
from tankarena.maps.stages.tokens import import_tokens, import_wave, is_token_stage

MAX_FILE_BYTES = 256 * 1024
_MAX_DIGITS = 20
_MAX_LEVELS = 8  # room for a few stray brackets, which get a more exact message

_MEANT_AS_JSON = re.compile(r'\A\s*[{\[]|"\s*:')
_TOO_DEEP = "The JSON is nested too deeply; a map has four levels."
_EXPECTED = (
    'Expected a JSON map with "terrain" and "spawns", a JSON stage with 13 rows of tokens under '
    '"map", 26 lines of 26 glyphs, or 16 lines of up to 16 glyphs with starts marked 1 to 4.'
)


def read_map_file(path: Path) -> dict[str, Any]:
    """Return a file's data, or raise a ValueError. A map with no name takes the file's."""
    name = NOT_IN_NAMES.sub("?", path.stem[:MAX_NAME_LENGTH])
    return {"name": name} | read_map(head_of(path))


def head_of(path: Path) -> bytes:
    """Read a file, or else enough of it to show that it is too large for a map."""
    with path.open("rb") as stream:
        return stream.read(MAX_FILE_BYTES + 1)


def read_map(file: bytes) -> dict[str, Any]:
    """Return the data in a file's bytes, or raise a ValueError."""
    content = _parsed(file)
    if isinstance(content, str):
        data = import_text(content)
    else:
        data = import_tokens(content) if is_token_stage(content) else content
    if data is None:
        raise ValueError(
            f"This file is {'of no known format' if content else 'empty'}. {_EXPECTED}"
        )
    return data


def read_wave(path: Path) -> list[str]:
    """Return the CPU tanks that a stage lists, as ["18*basic", "2*fast"], or [] if it lists none.

    Raises a ValueError if the list is broken.
    """
    content = _parsed(head_of(path))
    return [] if isinstance(content, str) else import_wave(content)


def _parsed(content: bytes) -> dict[str, Any] | str:
    """Return a file's JSON object, or its text if it is not meant as JSON."""
    if len(content) > MAX_FILE_BYTES:
        raise ValueError(f"A map file may hold at most {MAX_FILE_BYTES // 1024} KB.")
    try:
        data = json.loads(content, object_pairs_hook=tidy_keys, parse_int=_parse_int)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    except UnicodeDecodeError as error:
        raise ValueError(f"This is not UTF-8 text, at byte {error.start}. {_EXPECTED}") from None
    except json.JSONDecodeError as error:
        if not _MEANT_AS_JSON.search(error.doc):
            return error.doc  # decoded, and without its BOM
        raise ValueError(_json_fault(error)) from None
    _check_depth(data)
    if not isinstance(data, dict):
        raise ValueError(f"This JSON is not an object. {_EXPECTED}")
    return data


def _json_fault(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos :].partition("\n")[0][:20]
    found = repr(rest) if rest else "the end of the line"
    return (
        f"line {error.lineno}, column {error.colno}: This is not valid JSON, at {found}: "
        f"{error.msg.removesuffix(' at')}. JSON allows no comments and no trailing commas."
    )


def _parse_int(digits: str) -> int:
    if len(digits) > _MAX_DIGITS:
        raise ValueError(f"The number that starts {digits[:_MAX_DIGITS]} is too long.")
    return int(digits)


def _check_depth(data: object) -> None:
    """Refuse nesting that the parser survives but a later `repr` might not."""
    level = [data]
    for _ in range(_MAX_LEVELS + 1):
        nests = (item for item in level if isinstance(item, dict | list))
        level = [
            item for nest in nests for item in (nest.values() if isinstance(nest, dict) else nest)
        ]
    if level:
        raise ValueError(_TOO_DEEP)
