"""The outcome."""

from tests.sim.oracle.common import all_best, ticks
from tests.sim.position import BLUE, MISSIONS, RED


def teams_in_play(position):
    razed = {team for team, armor in enumerate(position.base_armor) if not armor}
    return {tank.team for tank in position.tanks if tank.lives} - razed


def judge(tick, were_in_play):
    position, target = tick.position, tick.rules.points_to_win
    in_play = teams_in_play(position)
    made_it = {tank.team for tank in tick.tanks if target and tank.points >= target}
    endings = {
        "time is up": position.tick >= ticks(tick.rules.duration),
        "points reached": made_it,
        "one team left": len(in_play) == 1,
        "no team left": not in_play,
    }
    if not any(endings.values()):
        return
    position.over = True
    tick.seen.update(ending for ending, applies in endings.items() if applies)
    tick.note("both bases fall", position.base_armor == [0, 0])
    if position.objective in MISSIONS:
        outcomes = judge_mission(tick, in_play, made_it)
    elif in_play:
        outcomes = rank(tick, made_it & in_play or in_play)
    else:
        outcomes = dict.fromkeys(were_in_play, "draw")
    for tank in tick.tanks:
        outcome = outcomes.get(tank.team, "loss")
        tick.note(outcome)
        tank.result = {"win": 1, "draw": 0, "loss": -1}[outcome]
        tank.events[outcome] = 1


def judge_mission(tick, in_play, made_it):
    accomplished = BLUE not in in_play or RED in made_it
    razed = tick.position.base_armor == [0]
    tick.note("mission accomplished" if accomplished else "mission failed")
    tick.note("mission won on points", accomplished and BLUE in in_play)
    tick.note("mission lost on points", not accomplished and BLUE in made_it)
    tick.note("mission lost with the base", not accomplished and razed)
    tick.note("last attacker falls with the base", not in_play and razed)
    tick.note("last tanks of a mission fall together", not in_play and not razed)
    return {RED if accomplished else BLUE: "win"}


def rank(tick, teams):
    tally = "points" if tick.rules.ranking == "points" else "team_damage"
    best = all_best(teams, lambda team: getattr(tick.team(team)[0], tally))
    return dict.fromkeys(best, "win" if len(best) == 1 else "draw")
