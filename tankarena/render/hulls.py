"""Which hull a tank wears."""

import numpy as np

from tankarena.art import hulls
from tankarena.jit import inline
from tankarena.sim.constants import BLUE, TARGETS
from tankarena.sim.equipment import CLASS_NAMES, UNNAMED, class_of
from tankarena.sim.state import Tank, Terms

HULL_NAMES = ("common", *hulls.CLASS_NAMES, "target")
HULL_SHEETS = (hulls.COMMON, hulls.CLASSES, hulls.TARGET)  # their frames are in the same order

COMMON, _TARGET = HULL_NAMES.index("common"), HULL_NAMES.index("target")
_BY_CLASS = np.array([HULL_NAMES.index(n) if n in HULL_NAMES else COMMON for n in CLASS_NAMES])


@inline
def hull_of(terms: Terms, tank: Tank) -> int:
    """Return a place in HULL_NAMES. Only red against blue wears any but the common one."""
    if terms.objective == TARGETS and tank.team == BLUE:
        return _TARGET
    place = class_of(tank)
    return COMMON if place == UNNAMED or terms.free_for_all else int(_BY_CLASS[place])
