"""The start of a battle, and one tick of it."""

import numpy as np

from tankarena.jit import Ints, clear, copy_record, each, inline, kernel, low_bytes, maximum, where
from tankarena.sim.bonuses import (
    pick_up_bonuses,
    prolong_flights,
    renew_bonuses,
    schedule_bonuses,
    use_bonuses,
)
from tankarena.sim.constants import FIRE, FLAGS, HOLD, MOVES, USE
from tankarena.sim.damage import destroy_tanks
from tankarena.sim.flags import plant_flags, play_flags
from tankarena.sim.movement import move_tanks
from tankarena.sim.objectives import judge
from tankarena.sim.respawn import deal_starting_points, respawn_tanks
from tankarena.sim.rng import mixed
from tankarena.sim.shells import fire_guns, fly_shells
from tankarena.sim.state import Arena, Battle, Tanks
from tankarena.sim.survey import survey
from tankarena.sim.visibility import look_around


@kernel
def begin(battle: Battle, opening: Battle, arena: Arena, key: np.uint64) -> None:
    """Start afresh from an opening, on a map. `key` settles all that is random in the battle."""
    copy_record(battle, opening)
    copy_record(battle.terrain, arena.terrain)
    copy_record(battle.sites, arena.sites)
    battle.rng.state = battle.trace = key
    for team in each(battle.terms.base_count):
        battle.bases[team].x, battle.bases[team].y = arena.bases[team, 0], arena.bases[team, 1]
    plant_flags(battle)
    deal_starting_points(battle, arena)
    schedule_bonuses(battle)
    survey(battle)
    look_around(battle)


@inline
def tick(battle: Battle, actions: Ints) -> None:
    """Play one tick, given every tank's action. Within a stage everything happens at once."""
    clear(battle.events)
    battle.tanks.hit_by *= 0
    _take_orders(battle, actions)
    use_bonuses(battle)
    move_tanks(battle)
    fire_guns(battle)
    fly_shells(battle)
    destroy_tanks(battle)
    pick_up_bonuses(battle)
    if battle.terms.objective == FLAGS:
        play_flags(battle)
    prolong_flights(battle)
    battle.tick += 1
    _count_down(battle.tanks)
    respawn_tanks(battle)
    renew_bonuses(battle)
    survey(battle)
    look_around(battle)
    judge(battle)


@inline
def _take_orders(battle: Battle, actions: Ints) -> None:
    tanks = battle.tanks
    orders = where(tanks.alive, actions, 0)
    battle.trace = mixed(battle.trace ^ low_bytes(orders))
    tanks.trigger = where(orders >= MOVES * USE, USE, where(orders >= MOVES * FIRE, FIRE, HOLD))
    tanks.move = orders - MOVES * tanks.trigger


@inline
def _count_down(tanks: Tanks) -> None:
    tanks.reload = maximum(tanks.reload - 1, 0)
    tanks.respawn = maximum(tanks.respawn - 1, 0)
    tanks.spawn_shield = maximum(tanks.spawn_shield - 1, 0)
    tanks.shield = maximum(tanks.shield - 1, 0)
    tanks.flight = maximum(tanks.flight - 1, 0)
    tanks.haste = maximum(tanks.haste - 1, 0)
    tanks.frozen = maximum(tanks.frozen - 1, 0)
    tanks.exposed = maximum(tanks.exposed - 1, 0)
