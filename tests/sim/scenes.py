"""Short ways to set up and play the examples."""

from tankarena.sim.rules import Rules
from tests.sim.bridge import Simulation
from tests.sim.position import BLUE, GROUND, RED, SOLID_BASES, STAY, Arena, Position, Tank
from tests.sim.referee import checked_step

RED_SPAWNS = ((0, 240), (240, 240))
BLUE_SPAWNS = ((0, 0), (240, 0))
LAST_TICK = 180 * 15 - 1  # how many have been played before it


def red(x, y, facing="up", **state):
    return Tank(x, y, facing, RED, **state)


def blue(x=240, y=0, facing="down", **state):
    """By default, a bystander in the far corner."""
    return Tank(x, y, facing, BLUE, **state)


def destroyed(team, respawn=1):
    """By default, a tank that is due back at the end of the next tick."""
    return Tank(0, 0, team=team, alive=False, armor=0, respawn=respawn)


def scene(*tanks, terrain=(), red_spawns=RED_SPAWNS, bases=(), flag_points=(), rules=None, **state):
    """Make a position. `terrain` is rows of half-squares, from the top left corner of the field."""
    glyphs = tuple(row.ljust(32, GROUND) for row in [*terrain, *[""] * (32 - len(terrain))])
    arena = Arena(glyphs, (red_spawns, BLUE_SPAWNS), ((120, 120),), bases, flag_points)
    if state.get("objective") in SOLID_BASES:
        arena = arena.with_solid_bases()
    free_for_all = max(tank.team for tank in tanks) > BLUE
    return Position(arena, Rules(**rules or {}), free_for_all, list(tanks), **state)


def history(position, *actions, ticks=1, seed=0):
    """Return the position after each tick of the simulator, checked against the oracle as well.

    The actions are the first seats', and are repeated in each tick. The other tanks stay.
    """
    simulation = Simulation.at(position, seed)
    orders = [*actions, *[STAY] * (len(position.tanks) - len(actions))]
    positions = [simulation.position()]
    for _ in range(ticks):
        positions.append(checked_step(simulation, positions[-1], orders)[0])
    return positions[1:]


def play(position, *actions, ticks=1, seed=0):
    return history(position, *actions, ticks=ticks, seed=seed)[-1]


def results(position):
    assert position.over
    names = [name for t in position.tanks for name in ("win", "draw", "loss") if t.events[name]]
    assert [tank.result for tank in position.tanks] == [
        {"win": 1, "draw": 0, "loss": -1}[name] for name in names
    ]
    return names
