"""Whole battles of seeded random play, from their real beginnings."""

import functools
import itertools
from dataclasses import dataclass

import numpy as np

from tankarena import SCENARIOS
from tankarena.envs.scenarios import BUILT_IN_NAMES, Scenario
from tankarena.maps import Map, builtin_names
from tests.sim.bridge import Simulation

BUILT_IN = {name: SCENARIOS[name] for name in sorted(BUILT_IN_NAMES)}
VARIANTS = {
    name: SCENARIOS[scenario].changed(team_sizes, rules)
    for name, scenario, team_sizes, rules in [
        ("rare reds", "Teams", (4, 2), {"tanks": {"red": "rare"}, "friendly_fire": True}),
        ("melee", "Battle", [1] * 8, {"tanks": "legendary", "reload": 0, "respawn_delay": 0}),
        ("last one standing", "Blitz", [1] * 6, {"lives": 2, "tanks": {"damage": 80}}),
        ("long siege", "Siege", (4, 4), {"base_armor": 5000, "friendly_fire": True}),
        ("flag race", "Flags", (2, 4), {"points_to_win": None, "spawn_shield": 0}),
        ("many targets", "Targets", (1, 7), {"duration": 90, "bonuses": True, "lives": 2}),
        ("two defenders", "Arcade", (2, 6), {"lives": None, "base_armor": 10_000}),
        ("short wave", "Arcade", (1, 4), {"wave": ["fast", "power"], "base_armor": 10_000}),
    ]
}

# So cramped that tanks which drive at random do raze bases and bring flags home.
YARD = Map.from_dict(
    {
        "name": "yard",
        "terrain": [
            row.ljust(16, "X")
            for row in ["........", ".:....%.", "~-.##.-~", ".%....:.", "........", *[""] * 11]
        ],
        "spawns": {"red": [[x, 4] for x in (0, 2, 5, 7)], "blue": [[x, 0] for x in (0, 2, 5, 7)]},
        "bases": {"red": [3.5, 4], "blue": [3.5, 0]},
        "flags": [[1, 2], [1.5, 2], [3.5, 1], [3.5, 3], [2, 0], [5, 0], [2, 4], [5, 4]],
    }
)


@dataclass
class Battle:
    name: str
    scenario: Scenario
    field: Map
    seed: int

    def __str__(self):
        return f"{self.name} on {self.field.name}"

    def begin(self):
        return Simulation.of(self.scenario, self.field, self.seed)

    @functools.cached_property
    def film(self):
        simulation, rng = self.begin(), np.random.default_rng(self.seed)
        start = simulation.position()
        ticks, seats = round(15 * start.rules.duration), len(start.tanks)
        moves = rng.integers(0, 5, (ticks, seats)).repeat(12, axis=0)[:ticks]
        actions = moves + 5 * rng.integers(0, 3, (ticks, seats))
        film = simulation.film(actions)
        film.start, film.rules, film.actions = start, start.rules, actions
        simulation.check_caches(simulation.position())
        return film

    def moments(self, opening=0, of_each_event=1):
        """Replay it, and stop before its first ticks, the first few with each event, and the last.

        At each stop, yield the simulation and the next actions, which the caller must play.
        """
        film, simulation, played = self.film, self.begin(), 0
        eventful = [np.flatnonzero(counts.any(axis=1)) for counts in vars(film.events).values()]
        eventful += [1 + np.flatnonzero(np.diff(film.entered))]
        stops = {tick for ticks in eventful for tick in ticks[:of_each_event].tolist()}
        for stop in sorted(stops | set(range(min(opening, len(film.tick))))):
            simulation.skip(film.actions[played:stop])
            yield simulation, film.actions[stop].tolist()
            played = stop + 1


def _all_battles():
    """Put each scenario in the yard, and on the next two of the built-in maps."""
    names, seeds = itertools.cycle(builtin_names()), itertools.count()
    for name, scenario in (BUILT_IN | VARIANTS).items():
        for field in YARD, Map.builtin(next(names)), Map.builtin(next(names)):
            yield Battle(name, scenario, field, next(seeds))


BATTLES = list(_all_battles())
