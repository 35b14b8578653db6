"""How bonuses appear, are picked up and are used."""

from typing import Any

import numpy as np

from tankarena.jit import B, Mask, N, any_of, each, inline, kernel, maximum, members, where
from tankarena.maps.terrain import HALF_SQUARE, HALF_SQUARES
from tankarena.sim.constants import (
    ACTIVATED,
    ACTIVATED_CLASS,
    AUTOMATIC_CLASS,
    BONUS,
    BONUS_CLASSES,
    BONUS_STAYS,
    BONUS_WAITS,
    EXPERIENCE,
    EXPERIENCE_CLASS,
    FLIGHT,
    FLIGHT_TIME,
    FREEZE,
    FREEZE_TIME,
    HASTE,
    HASTE_TIME,
    MAX_STARS,
    NEVER,
    NO_BONUS,
    REBIRTH,
    REPAIR,
    SHIELD,
    SHIELD_TIME,
    STAR,
    USE,
)
from tankarena.sim.geometry import squared_distance, within
from tankarena.sim.objectives import is_foe, score
from tankarena.sim.rng import below
from tankarena.sim.state import Battle, Bonus, Sites, Tank, TankTable, Terms
from tankarena.sim.survey import survey
from tankarena.sim.terrain import touches_water

CLASS_COUNT = len(BONUS_CLASSES)
_ACTIVATED = np.array(ACTIVATED)
_ACTIVATED_BITS = sum(1 << kind for kind in ACTIVATED)


@inline
def use_bonuses(battle: Battle) -> None:
    """Set off the bonus of every tank that holds one and wants to."""
    for index in members((battle.tanks.trigger == USE) & (battle.tanks.held != NO_BONUS)):
        _use(battle, battle.tanks[index])


@kernel
def _use(battle: Battle, tank: Tank) -> None:
    if tank.held == SHIELD:
        tank.shield = SHIELD_TIME + tank.bonus_time
    elif tank.held == FLIGHT:
        tank.flight = FLIGHT_TIME + tank.bonus_time
        survey(battle)
    elif tank.held == HASTE:
        tank.haste = HASTE_TIME + tank.bonus_time
    elif tank.held == FREEZE:
        tanks = battle.tanks
        enemies = tanks.alive & (tanks.team != tank.team)
        tanks.frozen = maximum(tanks.frozen, where(enemies, FREEZE_TIME + tank.bonus_time, 0))
    tank.held = NO_BONUS


@inline
def prolong_flights(battle: Battle) -> None:
    """Keep a tank flying until it is clear of water."""
    for index in members(battle.tanks.flight == 1):
        tank = battle.tanks[index]
        if touches_water(battle.terrain, tank.x, tank.y):
            tank.flight += 1


@inline
def can_take(terms: Terms, tank: TankTable[N, B], bonus: Bonus) -> Any:
    """Tell whether a tank, or each, may take a bonus. An activated one needs the free slot."""
    has_place = (tank.held == NO_BONUS) | (_ACTIVATED_BITS >> bonus.kind & 1 == 0)
    return tank.alive & has_place & (is_foe(terms, tank) ^ True)


@inline
def pick_up_bonuses(battle: Battle) -> None:
    """Give each bonus to the nearest tank that touches it. On a tie it stays."""
    tanks = battle.tanks
    for bonus_class in range(CLASS_COUNT):
        bonus = battle.bonuses[bonus_class]
        touching = within(tanks.x - bonus.x, tanks.y - bonus.y, BONUS) & (bonus.kind != NO_BONUS)
        if any_of(touching):
            _contest(battle, bonus, touching & can_take(battle.terms, tanks, bonus))


@kernel
def _contest(battle: Battle, bonus: Bonus, claiming: Mask) -> None:
    tanks = battle.tanks
    distance = squared_distance(tanks.x - bonus.x, tanks.y - bonus.y)
    for index in members(claiming):
        if not any_of(claiming & (distance <= distance[index]) & (tanks.seat != index)):
            _take(battle, tanks[index], bonus)


@kernel
def _take(battle: Battle, tank: Tank, bonus: Bonus) -> None:
    if bonus.kind == REPAIR:
        tank.armor = tank.full_armor
    elif bonus.kind == STAR:
        tank.stars = min(tank.stars + 1, MAX_STARS)
    elif bonus.kind == REBIRTH:
        tank.lives += 1
    elif bonus.kind == EXPERIENCE:
        rivals = (battle.tanks.team == 1 - tank.team) & (not battle.terms.free_for_all)
        score(battle, tank.team, 1, rivals)
    else:
        tank.held = bonus.kind
    battle.events[tank.seat].bonuses_taken += 1
    bonus.kind, bonus.stays = NO_BONUS, 0


@kernel
def schedule_bonuses(battle: Battle) -> None:
    """Set when the first bonus of each class appears."""
    terms = battle.terms
    for bonus_class in range(CLASS_COUNT):
        appears = terms.bonuses and (terms.experience or bonus_class != EXPERIENCE_CLASS)
        wanted = appears and battle.sites.bonus_count > 0
        battle.bonuses[bonus_class].next_at = _wait(battle, bonus_class) if wanted else NEVER


@inline
def renew_bonuses(battle: Battle) -> None:
    """Remove the bonuses whose time is up, and place those that are due."""
    for bonus_class in range(CLASS_COUNT):
        bonus = battle.bonuses[bonus_class]
        bonus.stays = maximum(bonus.stays - 1, 0)
        bonus.kind = where(bonus.stays > 0, bonus.kind, NO_BONUS)
    for bonus_class in range(CLASS_COUNT):
        if battle.bonuses[bonus_class].next_at <= battle.tick:
            _place(battle, bonus_class)


@kernel
def _place(battle: Battle, bonus_class: int) -> None:
    """Put a bonus on a random point, unless another lies there: then it stays due."""
    x, y = _bonus_point(battle.sites, below(battle.rng, battle.sites.bonus_count))
    for other_class in range(CLASS_COUNT):
        other = battle.bonuses[other_class]
        if other.kind != NO_BONUS and within(other.x - x, other.y - y, BONUS):
            return
    bonus = battle.bonuses[bonus_class]
    bonus.x, bonus.y, bonus.kind = x, y, _draw_kind(battle, bonus_class)
    bonus.stays = BONUS_STAYS[bonus_class]
    once = bonus_class == EXPERIENCE_CLASS
    bonus.next_at = NEVER if once else battle.tick + _wait(battle, bonus_class)


@inline
def _bonus_point(sites: Sites, nth: int) -> tuple[int, int]:
    for x in each(HALF_SQUARES):
        for y in members(int(sites.bonuses[x])):
            if nth == 0:
                return x * HALF_SQUARE, y * HALF_SQUARE
            nth -= 1
    return 0, 0


@inline
def _draw_kind(battle: Battle, bonus_class: int) -> int:
    if bonus_class == AUTOMATIC_CLASS:
        last = REBIRTH if battle.terms.rebirth and battle.terms.lives > 0 else STAR
        return REPAIR + below(battle.rng, last - REPAIR + 1)
    if bonus_class == ACTIVATED_CLASS:
        return int(_ACTIVATED[below(battle.rng, len(ACTIVATED))])
    return EXPERIENCE


@inline
def _wait(battle: Battle, bonus_class: int) -> int:
    shortest, longest = BONUS_WAITS[bonus_class]
    return shortest + below(battle.rng, longest - shortest + 1)
