"""The outcome."""

from tests.sim.oracle.common import all_best, ticks


def judge(tick):
    in_play = {tank.team for tank in tick.tanks if tank.lives}
    target = tick.rules.points_to_win
    endings = {
        "time is up": tick.position.tick >= ticks(tick.rules.duration),
        "points reached": target and any(tank.points >= target for tank in tick.tanks),
        "one team left": len(in_play) == 1,
        "no team left": not in_play,
    }
    if not any(endings.values()):
        return
    tick.position.over = True
    tick.seen.update(ending for ending, applies in endings.items() if applies)
    tally = "points" if tick.rules.ranking == "points" else "team_damage"
    made_it = {team for team in in_play if target and tick.team(team)[0].points >= target}
    best = all_best(made_it or in_play, lambda team: getattr(tick.team(team)[0], tally))
    top = best or {tank.team for tank in tick.tanks if tank.events["deaths"]}
    for tank in tick.tanks:
        outcome = "loss" if tank.team not in top else "win" if len(best) == 1 else "draw"
        tick.note(outcome)
        tank.result = {"win": 1, "draw": 0, "loss": -1}[outcome]
        tank.events[outcome] = 1
