"""No rule may tell the field from its half turn, red from blue, or one seat from another."""

from dataclasses import replace

import pytest

from tests.sim.battles import BATTLES, BUILT_IN
from tests.sim.bridge import Simulation
from tests.sim.generate import Dealer
from tests.sim.position import MISSIONS, Arena
from tests.sim.referee import differences

POSITIONS = {"kills": 100, "siege": 70, "flags": 100, "targets": 30, "arcade": 70}
TICKS_FROM_EACH = 5

OPPOSITE = {"up": "down", "right": "left", "down": "up", "left": "right"}
OPPOSITE_MOVE = (0, 3, 4, 1, 2)


class HalfTurn:
    def __init__(self, position, dealer):
        pass

    def actions(self, actions):
        return [action - action % 5 + OPPOSITE_MOVE[action % 5] for action in actions]

    def position(self, position):
        def points(points):
            return tuple((240 - x, 240 - y) for x, y in points)

        def turned(thing, **changes):
            last = 256 - thing.box.side
            return replace(thing, x=last - thing.x, y=last - thing.y, **changes)

        arena = position.arena
        glyphs = tuple(row[::-1] for row in arena.glyphs[::-1])
        sites = map(points, (arena.bonus_points, arena.bases, arena.flag_points))
        return replace(
            position,
            arena=Arena(glyphs, tuple(map(points, arena.spawns)), *sites),
            flags=[turned(flag) for flag in position.flags],
            tanks=[turned(tank, facing=OPPOSITE[tank.facing]) for tank in position.tanks],
            shells=sorted(turned(s, facing=OPPOSITE[s.facing]) for s in position.shells),
            broken=frozenset((63 - column, 63 - row) for column, row in position.broken),
            bonuses={name: turned(bonus) for name, bonus in position.bonuses.items()},
        )


class NewSeats:
    """Shuffles the seats within each team, or all the seats of a free-for-all."""

    swaps_sides = False

    def __init__(self, position, dealer):
        self.old_seats = dealer.sample(range(len(position.tanks)), len(position.tanks))
        if not position.free_for_all:
            self.old_seats.sort(key=lambda s: position.tanks[s].team, reverse=self.swaps_sides)

    def actions(self, actions):
        return [actions[seat] for seat in self.old_seats]

    def position(self, position):
        tanks = [position.tanks[seat] for seat in self.old_seats]
        old_teams = list(dict.fromkeys(tank.team for tank in tanks))
        seats = {None: None} | {old: new for new, old in enumerate(self.old_seats)}
        arena, sides = position.arena, slice(None, None, -1 if self.swaps_sides else 1)
        return replace(
            position,
            arena=replace(arena, spawns=arena.spawns[sides], bases=arena.bases[sides]),
            base_armor=position.base_armor[sides],
            flags=[
                replace(f, carrier=seats[f.carrier], taker=seats[f.taker]) for f in position.flags
            ],
            tanks=[replace(tank, team=old_teams.index(tank.team)) for tank in tanks],
            shells=sorted(replace(s, owner=seats[s.owner]) for s in position.shells),
        )


class SwappedSides(NewSeats):
    swaps_sides = True


def without_luck(position):
    """Take out the commonest draws, so that more ticks can be compared."""
    for tank in position.tanks:
        tank.model = tank.model.model_copy(update={"luck": 0, "ricochet": 0})
    position.due.clear()
    return position


def symmetries(objective):
    """A mission's sides differ, and Arcade's wave serves seats that fall together in some order."""
    seats = [] if objective == "arcade" else [NewSeats]
    return [HalfTurn, *seats, *([] if objective in MISSIONS else [SwappedSides])]


def compare(position, image, actions):
    """Play a position and its image up to the first draw. Return how many ticks corresponded."""
    original, twin = Simulation.at(position), Simulation.at(image.position(position))
    undrawn, compared = (original.random_state, twin.random_state), 0
    for orders in actions:
        position, twins = original.step(orders), twin.step(image.actions(orders))
        if (original.random_state, twin.random_state) != undrawn:
            break
        assert differences(image.position(position), twins) == []
        compared += 1
        if position.over:
            break
    return compared


@pytest.mark.parametrize(
    ("objective", "symmetry"), [(name, each) for name in POSITIONS for each in symmetries(name)]
)
def test_a_tick_that_draws_nothing_gives_the_corresponding_position(objective, symmetry):
    compared = 0
    for number in range(POSITIONS[objective]):
        dealer = Dealer(f"{objective} {symmetry.__name__} {number}")
        position = without_luck(dealer.position(objective))
        actions = [dealer.actions(position) for _ in range(TICKS_FROM_EACH)]
        compared += compare(position, symmetry(position, dealer), actions)
    assert compared > POSITIONS[objective]


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_eventful_ticks_of_real_play_correspond_too(name):
    dealer, compared = Dealer(name), 0
    for battle in (battle for battle in BATTLES if battle.name == name):
        for simulation, actions in battle.moments():
            position = without_luck(simulation.position())
            for symmetry in symmetries(position.objective):
                compared += compare(position, symmetry(position, dealer), [actions])
            simulation.skip([actions])
    assert compared >= 10
