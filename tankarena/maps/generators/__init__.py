"""Map generators: a file of layouts for each style, and the parts that they share."""

from tankarena.maps.generators.generate import (
    HELD_OUT_SEEDS,
    STYLES,
    generate_by_name,
    generate_map,
)

__all__ = ["HELD_OUT_SEEDS", "STYLES", "generate_by_name", "generate_map"]
