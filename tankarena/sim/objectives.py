"""Points, and how a battle ends."""

from tankarena.jit import (
    Ints,
    Mask,
    any_of,
    bits_of,
    inline,
    kernel,
    members,
    trailing_zeros,
    where,
)
from tankarena.sim.constants import MAX_TANKS
from tankarena.sim.state import NO_TEAM, Battle, Tanks


@kernel
def score_point(battle: Battle, team: int, at_cost_of: Mask) -> None:
    """Give a team a point, which counts as lost for some other tanks."""
    scorers = battle.tanks.team == team
    battle.tanks.points += scorers
    battle.events.points_won += scorers
    battle.events.points_lost += at_cost_of


@inline
def standing(battle: Battle) -> Ints:
    """Return the figure by which each tank's team is ranked."""
    return battle.tanks.team_damage if battle.terms.ranked_by_damage else battle.tanks.points


@inline
def judge(battle: Battle) -> None:
    """End the battle if time is up, a team has its points, or at most one is left in play."""
    tanks, terms = battle.tanks, battle.terms
    has_points = any_of(_has_points(battle))
    if battle.tick >= terms.duration or has_points or not _several_teams(tanks, tanks.lives > 0):
        _finish(battle)


@inline
def _has_points(battle: Battle) -> Mask:
    return (battle.tanks.points >= battle.terms.points_to_win) & (battle.terms.points_to_win > 0)


@inline
def _several_teams(tanks: Tanks, chosen: Mask) -> bool:
    first = tanks[trailing_zeros(bits_of(chosen)) % MAX_TANKS]  # any row, if none is chosen
    return any_of(chosen & (tanks.team != first.team))


@kernel
def _finish(battle: Battle) -> None:
    """The best team in play wins, several draw, and the rest lose. If none is, the last draw."""
    tanks, events = battle.tanks, battle.events
    leaders = tanks.lives > 0
    if any_of(leaders & _has_points(battle)):
        leaders &= _has_points(battle)
    for index in members(leaders):
        leaders &= standing(battle) >= standing(battle)[index]
    if not any_of(leaders):
        leaders = events.deaths > 0
    for index in members(leaders):
        leaders |= tanks.team == tanks[index].team
    losers = ~leaders & (tanks.team != NO_TEAM)
    if _several_teams(tanks, leaders) or not any_of(tanks.lives > 0):
        events.draw += leaders
    else:
        events.win += leaders
    events.loss += losers
    tanks.result = where(losers, -1, events.win)
    battle.over = True
