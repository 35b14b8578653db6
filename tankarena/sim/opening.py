"""Turns seats, rules and an objective into the record from which battles begin."""

import numpy as np

from tankarena.jit import members
from tankarena.sim.constants import (
    ARCADE,
    BASE_COUNTS,
    BLUE,
    KILLS,
    MAX_TANKS,
    MISSIONS,
    NEVER,
    SOLID_BASES,
    TARGETS,
)
from tankarena.sim.equipment import CLASS_NAMES, equip, numbers_of, to_ticks
from tankarena.sim.lineup import Lineup
from tankarena.sim.rules import Rules
from tankarena.sim.state import NO_TEAM, Battle, Terms


def prepare_opening(opening: Battle, lineup: Lineup, rules: Rules, objective: int) -> None:
    """Fill a blank record with all that is known before a map is drawn."""
    _set_terms(opening.terms, lineup, rules)
    _set_objective(opening.terms, lineup, rules, objective)
    tanks = opening.tanks
    tanks.seat = np.arange(MAX_TANKS)
    tanks.team = np.full(MAX_TANKS, NO_TEAM)
    tanks.destroyed_at = tanks.burst_at = np.full(MAX_TANKS, -NEVER)
    for index, tank_class in enumerate(lineup.classes(rules)):
        tanks[index].team, tanks[index].lives = lineup.seats[index].team, rules.lives or 1
        equip(tanks[index], numbers_of(tank_class))
    for team in range(opening.terms.base_count):
        opening.bases[team].armor = opening.terms.base_armor
    if objective in MISSIONS:
        _muster_foes(opening, rules)


def _set_terms(terms: Terms, lineup: Lineup, rules: Rules) -> None:
    terms.tank_count = len(lineup.seats)
    terms.free_for_all = lineup.free_for_all
    terms.duration = to_ticks(rules.duration)
    terms.points_to_win = rules.points_to_win or 0
    terms.lives = rules.lives or 0
    terms.ranked_by_damage = rules.ranking == "damage"
    terms.reload = to_ticks(rules.reload)
    terms.respawn_delay = to_ticks(rules.respawn_delay)
    terms.spawn_shield = to_ticks(rules.spawn_shield)
    terms.sight_radius = rules.sight_radius or 0
    terms.friendly_fire = rules.friendly_fire
    terms.bonuses = rules.bonuses
    terms.rebirth = rules.rebirth


def _set_objective(terms: Terms, lineup: Lineup, rules: Rules, objective: int) -> None:
    terms.objective = objective
    terms.quota = {TARGETS: lineup.team_sizes[BLUE], ARCADE: len(rules.wave)}.get(objective, 0)
    terms.base_count = BASE_COUNTS.get(objective, 0)
    terms.base_armor = rules.base_armor if objective in SOLID_BASES else 0
    terms.experience = rules.experience and objective == KILLS


def _muster_foes(opening: Battle, rules: Rules) -> None:
    """Give one life to each of blue's seats that is needed, and keep the rest of a wave back."""
    seats, quota = list(members(opening.tanks.team == BLUE)), opening.terms.quota
    for nth, seat in enumerate(seats):
        opening.tanks[seat].lives = int(nth < quota)
    if opening.terms.objective == ARCADE:
        opening.wave.classes[:quota] = [CLASS_NAMES.index(name) for name in rules.wave]
        opening.wave.reserve = max(quota - len(seats), 0)
