import re

import numpy as np

from tankarena.art.images import rgba
from tankarena.jit import typed
from tankarena.maps.terrain import GROUND
from tankarena.render import Renderer
from tankarena.sim.constants import ARCADE, FLAGS, KILLS, LAST_SPOT, RED, SIEGE, TARGETS
from tankarena.sim.flags import plant_flags
from tankarena.sim.lineup import Lineup
from tankarena.sim.opening import prepare_opening
from tankarena.sim.rules import Rules
from tankarena.sim.state import Battle
from tankarena.sim.terrain import lay_terrain

DUEL = Lineup.teams(1, 1)
NOW = 100
HULL_BOX = np.s_[96:112, 96:112]  # where `stage` puts the first tank
FLAG_BOX = np.s_[160:176, 32:48]  # and the flag
CROWDS = [
    (KILLS, Lineup.each_for_itself(8)),
    (KILLS, Lineup.teams(1, 4)),
    (SIEGE, Lineup.teams(4, 4)),
    (FLAGS, Lineup.teams(4, 4)),
    (TARGETS, Lineup.teams(1, 7)),
    (ARCADE, Lineup.teams(2, 6)),
]


def stage(kind=GROUND, lineup=DUEL, objective=KILLS, **rules):
    """Return an array of one battle and its view, with a patch of `kind` around the first tank."""
    array = Battle.zeros(1)
    battle = typed(array, Battle)[0]
    prepare_opening(battle, lineup, Rules(**rules), objective)
    grid = np.zeros((32, 32), np.uint8)
    grid[10:16, 10:16] = kind
    lay_terrain(battle.terrain, grid)
    for team in range(battle.terms.base_count):
        change(battle.bases[team], x=160, y=LAST_SPOT if team == RED else 0)
    if objective == FLAGS:
        battle.sites.flag_count, battle.sites.flags[0] = 1, (32, 160)
        plant_flags(battle)
    battle.tick = NOW
    change(battle.tanks[0], alive=True, armor=100, x=96, y=96)
    return array, battle


def change(row, **fields):
    for name, value in fields.items():
        assert hasattr(row, name)
        setattr(row, name, value)


def draw(array, cpu=False, lineup=DUEL, size=256, hud=False):
    return Renderer(lineup, [cpu] * len(lineup.seats), size, hud).draw(array)


def differences(first, second):
    return (first != second).any(axis=2)


def all_differ(pictures):
    return len({picture.tobytes() for picture in pictures}) == len(pictures)


def count(picture, colour):
    return int((picture == rgba(colour)[:3]).all(axis=2).sum())


def plain(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def crowded(objective, lineup):
    """Stage a battle in which every number is as long as it gets."""
    limits = {"lives": 99, "duration": 86_400, "base_armor": 10_000, "points_to_win": 10_000}
    array, battle = stage(GROUND, lineup, objective, ranking="damage", tanks="legendary", **limits)
    for seat in range(len(lineup.seats)):
        tank = battle.tanks[seat]
        change(tank, alive=True, armor=250, stars=3, points=9_999, team_damage=999_999)
        tank.carrying = objective == FLAGS
    return array, battle
