"""A battle's state as JSON-ready data."""

from typing import Any

from tankarena.sim.constants import BONUS_CLASSES, BONUS_KINDS, FACINGS, NO_BONUS
from tankarena.sim.damage import shielded_until
from tankarena.sim.opening import Lineup, Seat
from tankarena.sim.state import Battle, Tank
from tankarena.sim.terrain import destructible_pieces

_RESULTS = {1: "win", 0: "draw", -1: "loss"}


def describe(battle: Battle, lineup: Lineup) -> dict[str, Any]:
    """Return the state message: field coordinates, times in ticks, and nothing hidden."""
    teams = {name: battle.teams[index] for index, name in enumerate(lineup.team_names)}
    shells = [battle.shells[index] for index in range(battle.shell_count)]
    bonuses = [battle.bonuses[index] for index in range(len(BONUS_CLASSES))]
    return {
        "tick": int(battle.tick),
        "duration": int(battle.terms.duration),
        "map_id": f"{battle.sites.map_id:016x}",
        "over": bool(battle.over),
        "teams": [
            {
                "name": name,
                "points": int(team.points),
                "damage_dealt": int(team.damage_dealt),
                "result": _RESULTS[team.result] if battle.over else None,
            }
            for name, team in teams.items()
        ],
        "tanks": [
            _describe_tank(battle, battle.tanks[index], seat)
            for index, seat in enumerate(lineup.seats)
        ],
        "shells": [
            {
                "owner": lineup.seats[shell.owner].name,
                "x": int(shell.x),
                "y": int(shell.y),
                "facing": FACINGS[shell.facing],
                "damage": int(shell.damage),
            }
            for shell in shells
        ],
        "bonuses": [
            {
                "kind": BONUS_KINDS[bonus.kind],
                "x": int(bonus.x),
                "y": int(bonus.y),
                "ticks_left": int(bonus.stays_until - battle.tick),
            }
            for bonus in bonuses
            if bonus.kind != NO_BONUS
        ],
        "pieces": destructible_pieces(battle.terrain).tolist(),
    }


def _describe_tank(battle: Battle, tank: Tank, seat: Seat) -> dict[str, Any]:
    def ticks_left(until: int) -> int:
        return max(int(until - battle.tick), 0)

    return {
        "name": seat.name,
        "team": seat.team_name,
        "x": int(tank.x),
        "y": int(tank.y),
        "facing": FACINGS[tank.facing],
        "armor": int(tank.armor),
        "alive": bool(tank.alive),
        "hidden": bool(tank.hidden),
        "stars": int(tank.stars),
        "lives": int(tank.lives) if battle.terms.lives else None,
        "held": BONUS_KINDS[tank.held] if tank.held != NO_BONUS else None,
        "reload": ticks_left(tank.reload_until),
        "shield": ticks_left(shielded_until(tank)),
        "flight": ticks_left(tank.flight_until),
        "haste": ticks_left(tank.haste_until),
        "frozen": ticks_left(tank.frozen_until),
        "respawn": ticks_left(tank.respawn_at) if tank.lives else None,
    }
