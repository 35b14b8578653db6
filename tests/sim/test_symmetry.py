"""No rule may tell the field from its half turn, red from blue, or one seat from another."""

from dataclasses import replace

import pytest

from tests.sim.bridge import Simulation
from tests.sim.generate import Dealer
from tests.sim.position import Arena
from tests.sim.referee import differences

POSITIONS = 300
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
        return replace(
            position,
            arena=Arena(glyphs, tuple(map(points, arena.spawns)), points(arena.bonus_points)),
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
        red, blue = position.arena.spawns
        return replace(
            position,
            arena=replace(position.arena, spawns=(blue, red) if self.swaps_sides else (red, blue)),
            tanks=[replace(tank, team=old_teams.index(tank.team)) for tank in tanks],
            shells=sorted(replace(s, owner=self.old_seats.index(s.owner)) for s in position.shells),
        )


class SwappedSides(NewSeats):
    swaps_sides = True


def without_luck(position):
    """Take out the commonest draws, so that more ticks can be compared."""
    for tank in position.tanks:
        tank.model = tank.model.model_copy(update={"luck": 0, "ricochet": 0})
    position.due.clear()
    return position


@pytest.mark.parametrize("symmetry", [HalfTurn, NewSeats, SwappedSides])
def test_a_tick_that_draws_nothing_gives_the_corresponding_position(symmetry):
    compared = 0
    for number in range(POSITIONS):
        dealer = Dealer(f"{symmetry.__name__} {number}")
        position = without_luck(dealer.position())
        image = symmetry(position, dealer)
        original, twin = Simulation.at(position), Simulation.at(image.position(position))
        undrawn = original.random_state, twin.random_state
        for _ in range(TICKS_FROM_EACH):
            actions = dealer.actions(position)
            position, twins = original.step(actions), twin.step(image.actions(actions))
            if (original.random_state, twin.random_state) != undrawn:
                break
            assert differences(image.position(position), twins) == []
            compared += 1
            if position.over:
                break
    assert compared > 1.5 * POSITIONS
