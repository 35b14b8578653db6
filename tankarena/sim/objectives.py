"""Points, and how a battle ends."""

from typing import Any

from tankarena.jit import (
    B,
    Ints,
    Mask,
    N,
    any_of,
    bits_of,
    each,
    inline,
    kernel,
    members,
    trailing_zeros,
    where,
)
from tankarena.sim.constants import BLUE, MAX_TANKS, RED
from tankarena.sim.state import NO_TEAM, Battle, Tanks, TankTable, Terms


@inline
def is_mission(terms: Terms) -> bool:
    """Tell whether red must destroy all of blue to win, as in Targets and Arcade."""
    return terms.quota > 0


@inline
def is_foe(terms: Terms, tank: TankTable[N, B]) -> Any:
    """Tell whether a tank, or each, is one of those that a mission is to destroy."""
    return (tank.team == BLUE) & is_mission(terms)


@inline
def has_solid_base(terms: Terms, team: int) -> bool:
    """Tell whether a team has a base that can fall."""
    return terms.base_armor > 0 and team < terms.base_count


@kernel
def score(battle: Battle, team: int, points: int, at_cost_of: Mask) -> None:
    """Give a team points, which count as lost for some other tanks."""
    won = where(battle.tanks.team == team, points, 0)
    battle.tanks.points += won
    battle.events.points_won += won
    battle.events.points_lost += where(at_cost_of, points, 0)


@inline
def standing(battle: Battle) -> Ints:
    """Return the figure by which each tank's team is ranked."""
    return battle.tanks.team_damage if battle.terms.ranked_by_damage else battle.tanks.points


@inline
def judge(battle: Battle) -> None:
    """End the battle if time is up, a team has its points, or at most one is left in play."""
    tanks, terms = battle.tanks, battle.terms
    has_points = any_of(_has_points(battle))
    if battle.tick >= terms.duration or has_points or not _several_teams(tanks, _in_play(battle)):
        _finish(battle)


@inline
def _in_play(battle: Battle) -> Mask:
    """Tell which tanks have a life left, and no fallen base."""
    playing: Mask = battle.tanks.lives > 0
    if battle.terms.base_armor:
        for team in each(battle.terms.base_count):
            playing &= (battle.tanks.team != team) | (battle.bases[team].armor > 0)
    return playing


@inline
def _has_points(battle: Battle) -> Mask:
    return (battle.tanks.points >= battle.terms.points_to_win) & (battle.terms.points_to_win > 0)


@inline
def _several_teams(tanks: Tanks, chosen: Mask) -> bool:
    first = tanks[trailing_zeros(bits_of(chosen)) % MAX_TANKS]  # any row, if none is chosen
    return any_of(chosen & (tanks.team != first.team))


@kernel
def _finish(battle: Battle) -> None:
    tanks, events = battle.tanks, battle.events
    leaders = _mission_winners(battle) if is_mission(battle.terms) else _best_teams(battle)
    losers = ~leaders & (tanks.team != NO_TEAM)
    if _several_teams(tanks, leaders) or not (is_mission(battle.terms) or any_of(_in_play(battle))):
        events.draw += leaders
    else:
        events.win += leaders
    events.loss += losers
    tanks.result = where(losers, -1, events.win)
    battle.over = True


@inline
def _mission_winners(battle: Battle) -> Mask:
    red: Mask = battle.tanks.team == RED
    blue: Mask = battle.tanks.team == BLUE
    done = not any_of(blue & _in_play(battle)) or any_of(red & _has_points(battle))
    return red if done else blue


@inline
def _best_teams(battle: Battle) -> Mask:
    """Find the teams in play that rank first or, if none is in play, those that went out last."""
    tanks, events = battle.tanks, battle.events
    leaders = _in_play(battle)
    if any_of(leaders & _has_points(battle)):
        leaders &= _has_points(battle)
    for index in members(leaders):
        leaders &= standing(battle) >= standing(battle)[index]
    if not any_of(leaders):
        leaders = tanks.team != NO_TEAM if battle.terms.base_count else events.deaths > 0
    for index in members(leaders):
        leaders |= tanks.team == tanks[index].team
    return leaders
