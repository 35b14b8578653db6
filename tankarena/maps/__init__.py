"""Maps: terrain kinds, the JSON format, the builder, the generators, and the maps that ship."""

from tankarena.maps.builder import MapBuilder
from tankarena.maps.catalog import MapChoice, find_maps
from tankarena.maps.generators import STYLES, generate_map
from tankarena.maps.map import Map, MapError, builtin_names
from tankarena.maps.pools import load_pool

__all__ = [
    "STYLES",
    "Map",
    "MapBuilder",
    "MapChoice",
    "MapError",
    "builtin_names",
    "find_maps",
    "generate_map",
    "load_pool",
]
