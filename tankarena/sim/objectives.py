"""Points, and how a battle ends."""

from tankarena.jit import inline, kernel
from tankarena.sim.constants import DEATHS, DRAW, LOSS, POINTS_LOST, POINTS_WON, WIN
from tankarena.sim.state import Battle

NO_TEAM = -1


@kernel
def score_point(battle: Battle, team: int, at_cost_of: int) -> None:
    """Give a team a point. Every tank of both teams counts it."""
    battle.teams[team].points += 1
    for index in range(battle.terms.tank_count):
        tank = battle.tanks[index]
        tank.events[POINTS_WON] += tank.team == team
        tank.events[POINTS_LOST] += tank.team == at_cost_of


@inline
def standing(battle: Battle, team: int) -> int:
    """Return the figure by which a team is ranked."""
    tally = battle.teams[team]
    return tally.damage_dealt if battle.terms.ranked_by_damage else tally.points


@inline
def judge(battle: Battle) -> None:
    """End the battle if time is up, a team has its points, or at most one is left in play."""
    terms = battle.terms
    in_play, most_points = 0, 0  # a bit for each team
    for index in range(terms.tank_count):
        tank = battle.tanks[index]
        in_play |= (tank.lives > 0) << tank.team
        most_points = max(most_points, battle.teams[index].points)
    one_left = in_play & (in_play - 1) == 0
    if battle.tick >= terms.duration or one_left or 0 < terms.points_to_win <= most_points:
        _finish(battle, _leaders(battle, in_play) if in_play else _last_to_fall(battle))


@kernel
def _leaders(battle: Battle, in_play: int) -> int:
    leaders, best = 0, -1
    for team in range(battle.terms.team_count):
        if in_play >> team & 1:
            if standing(battle, team) > best:
                leaders, best = 0, standing(battle, team)
            leaders |= (standing(battle, team) == best) << team
    return leaders


@kernel
def _last_to_fall(battle: Battle) -> int:
    teams = 0
    for index in range(battle.terms.tank_count):
        tank = battle.tanks[index]
        teams |= (tank.events[DEATHS] > 0) << tank.team
    return teams


@kernel
def _finish(battle: Battle, leaders: int) -> None:
    """A lone leader wins, several draw, and everyone else loses."""
    battle.over = True
    lone = leaders & (leaders - 1) == 0
    for index in range(battle.terms.tank_count):
        tank = battle.tanks[index]
        if leaders >> tank.team & 1:
            event, result = (WIN, 1) if lone else (DRAW, 0)
        else:
            event, result = LOSS, -1
        tank.events[event] = 1
        battle.teams[tank.team].result = result
