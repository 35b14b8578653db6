"""Checks an imported stage, so that a fault names a place in the stage's own file."""

from collections.abc import Callable
from typing import Any

from tankarena.maps.schema import MapFile, Point
from tankarena.maps.terrain import to_grid
from tankarena.maps.validation import check_playable


class _ImportedFile(MapFile):
    place_of: Callable[[Point], str]

    def points(self) -> dict[str, Point]:
        return {f"{key} ({self.place_of(at)})": at for key, at in super().points().items()}


def check_stage(data: dict[str, Any], place_of: Callable[[Point], str]) -> None:
    """Raise a ValueError unless `data` is a playable map. `place_of` says where a point was."""
    file = _ImportedFile.parse(data | {"place_of": place_of})
    check_playable(file, to_grid(file.terrain))
