"""The state message, with all that a client needs to draw it without knowing a rule."""

import functools
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from tankarena.jit import typed
from tankarena.maps.terrain import to_glyphs
from tankarena.render.field import list_sprites
from tankarena.render.scoreboard import read_scoreboard
from tankarena.render.view import known_to
from tankarena.sim.constants import HULL
from tankarena.sim.describe import as_seen_by, describe
from tankarena.sim.lineup import Lineup
from tankarena.sim.state import Battle


class Occupant(TypedDict):
    """A seat, and who has it."""

    name: str
    team: int
    driver: str
    cpu: bool


def occupants(lineup: Lineup, drivers: Sequence[str], cpu: Sequence[bool]) -> list[Occupant]:
    """Say who has each seat."""
    return [
        {"name": seat.name, "team": seat.team, "driver": driver, "cpu": is_cpu}
        for seat, driver, is_cpu in zip(lineup.seats, drivers, cpu, strict=True)
    ]


class Scene:
    """One tick of a battle. What different viewers share is worked out once."""

    def __init__(self, battles: NDArray[Any], lineup: Lineup, cpu: Sequence[bool]) -> None:
        self._battles, self._lineup, self._cpu = battles, lineup, cpu
        self._battle = battle = typed(battles, Battle)[0]
        self._whole: dict[str, Any] = describe(battle, lineup) | {
            "landscape": to_glyphs(battle.terrain.kinds),
            "scoreboard": self._scoreboard(),
        }
        self._views: dict[object, dict[str, Any]] = {}

    def seen_by(self, seats: Sequence[int]) -> dict[str, Any]:
        """Return what all of some seats know: everything, if there are none. Leave it as it is."""
        radius = self._battle.terms.sight_radius
        # With no limit to their sight, teammates see alike.
        key = frozenset(seat if radius else self._lineup.seats[seat].team for seat in seats)
        if key not in self._views:
            tanks = [self._whole["tanks"][seat] for seat in seats if radius]
            shown = functools.reduce(known_to, seats, self._battles)
            self._views[key] = as_seen_by(seats, self._whole, self._battle, self._lineup) | {
                "sprites": list_sprites(shown, self._cpu),
                "sight": [[tank["x"] + HULL // 2, tank["y"] + HULL // 2, radius] for tank in tanks],
            }
        return self._views[key]

    def _scoreboard(self) -> dict[str, Any]:
        board = read_scoreboard(self._battle, self._lineup)
        return {
            "clock": board.clock,
            "verdict": board.verdict(self._lineup.team_names),
            "cause": board.cause,
            "winner": board.winner,
            "standings": [
                {"figures": [figure._asdict() for figure in figures], "lives": lives}
                for figures, lives in board.standings
            ],
        }
