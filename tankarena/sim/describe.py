"""A battle's state as JSON-ready data."""

import itertools
from typing import Any

import numpy as np

from tankarena.jit import members
from tankarena.maps.terrain import GROUND, PIECES, STOPS_SHELLS, to_glyphs
from tankarena.sim.constants import ARCADE, BONUS_KINDS, FACINGS, NO_BONUS, NOBODY, RESULTS
from tankarena.sim.damage import shield_of
from tankarena.sim.equipment import class_name
from tankarena.sim.lineup import Lineup, Seat
from tankarena.sim.movement import room_toward
from tankarena.sim.objectives import is_foe
from tankarena.sim.shells import can_fire
from tankarena.sim.state import Battle, Bonus, Flag, Shell, Tank
from tankarena.sim.terrain import destructible_pieces, pieces_by_half_square, standing_pieces
from tankarena.sim.visibility import sees_shell, sees_tank, sees_wrecks


def describe(battle: Battle, lineup: Lineup) -> dict[str, Any]:
    """Return the state message: field coordinates, times in ticks, and nothing hidden."""
    seated = [(seat, battle.tanks[index]) for index, seat in enumerate(lineup.seats)]
    teams = {seat.team_name: tank for seat, tank in seated}
    arcade = battle.terms.objective == ARCADE
    return {
        "tick": battle.tick,
        "duration": battle.terms.duration,
        "map_id": f"{battle.sites.map_id:016x}",
        "over": battle.over,
        "teams": [_team(battle, name, member) for name, member in teams.items()],
        "tanks": [_tank(battle, seat, tank) for seat, tank in seated],
        "shells": [_shell(battle.shells[row], lineup) for row in members(battle.shells.live)],
        "bonuses": [_bonus(bonus) for bonus in battle.bonuses if bonus.kind != NO_BONUS],
        "bases": [_base(battle, lineup, team) for team in range(battle.terms.base_count)],
        "flags": [_flag(battle.flags[row], lineup) for row in range(battle.sites.flag_count)],
        "wave_left": battle.terms.quota - battle.wave.entered if arcade else 0,
        "pieces": destructible_pieces(battle.terrain).tolist(),
        "standing": _standing(battle),
    }


def view_of(battle: Battle, lineup: Lineup, seat: int) -> dict[str, Any]:
    """Return the state message as one tank may know it."""
    state, tank = describe(battle, lineup), battle.tanks[seat]
    me = state["tanks"][seat]
    me["can_fire"] = bool(can_fire(tank))
    me["room"] = {name: int(room_toward(tank, facing)) for facing, name in enumerate(FACINGS)}
    known = sees_tank(tank, battle.tanks.seat) | sees_wrecks(battle, tank)
    unseen = {other.name for index, other in enumerate(lineup.seats) if not known[index]}
    in_sight = sees_shell(battle.terms, tank, battle.shells)[battle.shells.live]
    for other in state["tanks"]:
        if other["team"] != me["team"]:
            del other["held"]
    for flag in state["flags"]:
        if flag["taker"] in unseen:
            flag |= {"taker": None, "waited": 0}
    tanks = [other for other in state["tanks"] if other["name"] not in unseen]
    others = [other for other in tanks if other["alive"] and other is not me]
    return state | {
        "tanks": tanks,
        "shells": list(itertools.compress(state["shells"], in_sight)),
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


def _tank(battle: Battle, seat: Seat, tank: Tank) -> dict[str, Any]:
    return {
        "name": seat.name,
        "team": seat.team_name,
        "class": class_name(tank),
        "x": tank.x,
        "y": tank.y,
        "facing": FACINGS[tank.facing],
        "armor": tank.armor,
        "alive": tank.alive,
        "hidden": tank.hidden,
        "stars": tank.stars,
        "lives": tank.lives if battle.terms.lives or is_foe(battle.terms, tank) else None,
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
