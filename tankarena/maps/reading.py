"""Reads a map file into data in the shape of the JSON format."""

import json
from pathlib import Path
from typing import Any

from tankarena.maps.schema import tidy_keys

MAX_FILE_BYTES = 256 * 1024


def read_map_file(path: Path) -> dict[str, Any]:
    """Return a file's data, or raise a ValueError. A map with no name takes the file's."""
    with path.open("rb") as stream:
        content = stream.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise ValueError(f"A map file may hold at most {MAX_FILE_BYTES // 1024} KB.")
    return {"name": path.stem[:100]} | _parse_json(content)


def _parse_json(content: bytes) -> dict[str, Any]:
    try:
        data = json.loads(content, object_pairs_hook=tidy_keys)
    except RecursionError:
        raise ValueError("The JSON is nested too deeply; a map has four levels.") from None
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise ValueError(f"This is not valid JSON: {error}.") from None
    if not isinstance(data, dict):
        raise ValueError('A map is a JSON object with "terrain" and "spawns".')
    return data
