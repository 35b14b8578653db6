"""Plays a replay's actions through the simulator."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tankarena.jit import cells, entry_point, flat, load, local, members, scratch, typed
from tankarena.maps import Map
from tankarena.maps.terrain import PIECES
from tankarena.replay.columns import LONG_AGO, TERMS_KEPT, Constants, columns_for
from tankarena.replay.game import Game
from tankarena.replay.timeline import Timeline
from tankarena.sim.arenas import Needs, lay_arenas
from tankarena.sim.constants import MAX_TANKS, OBJECTIVES
from tankarena.sim.opening import prepare_opening
from tankarena.sim.rng import Rng, next_word
from tankarena.sim.state import Arena, Battle
from tankarena.sim.tick import begin, tick


def rerun(
    game: Game, field: Map, seed: int, actions: NDArray[np.uint8]
) -> tuple[Timeline, NDArray[Any]]:
    """Return the timeline, and an array of the last `Battle`. Actions after the end are unused."""
    objective, seats = OBJECTIVES.index(game.objective), actions.shape[1]
    battles = Battle.zeros(2)  # the battle, and its opening
    opening = typed(battles, Battle)[1]
    prepare_opening(opening, game.lineup, game.playable_rules(), objective)
    arenas = lay_arenas((field,), Needs(game.lineup, objective))
    arena = typed(arenas, Arena)[0]
    terms = {name: getattr(opening.terms, name) for name in TERMS_KEPT}
    constants = Constants(**terms, flag_count=arena.sites.flag_count)

    kept = columns_for(seats, constants.base_count, constants.flag_count).cells
    values = np.empty((len(actions) + 1, len(kept)), np.int32)
    fallen_at = np.zeros((PIECES, PIECES), np.int32)
    orders = np.zeros((len(actions), MAX_TANKS), np.uint8)
    orders[:, :seats] = actions
    played = _play(
        battles, arenas, np.uint64(seed), orders, kept.view(np.uint64), values, fallen_at
    )
    timeline = Timeline(
        game, field.id, constants, values[: played + 1].T, arena.terrain.kinds, fallen_at
    )
    return timeline, battles[:1]


@entry_point
def _play(
    battles: NDArray[Any],
    arenas: NDArray[Any],
    seed: np.uint64,
    orders: NDArray[np.uint8],
    kept: NDArray[np.uint64],
    values: NDArray[np.int32],
    fallen_at: NDArray[np.int32],
) -> int:
    """Note the kept cells after each tick, and when each piece falls. Return the ticks played."""
    battle, stood = typed(battles, Battle)[0], scratch(PIECES, np.uint64)
    draws = local(Rng)
    draws.state = seed
    next_word(draws)  # an episode's first draw is its map
    begin(battle, typed(battles, Battle)[1], typed(arenas, Arena)[0], next_word(draws))
    while True:
        for column in range(len(kept)):
            values[battle.tick, column] = max(cells(battle)[kept[column]], LONG_AGO)
        for y in range(PIECES):
            for x in members(stood[y] & ~battle.terrain.solid[1, y]):
                fallen_at[y, x] = battle.tick
            stood[y] = battle.terrain.solid[1, y]
        if battle.over or battle.tick == len(orders):
            return battle.tick
        tick(battle, load(flat(orders), battle.tick * MAX_TANKS, MAX_TANKS))
