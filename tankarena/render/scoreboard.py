"""What a spectator is told about a battle, whether in pixels or in text."""

from collections.abc import Sequence
from typing import NamedTuple

from tankarena.sim.constants import BLUE, FLAGS, KILLS, RED, TICKS_PER_SECOND
from tankarena.sim.lineup import Lineup
from tankarena.sim.objectives import is_mission
from tankarena.sim.state import Battle


class Figure(NamedTuple):
    """A number that matters to a team."""

    name: str  # "score", "flags" delivered, "base" armor, or tanks "left" to destroy
    value: int
    limit: int = 0  # the points that win, or the value at the start; 0 where there is none


class Standing(NamedTuple):
    """How a team is doing."""

    figures: tuple[Figure, ...]  # the chief one first
    lives: int | None = None  # None where they are not limited


class Scoreboard(NamedTuple):
    """The clock, and each team's standing in the order of their numbers."""

    clock: str  # the time left
    standings: tuple[Standing, ...]
    over: bool = False
    winner: int | None = None  # None in a draw, and until the battle is over
    cause: str = ""  # why a mission ended

    def verdict(self, team_names: Sequence[str]) -> str:
        """Word the result, once there is one. A mission's is told from red's side."""
        if not self.over:
            return ""
        if self.cause:
            return "victory" if self.winner == RED else "defeat"
        return "draw" if self.winner is None else f"{team_names[self.winner]} wins"


def read_scoreboard(battle: Battle, lineup: Lineup) -> Scoreboard:
    """Sum a battle up."""
    terms, teams = battle.terms, [seat.team for seat in lineup.seats]
    leaders = [teams.index(team) for team in range(teams[-1] + 1)]  # teammates share a tally
    minutes, seconds = divmod(-(min(battle.tick - terms.duration, 0) // TICKS_PER_SECOND), 60)
    clock = f"{minutes}:{seconds:02}"
    mission = is_mission(terms)
    standings = _mission(battle) if mission else _contest(battle, leaders)
    if not battle.over:
        return Scoreboard(clock, standings)
    winner = next((teams[seat] for seat in leaders if battle.tanks[seat].result == 1), None)
    return Scoreboard(clock, standings, True, winner, _cause(battle, winner) if mission else "")


def _contest(battle: Battle, leaders: list[int]) -> tuple[Standing, ...]:
    """Give each team its objective's figure, and its damage where that ranks the teams."""
    terms, tanks = battle.terms, battle.tanks
    objective, by_damage, has_lives = terms.objective, terms.ranked_by_damage, terms.lives > 0
    scores = (tanks.team_damage if by_damage else tanks.points).tolist()
    standings = []
    for team, seat in enumerate(leaders):
        score = Figure("score", scores[seat])
        if objective == KILLS:
            chief = score
        elif objective == FLAGS:
            chief = Figure("flags", tanks[seat].points, terms.points_to_win)
        else:
            chief = _base(battle, team)
        figures = (chief, score) if by_damage and chief is not score else (chief,)
        standings.append(Standing(figures, _lives(battle, team) if has_lives else None))
    return tuple(standings)


def _mission(battle: Battle) -> tuple[Standing, Standing]:
    """Give red its base, and its points where it has none or they can win. Count blue down."""
    terms = battle.terms
    figures = [_base(battle, RED)] if terms.base_count else []
    if terms.points_to_win or not figures:
        figures.append(Figure("score", battle.tanks[0].points, terms.points_to_win))
    red = Standing(tuple(figures), _lives(battle, RED) if terms.lives else None)
    return red, Standing((Figure("left", _foes_left(battle), terms.quota),))


def _cause(battle: Battle, winner: int | None) -> str:
    if winner == RED:
        return "on points" if _foes_left(battle) else "all clear"
    if battle.terms.base_count and not battle.bases[RED].armor:
        return "base lost"
    return "time up" if _lives(battle, RED) else "no lives"


def _base(battle: Battle, team: int) -> Figure:
    return Figure("base", battle.bases[team].armor, battle.terms.base_armor)


def _lives(battle: Battle, team: int) -> int:
    return int(battle.tanks.lives[battle.tanks.team == team].sum())


def _foes_left(battle: Battle) -> int:
    return _lives(battle, BLUE) + battle.wave.reserve
