from collections import Counter

import pytest

from tankarena.maps import builtin_names, find_maps
from tankarena.sim.rules import Rules
from tests.sim.bridge import Simulation
from tests.sim.generate import Dealer
from tests.sim.referee import checked_step

POSITIONS = 1500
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
    *("time is up", "points reached", "one team left", "win", "draw", "loss"),
]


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
    for seed in range(POSITIONS):
        dealer = Dealer(seed)
        position = dealer.position()
        simulation = Simulation.at(position, seed)
        assert simulation.position() == position
        seen += compare(simulation, dealer, TICKS_FROM_EACH)
    assert {rule: seen[rule] for rule in RULES_TO_EXERCISE if seen[rule] < 5} == {}


@pytest.mark.parametrize("name", builtin_names())
@pytest.mark.parametrize(("teams", "tanks"), [((3, 3), {"red": "rare"}), (6, "legendary")])
def test_real_play_goes_by_the_rules(name, teams, tanks):
    (field,) = find_maps(name)
    simulation = Simulation(field, teams, Rules(tanks=tanks))
    dealer = Dealer(name)
    seen = compare(simulation, dealer, 60)
    for _ in range(4):
        # Skip ahead, with each action held for long enough to get somewhere.
        orders = [dealer.actions(simulation.position()) for _ in range(25)]
        simulation.film([actions for actions in orders for _ in range(16)])
        seen += compare(simulation, dealer, 25)
    assert seen["ticks"] == 160
