from collections import Counter

import pytest

from tests.sim.battles import BATTLES
from tests.sim.bridge import Simulation
from tests.sim.generate import Dealer
from tests.sim.position import BLUE, RED, STEPS
from tests.sim.referee import checked_step

POSITIONS = {"kills": 600, "siege": 300, "flags": 500, "targets": 100, "arcade": 400}
TICKS_FROM_EACH = 4

RULES_TO_EXERCISE = [
    *("stopped by terrain", "stopped by a tank", "clash", "sidestep", "widest sidestep"),
    *("glide", "sand", "flight over sand", "flight prolonged", "haste", "frozen"),
    *("luck", "second shell", "hit", "ricochet", "shielded", "friendly fire", "teammate unharmed"),
    *("two tanks struck", "tank and terrain struck", "shell inside a hull"),
    *("meeting in line", "meeting at right angles", "overtaking", "three-way meeting"),
    *("meeting forestalled", "meeting ties with a strike", "teammates' shells cross"),
    *("brick broken", "steel broken", "blasts overlap"),
    *("blast ended by steel", "blast ended by wall"),
    *("kill", "kill shared within a team", "kill shared between teams"),
    *("destroyed by a teammate", "hit by a destroyed tank"),
    *(f"take {kind}" for kind in ("repair", "star", "rebirth", "experience")),
    *(f"{do} {k}" for do in ("take", "use") for k in ("shield", "flight", "haste", "freeze")),
    *("longer freeze kept", "slot full", "contested pick-up", "tied pick-up"),
    *(f"{name} bonus appears" for name in ("automatic", "activated", "experience")),
    *("bonus put off", "bonus expired"),
    *("safe spawn", "unsafe spawn", "no free spawn", "spawn back-off", "spawn on the middle line"),
    *("hidden", "exposed", "spotted"),
    *("time is up", "points reached", "one team left", "no team left", "win", "draw", "loss"),
    # Bases
    *(f"base hit by a shell flying {way}" for way in STEPS),
    *("stopped by a base", "base grazed", "blast beside a base", "two bases struck"),
    *("base hit by friendly fire", "own base unharmed", "fallen base hit", "both bases fall"),
    # Flags
    *("carrier", "carrier on sand", "flying carrier", "hasty carrier", "carrier under bush"),
    *("flag contested", "wait paused by an enemy", "wait paused by a teammate"),
    *("wait abandoned", "wait abandoned to others", "waiting tank destroyed"),
    *("carrier on another flag", "wait begun on delivering"),
    *("flag taken", "dropped flag taken", "several flags ready", "other waits ended"),
    *("flag dropped", "flag drowned", "flag drowned at the shore", "carrier destroyed on its base"),
    *("flag returned", "flag returned under a tank", "dropped flag kept at the last moment"),
    *("flag delivered", "second delivery", "carrier on the enemy's base"),
    # Missions
    *("seat refilled", "wave spent", "too few left for all that fell", "foe on a bonus"),
    *("attacker enters", "unlike attackers enter together", "attacker waits for a point"),
    *("mission accomplished", "mission won on points", "last attacker falls with the base"),
    *("mission failed", "mission lost on points", "mission lost with the base"),
    "last tanks of a mission fall together",
    # Set-ups
    *(f"{objective} {sizes}" for objective in ("siege", "flags") for sizes in ("1 v 4", "4 v 4")),
    *("arcade 1 v 4", "arcade 2 v 6", "wave shorter than the seats", "too few spawn points"),
]


def set_up_of(position):
    seats = Counter(tank.team for tank in position.tanks)
    yield f"{position.objective} {seats[RED]} v {seats[BLUE]}"
    if position.objective == "arcade" and len(position.rules.wave) < seats[BLUE]:
        yield "wave shorter than the seats"
    if position.objective == "arcade" and len(position.arena.spawns[BLUE]) < seats[BLUE]:
        yield "too few spawn points"


def compare(simulation, dealer, ticks):
    position, seen = simulation.position(), Counter()
    simulation.check_caches(position)
    for _ in range(ticks):
        position, rules = checked_step(simulation, position, dealer.actions(position))
        seen += rules + Counter(ticks=1)
        if position.over:
            break
    return seen


def test_generated_positions_play_by_the_rules_and_exercise_them_all():
    seen = Counter()
    for objective, count in POSITIONS.items():
        for seed in range(count):
            dealer = Dealer(f"{objective} {seed}")
            position = dealer.position(objective)
            simulation = Simulation.at(position, seed)
            assert simulation.position() == position
            seen += compare(simulation, dealer, TICKS_FROM_EACH)
            seen.update(set_up_of(position))
    assert {rule: seen[rule] for rule in RULES_TO_EXERCISE if seen[rule] < 5} == {}


@pytest.mark.parametrize("battle", BATTLES, ids=str)
def test_real_play_goes_by_the_rules(battle):
    for simulation, actions in battle.moments(opening=15, of_each_event=3):
        after, _ = checked_step(simulation, simulation.position(), actions)
    assert after.over
