"""A battle as one tank knows it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tankarena.art.images import Image
from tankarena.jit import copied, typed
from tankarena.maps.terrain import FIELD
from tankarena.sim.constants import HULL, MAX_TANKS, MUZZLE, NEVER, NOBODY
from tankarena.sim.state import Battle
from tankarena.sim.visibility import sees_shell, sees_tank, sees_wrecks, within_sight

_CENTRES = np.arange(FIELD) + 0.5 - HULL // 2  # of cells, as offsets from a hull at 0


def known_to(battles: NDArray[Any], seat: int) -> NDArray[Any]:
    """Copy an array of one battle, without what a seat does not see."""
    known = copied(battles)
    battle = typed(known, Battle)[0]
    tanks, terms, viewer = battle.tanks, battle.terms, battle.tanks[seat]
    seen = sees_tank(viewer, tanks.seat)
    wreck_shows = sees_wrecks(battle, viewer)
    burst_shows = within_sight(
        terms, tanks.burst_x - MUZZLE - viewer.x, tanks.burst_y - MUZZLE - viewer.y
    )
    tanks.alive = seen
    tanks.destroyed_at = np.where(wreck_shows, tanks.destroyed_at, -NEVER)
    tanks.burst_at = np.where(burst_shows, tanks.burst_at, -NEVER)
    battle.shells.live = sees_shell(terms, viewer, battle.shells)
    battle.flags.taker = np.where(seen[battle.flags.taker % MAX_TANKS], battle.flags.taker, NOBODY)
    return known


def dim_beyond_sight(field: Image, battle: Battle, seat: int) -> None:
    """Darken the part of a picture, at one pixel a cell, where a seat would see no enemy."""
    if battle.terms.sight_radius:
        viewer = battle.tanks[seat]
        beyond = ~within_sight(battle.terms, _CENTRES - viewer.x, _CENTRES[:, None] - viewer.y)
        field >>= beyond.view(np.uint8)[..., None]
