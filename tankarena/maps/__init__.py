"""Maps: terrain kinds, the JSON format, its validation, and the built-in maps."""

from tankarena.maps.catalog import MapChoice, find_maps
from tankarena.maps.map import Map, MapError, builtin_names

__all__ = ["Map", "MapChoice", "MapError", "builtin_names", "find_maps"]
