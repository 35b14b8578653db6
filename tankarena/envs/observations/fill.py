"""Fills the sheet, for all viewers at once.

`sign` is -1 for a viewer that sees the field turned by half, and 1 for the rest.
"""

from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tankarena.envs.observations.layout import full_lead, full_score
from tankarena.envs.observations.sheet import (
    AIM_SHOWN,
    LIVES_SHOWN,
    SHIELD_SHOWN,
    Condition,
    Own,
    SeenBonuses,
    SeenShell,
    Sheet,
)
from tankarena.jit import (
    Ints,
    Mask,
    Record,
    cells,
    each,
    inline,
    load,
    local,
    maximum,
    minimum,
    store,
    where,
)
from tankarena.maps.terrain import FIELD, HALF_SQUARE, ICE, SAND, SQUARE
from tankarena.sim.bonuses import CLASS_COUNT
from tankarena.sim.constants import (
    ACTIVATED_CLASS,
    AUTOMATIC_CLASS,
    EXPERIENCE,
    EXPERIENCE_CLASS,
    FLIGHT,
    FREEZE,
    HASTE,
    LAST_SPOT,
    MAX_TANKS,
    MUZZLE,
    NO_BONUS,
    REBIRTH,
    REPAIR,
    SHIELD,
    STAR,
)
from tankarena.sim.damage import shield_of
from tankarena.sim.geometry import unit
from tankarena.sim.objectives import standing
from tankarena.sim.shells import can_fire
from tankarena.sim.state import Battle, Shells, Tanks
from tankarena.sim.visibility import sees_tank

Origin: TypeAlias = tuple[Ints, Ints, Ints]  # each viewer's x, y and sign

_UNSEEN = 2 * FIELD  # steps: more than to any tank


class _Ranks(Record):
    by_place: Annotated[NDArray[np.int32], MAX_TANKS - 1, MAX_TANKS]


@inline
def ranked(lowest: tuple[Ints, Ints, Ints], entry: Ints) -> tuple[Ints, Ints, Ints]:
    """Put an entry in its place among each viewer's three lowest so far."""
    first, second, third = lowest
    first, entry = minimum(first, entry), maximum(first, entry)
    second, entry = minimum(second, entry), maximum(second, entry)
    return first, second, minimum(third, entry)


@inline
def _fill_condition(
    seen: Condition[Ints, Mask], tanks: Tanks, seats: Ints, shown: Mask, sign: Ints
) -> None:
    facing_x, facing_y = unit(tanks.facing)
    seen.facing_x = where(shown, facing_x[seats] * sign, 0)
    seen.facing_y = where(shown, facing_y[seats] * sign, 0)
    seen.armor = where(shown, tanks.armor[seats], 0)
    seen.stars = where(shown, tanks.stars[seats], 0)
    seen.reload = where(shown, tanks.reload[seats], 0)
    shield = minimum(shield_of(tanks), SHIELD_SHOWN)
    seen.shield = where(shown, shield[seats], 0)
    seen.flight = where(shown, tanks.flight[seats], 0)
    seen.haste = where(shown, tanks.haste[seats], 0)
    seen.frozen = where(shown, tanks.frozen[seats], 0)
    seen.respawn = tanks.respawn[seats]


@inline
def fill_own(own: Own[Ints, Mask], battle: Battle, sign: Ints) -> None:
    """Show each tank itself."""
    tanks, terms = battle.tanks, battle.terms
    _fill_condition(own, tanks, tanks.seat, tanks.alive, sign)
    own.alive = tanks.alive
    own.x = where(sign > 0, tanks.x, LAST_SPOT - tanks.x)
    own.y = where(sign > 0, tanks.y, LAST_SPOT - tanks.y)
    own.square_dx = (own.x + HALF_SQUARE & SQUARE - 1) - HALF_SQUARE
    own.square_dy = (own.y + HALF_SQUARE & SQUARE - 1) - HALF_SQUARE
    own.can_fire = can_fire(tanks)
    own.hidden = tanks.hidden
    own.on_sand = tanks.alive & (tanks.footing == SAND)
    own.on_ice = tanks.alive & (tanks.footing == ICE)
    own.glide = where(tanks.footing == ICE, tanks.glide, 0)
    own.holds_shield = tanks.held == SHIELD
    own.holds_flight = tanks.held == FLIGHT
    own.holds_haste = tanks.held == HASTE
    own.holds_freeze = tanks.held == FREEZE
    own.lives = minimum(tanks.lives, LIVES_SHOWN) * (terms.lives > 0)
    own.speed, own.damage, own.shell_speed = tanks.speed, tanks.damage, tanks.shell_speed
    own.score = minimum(standing(battle), full_score(terms))
    own.lead = leads(battle)
    own.time_left = sign * 0 + (terms.duration - battle.tick)


@inline
def leads(battle: Battle) -> Ints:
    """Return how far each tank's team is ahead of its best rival, up to `full_lead`."""
    tanks, score = battle.tanks, standing(battle)
    best_rival = score * 0
    for seat in each(battle.terms.tank_count):
        best_rival = maximum(best_rival, where(tanks.team != tanks[seat].team, score[seat], 0))
    lead: Ints = _clipped(score - best_rival, full_lead(battle.terms))
    return lead


@inline
def fill_others(sheet: Sheet, battle: Battle, sign: Ints) -> None:
    """Show each viewer its enemies and then its teammates: those that it sees, nearest first."""
    tanks, count = battle.tanks, battle.terms.tank_count
    ranks = cells(local(_Ranks))
    for nth in each(count - 1):
        rank = _rank_of_other(tanks, nth, count)
        for place in each(nth):  # an insertion sort in every lane
            earlier = load(ranks, place * MAX_TANKS, MAX_TANKS)
            store(ranks, place * MAX_TANKS, minimum(earlier, rank))
            rank = maximum(earlier, rank)
        store(ranks, nth * MAX_TANKS, rank)
    for nth in each(count - 1):
        seats = load(ranks, nth * MAX_TANKS, MAX_TANKS) & MAX_TANKS - 1
        seen, shown = sheet.others[nth], sees_tank(tanks, seats)
        _fill_condition(seen, tanks, seats, shown, sign)
        seen.visible = shown
        seen.dx = where(shown, (tanks.x[seats] - tanks.x) * sign, 0)
        seen.dy = where(shown, (tanks.y[seats] - tanks.y) * sign, 0)
    nearest = sheet.others[0]
    sheet.aim.dx, sheet.aim.dy = _clipped(nearest.dx, AIM_SHOWN), _clipped(nearest.dy, AIM_SHOWN)


@inline
def _rank_of_other(tanks: Tanks, nth: int, count: int) -> Ints:
    """Rank the nth seat after each viewer's own. Ties go by `nth`, and the seat rides along."""
    seats = tanks.seat + nth + 1
    seats = where(seats < count, seats, seats - count)
    steps: Ints = abs(tanks.x[seats] - tanks.x) + abs(tanks.y[seats] - tanks.y)
    steps = where(sees_tank(tanks, seats), steps, _UNSEEN)
    steps += where(tanks.team[seats] == tanks.team, 2 * _UNSEEN, 0)
    rank: Ints = (steps * MAX_TANKS + nth) * MAX_TANKS + seats
    return rank


@inline
def _clipped(values: Ints, limit: int) -> Any:
    return maximum(-limit, minimum(values, limit))


@inline
def fill_shell(
    seen: SeenShell[Ints, Mask], shells: Shells, rows: Ints, shown: Mask, origin: Origin
) -> None:
    """Show each viewer the shell in one of `rows`."""
    x, y, sign = origin
    gain = where(shown, sign, 0)
    unit_x, unit_y = unit(shells.facing)
    seen.dx = (shells.x[rows] - MUZZLE - x) * gain
    seen.dy = (shells.y[rows] - MUZZLE - y) * gain
    seen.vx = (unit_x * shells.speed)[rows] * gain
    seen.vy = (unit_y * shells.speed)[rows] * gain


@inline
def fill_bonuses(seen: SeenBonuses, battle: Battle, origin: Origin) -> None:
    """Show each viewer where the bonuses are, and which."""
    x, y, sign = origin
    nothing = sign * 0  # added to a number, it puts that in every lane
    for bonus_class in range(CLASS_COUNT):
        bonus, place = battle.bonuses[bonus_class], seen.classes[bonus_class]
        gain = sign * (bonus.kind != NO_BONUS)
        place.stays = nothing + bonus.stays
        place.dx, place.dy = (bonus.x - x) * gain, (bonus.y - y) * gain
    automatic = nothing + battle.bonuses[AUTOMATIC_CLASS].kind
    activated = nothing + battle.bonuses[ACTIVATED_CLASS].kind
    on_field = seen.on_field
    on_field.repair = automatic == REPAIR
    on_field.star = automatic == STAR
    on_field.rebirth = automatic == REBIRTH
    on_field.shield = activated == SHIELD
    on_field.flight = activated == FLIGHT
    on_field.haste = activated == HASTE
    on_field.freeze = activated == FREEZE
    on_field.experience = nothing + battle.bonuses[EXPERIENCE_CLASS].kind == EXPERIENCE
