"""A battle's state as JSON-ready data."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from tankarena.maps.terrain import GROUND, PIECES, STOPS_SHELLS, to_glyphs
from tankarena.sim.constants import (
    ARCADE,
    BONUS_KINDS,
    FACINGS,
    MAX_SHELLS,
    MAX_TANKS,
    NO_BONUS,
    NOBODY,
    RESULTS,
)
from tankarena.sim.damage import shield_of
from tankarena.sim.equipment import class_name
from tankarena.sim.lineup import Lineup, Seat
from tankarena.sim.movement import room_toward
from tankarena.sim.objectives import is_foe
from tankarena.sim.shells import can_fire
from tankarena.sim.state import Battle, Bonus, Flag, Shell, Tank, Terms
from tankarena.sim.terrain import destructible_pieces, pieces_by_half_square, standing_pieces
from tankarena.sim.visibility import sees_shell, sees_tank, sees_wrecks


def describe(battle: Battle, lineup: Lineup) -> dict[str, Any]:
    """Return the state message: field coordinates, times in ticks, and nothing hidden."""
    terms, tanks = battle.terms, battle.tanks.copied_rows(len(lineup.seats))
    seated = list(zip(lineup.seats, tanks, strict=True))
    teams = {seat.team_name: tank for seat, tank in seated}
    shells = battle.shells.copied_rows(MAX_SHELLS)
    return {
        "tick": battle.tick,
        "duration": terms.duration,
        "map_id": f"{battle.sites.map_id:016x}",
        "over": battle.over,
        "teams": [_team(battle, name, member) for name, member in teams.items()],
        "tanks": [_tank(terms, seat, tank) for seat, tank in seated],
        "shells": [_shell(shell, lineup) for shell in shells if shell.live],
        "bonuses": [_bonus(bonus) for bonus in battle.bonuses if bonus.kind != NO_BONUS],
        "bases": [_base(battle, lineup, team) for team in range(terms.base_count)],
        "flags": [_flag(battle.flags[row], lineup) for row in range(battle.sites.flag_count)],
        "wave_left": terms.quota - battle.wave.entered if terms.objective == ARCADE else 0,
        "pieces": destructible_pieces(battle.terrain).tolist(),
        "standing": _standing(battle),
    }


def as_seen_by(
    viewers: Sequence[int], state: dict[str, Any], battle: Battle, lineup: Lineup
) -> dict[str, Any]:
    """Cut a state message down to what all of some seats know. An enemy's `held` is None."""
    tanks, shells = battle.tanks, battle.shells
    known, in_sight = np.ones(MAX_TANKS, bool), shells.live
    for viewer in (tanks[seat] for seat in viewers):
        known &= sees_tank(viewer, tanks.seat) | sees_wrecks(battle, viewer)
        if battle.terms.sight_radius:
            in_sight &= sees_shell(battle.terms, viewer, shells)
    teams = {lineup.seats[seat].team_name for seat in viewers}
    seen = list(itertools.compress(state["tanks"], known.tolist()))
    takers = {None, *(tank["name"] for tank in seen)}
    return state | {
        "tanks": [tank if teams <= {tank["team"]} else tank | {"held": None} for tank in seen],
        "shells": list(itertools.compress(state["shells"], in_sight[shells.live].tolist())),
        "flags": [
            flag if flag["taker"] in takers else flag | {"taker": None, "waited": 0}
            for flag in state["flags"]
        ],
    }


def view_of(battle: Battle, lineup: Lineup, seat: int) -> dict[str, Any]:
    """Return the state message as one tank may know it."""
    whole, tank = describe(battle, lineup), battle.tanks[seat]
    me, state = whole["tanks"][seat], as_seen_by([seat], whole, battle, lineup)
    me["can_fire"] = bool(can_fire(tank))
    me["room"] = {name: int(room_toward(tank, facing)) for facing, name in enumerate(FACINGS)}
    for other in state["tanks"]:
        if other["team"] != me["team"]:
            del other["held"]
    others = [other for other in state["tanks"] if other["alive"] and other is not me]
    return state | {
        "me": me,
        "allies": [other for other in others if other["team"] == me["team"]],
        "enemies": [other for other in others if other["team"] != me["team"]],
        "terrain": _terrain(battle),
    }


def _standing(battle: Battle) -> list[str]:
    """Return rows with a 1 for each piece of brick, steel or wall, and a 0 for the rest."""
    digits = (standing_pieces(battle.terrain).view(np.uint8) + ord("0")).tobytes().decode()
    return [digits[start : start + PIECES] for start in range(0, len(digits), PIECES)]


def _terrain(battle: Battle) -> list[str]:
    """Return a glyph for each half-square: brick or steel while any piece of it stands."""
    kinds = battle.terrain.kinds
    fallen = np.isin(kinds, STOPS_SHELLS) & (pieces_by_half_square(battle.terrain) == 0)
    return to_glyphs(np.where(fallen, GROUND, kinds))


def _team(battle: Battle, name: str, member: Tank) -> dict[str, Any]:
    return {
        "name": name,
        "points": member.points,
        "damage_dealt": member.team_damage,
        "result": RESULTS[member.result] if battle.over else None,
    }


def _tank(terms: Terms, seat: Seat, tank: Tank) -> dict[str, Any]:
    return {
        "name": seat.name,
        "team": seat.team_name,
        "class": class_name(tank),
        "x": tank.x,
        "y": tank.y,
        "facing": FACINGS[tank.facing],
        "armor": tank.armor,
        "alive": bool(tank.alive),
        "hidden": bool(tank.hidden),
        "stars": tank.stars,
        "lives": tank.lives if terms.lives or is_foe(terms, tank) else None,
        "held": BONUS_KINDS[tank.held] if tank.held != NO_BONUS else None,
        "reload": tank.reload,
        "respawn": tank.respawn,
        "shield": int(shield_of(tank)),
        "flight": tank.flight,
        "haste": tank.haste,
        "frozen": tank.frozen,
    }


def _shell(shell: Shell, lineup: Lineup) -> dict[str, Any]:
    return {
        "owner": lineup.seats[shell.owner].name,
        "x": shell.x,
        "y": shell.y,
        "facing": FACINGS[shell.facing],
        "damage": shell.damage,
    }


def _base(battle: Battle, lineup: Lineup, team: int) -> dict[str, Any]:
    base = battle.bases[team]
    armor = base.armor if battle.terms.base_armor else None
    return {"team": lineup.team_names[team], "x": base.x, "y": base.y, "armor": armor}


def _flag(flag: Flag, lineup: Lineup) -> dict[str, Any]:
    return {
        "x": flag.x,
        "y": flag.y,
        "carrier": None if flag.carrier == NOBODY else lineup.seats[flag.carrier].name,
        "taker": None if flag.taker == NOBODY else lineup.seats[flag.taker].name,
        "waited": flag.waited,
        "returns": flag.returns,
    }


def _bonus(bonus: Bonus) -> dict[str, Any]:
    return {"kind": BONUS_KINDS[bonus.kind], "x": bonus.x, "y": bonus.y, "stays": bonus.stays}
