"""The start of a battle, and one tick of it."""

import numpy as np

from tankarena.jit import copy_record, inline, kernel
from tankarena.sim.bonuses import (
    pick_up_bonuses,
    prolong_flights,
    renew_bonuses,
    schedule_bonuses,
    use_bonuses,
)
from tankarena.sim.constants import EVENT_COUNT, MOVES
from tankarena.sim.damage import destroy_tanks
from tankarena.sim.movement import move_tanks
from tankarena.sim.objectives import judge
from tankarena.sim.respawn import deal_starting_points, respawn_tanks
from tankarena.sim.shells import fire_guns, fly_shells
from tankarena.sim.state import Battle, Tank
from tankarena.sim.visibility import hide_tanks


@kernel
def begin(battle: Battle, opening: Battle, key: np.uint64) -> None:
    """Start afresh from an opening. `key` settles all that is random in the battle."""
    copy_record(battle, opening)
    battle.rng.state = key
    deal_starting_points(battle)
    schedule_bonuses(battle)
    hide_tanks(battle)


@inline
def command(tank: Tank, action: int) -> None:
    """Give a tank its action for the coming tick. A destroyed tank ignores it."""
    tank.trigger, tank.move = divmod(action * tank.alive, MOVES)


@kernel
def tick(battle: Battle) -> None:
    """Play one tick, once every tank has its `command`. Within a stage all happens at once."""
    _clear_events(battle)
    use_bonuses(battle)
    move_tanks(battle)
    fire_guns(battle)
    fly_shells(battle)
    destroy_tanks(battle)
    pick_up_bonuses(battle)
    battle.tick += 1
    prolong_flights(battle)
    respawn_tanks(battle)
    renew_bonuses(battle)
    hide_tanks(battle)
    judge(battle)


@inline
def _clear_events(battle: Battle) -> None:
    for index in range(battle.terms.tank_count):
        for event in range(EVENT_COUNT):
            battle.tanks[index].events[event] = 0
