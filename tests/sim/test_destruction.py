from tests.sim.position import FIRE, HOLD, Tank
from tests.sim.scenes import blue, play, red, scene


def test_damage_adds_up_and_each_attacker_has_the_kill_but_their_team_scores_once():
    start = scene(red(0, 0, "right"), red(32, 0, "left"), blue(16, 0, armor=70))
    first, second, victim = play(start, FIRE, FIRE).tanks
    assert first.events == {"shots": 1, "damage_dealt": 40, "kills": 1, "points_won": 1}
    assert second.events == first.events
    assert victim.events == {"damage_taken": 80, "deaths": 1, "points_lost": 1}
    assert first.points == second.points == 1


def test_each_attacking_team_scores():
    start = scene(Tank(0, 0, "right", 0), Tank(32, 0, "left", 1), Tank(16, 0, team=2, armor=1))
    assert [tank.points for tank in play(start, FIRE, FIRE).tanks] == [1, 1, 0]


def test_destroying_a_teammate_scores_nothing():
    start = scene(red(0, 0, "right"), red(16, 0, armor=1), blue(), rules={"friendly_fire": True})
    events = [tank.events for tank in play(start, FIRE).tanks]
    assert events == [{"shots": 1}, {"damage_taken": 40, "deaths": 1}, {}]


def test_a_destroyed_tank_loses_its_stars_bonus_effects_and_a_life():
    victim = blue(16, 0, armor=1, stars=3, held="shield", haste=99, flight=99, lives=3)
    tank = play(scene(red(0, 0, "right"), victim, rules={"lives": 3}), FIRE, HOLD).tanks[1]
    assert (tank.alive, tank.lives) == (False, 2)
    assert (tank.stars, tank.held, tank.haste, tank.flight) == (0, None, 0, 0)
