"""Maps: terrain kinds, the JSON format, its validation, and the built-in maps."""

from tankarena.maps.catalog import MapChoice, builtin_names, find_maps
from tankarena.maps.map import Map, MapError

__all__ = ["Map", "MapChoice", "MapError", "builtin_names", "find_maps"]
