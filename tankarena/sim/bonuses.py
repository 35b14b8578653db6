"""How bonuses appear, are picked up and are used."""

from tankarena.jit import inline, kernel
from tankarena.sim.constants import (
    ACTIVATED_CLASS,
    AUTOMATIC_CLASS,
    BONUS,
    BONUS_CLASSES,
    BONUS_STAYS,
    BONUS_WAITS,
    BONUSES_TAKEN,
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
from tankarena.sim.geometry import FAR, squared_distance, within
from tankarena.sim.objectives import NO_TEAM, score_point
from tankarena.sim.rng import below
from tankarena.sim.state import Battle, Bonus, Tank
from tankarena.sim.terrain import touches_water

CLASS_COUNT = len(BONUS_CLASSES)


@inline
def use_bonuses(battle: Battle) -> None:
    """Set off the bonus of every tank that holds one and wants to."""
    for index in range(battle.terms.tank_count):
        tank = battle.tanks[index]
        if (tank.trigger == USE) & (tank.held != NO_BONUS):
            _use(battle, tank)


@kernel
def _use(battle: Battle, tank: Tank) -> None:
    start = battle.tick + tank.build.bonus_time
    if tank.held == SHIELD:
        tank.shield_until = start + SHIELD_TIME
    elif tank.held == FLIGHT:
        tank.flight_until = start + FLIGHT_TIME
    elif tank.held == HASTE:
        tank.haste_until = start + HASTE_TIME
    elif tank.held == FREEZE:
        for index in range(battle.terms.tank_count):
            other = battle.tanks[index]
            if other.alive and other.team != tank.team:
                other.frozen_until = max(other.frozen_until, start + FREEZE_TIME)
    tank.held = NO_BONUS


@inline
def prolong_flights(battle: Battle) -> None:
    """Keep a tank flying until it is clear of water."""
    for index in range(battle.terms.tank_count):
        tank = battle.tanks[index]
        if tank.flight_until == battle.tick and touches_water(battle.terrain, tank.x, tank.y):
            tank.flight_until += 1


@inline
def can_take(tank: Tank, bonus: Bonus) -> bool:
    """Tell whether a tank has a place for a bonus: an activated one needs an empty slot."""
    return tank.alive & ((tank.held == NO_BONUS) | (bonus.kind < SHIELD) | (bonus.kind > FREEZE))


@inline
def pick_up_bonuses(battle: Battle) -> None:
    """Give each bonus to the nearest tank that touches it. On a tie it stays."""
    for bonus_class in range(CLASS_COUNT):
        bonus = battle.bonuses[bonus_class]
        if bonus.kind == NO_BONUS:
            continue
        taker, nearest = -1, FAR
        for index in range(battle.terms.tank_count):
            tank = battle.tanks[index]
            dx, dy = tank.x - bonus.x, tank.y - bonus.y
            if within(dx, dy, BONUS) and can_take(tank, bonus):
                distance = squared_distance(dx, dy)
                if distance <= nearest:
                    taker, nearest = index if distance < nearest else -1, distance
        if taker >= 0:
            _take(battle, battle.tanks[taker], bonus)


@kernel
def _take(battle: Battle, tank: Tank, bonus: Bonus) -> None:
    if bonus.kind == REPAIR:
        tank.armor = tank.build.armor
    elif bonus.kind == STAR:
        tank.stars = min(tank.stars + 1, MAX_STARS)
    elif bonus.kind == REBIRTH:
        tank.lives += 1
    elif bonus.kind == EXPERIENCE:
        score_point(battle, tank.team, NO_TEAM if battle.terms.free_for_all else 1 - tank.team)
    else:
        tank.held = bonus.kind
    tank.events[BONUSES_TAKEN] += 1
    bonus.kind = NO_BONUS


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
        if battle.bonuses[bonus_class].stays_until == battle.tick:
            battle.bonuses[bonus_class].kind = NO_BONUS
    for bonus_class in range(CLASS_COUNT):
        if battle.bonuses[bonus_class].next_at <= battle.tick:
            _place(battle, bonus_class)


@kernel
def _place(battle: Battle, bonus_class: int) -> None:
    """Put a bonus on a random point, unless another lies there: then it stays due."""
    point = below(battle.rng, battle.sites.bonus_count)
    x, y = int(battle.sites.bonuses[point, 0]), int(battle.sites.bonuses[point, 1])
    for other_class in range(CLASS_COUNT):
        other = battle.bonuses[other_class]
        if other.kind != NO_BONUS and within(other.x - x, other.y - y, BONUS):
            return
    bonus = battle.bonuses[bonus_class]
    bonus.x, bonus.y, bonus.kind = x, y, _draw_kind(battle, bonus_class)
    bonus.stays_until = battle.tick + BONUS_STAYS[bonus_class]
    once = bonus_class == EXPERIENCE_CLASS
    bonus.next_at = NEVER if once else battle.tick + _wait(battle, bonus_class)


@inline
def _draw_kind(battle: Battle, bonus_class: int) -> int:
    if bonus_class == AUTOMATIC_CLASS:
        last = REBIRTH if battle.terms.rebirth and battle.terms.lives > 0 else STAR
        return REPAIR + below(battle.rng, last - REPAIR + 1)
    if bonus_class == ACTIVATED_CLASS:
        return SHIELD + below(battle.rng, FREEZE - SHIELD + 1)
    return EXPERIENCE


@inline
def _wait(battle: Battle, bonus_class: int) -> int:
    shortest, longest = BONUS_WAITS[bonus_class]
    return shortest + below(battle.rng, longest - shortest + 1)
