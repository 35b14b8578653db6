"""What a spectator is told about a battle, whether in pixels or in text."""

from typing import NamedTuple

from tankarena.sim.constants import TICKS_PER_SECOND
from tankarena.sim.lineup import Lineup
from tankarena.sim.state import Battle


class Scoreboard(NamedTuple):
    """The clock, and each team's standing in the order of their numbers."""

    clock: str  # the time left
    scores: tuple[int, ...]  # points, or damage where that ranks the teams
    lives: tuple[int, ...] | None  # None where they are not limited
    over: bool
    winner: int | None  # None in a draw, and until the battle is over


def read_scoreboard(battle: Battle, lineup: Lineup) -> Scoreboard:
    """Sum a battle up."""
    terms, tanks = battle.terms, battle.tanks
    teams = [seat.team for seat in lineup.seats]
    leaders = [teams.index(team) for team in sorted(set(teams))]  # teammates share a tally
    scores = (tanks.team_damage if terms.ranked_by_damage else tanks.points).tolist()
    lives, winner = None, None
    if terms.lives:
        lives = tuple(int(tanks.lives[tanks.team == teams[seat]].sum()) for seat in leaders)
    if over := battle.over:
        winner = next((teams[seat] for seat in leaders if tanks[seat].result == 1), None)
    minutes, seconds = divmod(-(min(battle.tick - terms.duration, 0) // TICKS_PER_SECOND), 60)
    clock = f"{minutes}:{seconds:02}"
    return Scoreboard(clock, tuple(scores[seat] for seat in leaders), lives, over, winner)
