"""Plays a batch of matches, each to its end."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import tankarena
from tankarena.agents import roster
from tankarena.envs.episodes import Episodes
from tankarena.envs.guests import AgentError
from tankarena.envs.options import Options, set_up
from tankarena.envs.plan import TERMINATED
from tankarena.envs.scenarios import Scenario
from tankarena.evaluation.entrants import Entrant
from tankarena.replay import Replay
from tankarena.sim.constants import RESULTS, Result

Side = tuple[str, ...]  # the names of the teams that an agent drives


class Match(NamedTuple):
    """How a match went for `agent`. One that drives several teams has the best of their figures."""

    agent: str
    opponent: str
    episode: int
    seed: int
    side: str
    map_id: str
    result: Result
    points: int
    opponent_points: int
    damage: int
    opponent_damage: int
    ticks: int
    trace: str

    @property
    def key(self) -> tuple[str, str, int]:
        """What tells it from every other match of a tournament."""
        return self.agent, self.opponent, self.episode


class Ended(NamedTuple):
    """Matches that have ended, and their replays if they were recorded."""

    matches: list[Match]
    replays: list[Replay]


class Pairing(NamedTuple):
    """Who meets whom. A teammate takes all but the first of the agent's seats."""

    agent: Entrant
    opponent: Entrant
    teammate: Entrant | None = None


def versions() -> dict[str, Any]:
    """Return the versions of the code that plays a match."""
    return {"tankarena": tankarena.__version__, "bots": roster.VERSION}


@dataclass(frozen=True)
class Batch:
    """Matches of one pairing from one side, with all that another machine needs to play them."""

    scenario: Scenario
    controls: Options  # how agents that run in Python see and act
    pairing: Pairing
    side: Side
    episodes: NDArray[np.int64]
    seeds: NDArray[np.int64]
    threads: int
    recorded: bool
    made_by: dict[str, Any] = dataclasses.field(default_factory=versions)

    def play(self) -> Iterator[Ended]:
        """Yield the matches that end, step by step."""
        if self.made_by != versions():
            raise ValueError(f"A worker has the versions {versions()}, not {self.made_by}.")
        seating = self._seating()
        drivers = {seat: entrant.driver for seat, entrant in seating.items()}
        setup = set_up(self.scenario, {**self.controls, "seats": drivers})
        slots = Episodes(setup.hurried(), len(self.seeds), self.threads)
        replays: list[Replay] = []  # they come in the order of their slots, as matches do
        if self.recorded:
            slots.use_tapes(slots.new_tapes(None, replays.append))
        players = {seat: entrant.name for seat, entrant in seating.items()}
        slots.reset(self.seeds.tolist(), None)
        running = np.arange(slots.count)
        while len(running):
            try:
                slots.play_on()
            except AgentError as error:
                cause, name = error.__cause__, seating[error.seat].name
                raise AgentError.caused_by(cause, name, error.seat) from cause
            over = slots.endings[running] == TERMINATED
            if over.any():
                named = [dataclasses.replace(each, players=players) for each in replays]
                replays.clear()
                yield Ended(self._matches(slots.battles(), running[over]), named)
                slots.active = running = running[~over]

    def play_all(self) -> Ended:
        """Return every match at once, as a worker must."""
        parts = list(self.play())
        return Ended([m for p in parts for m in p.matches], [r for p in parts for r in p.replays])

    def _seating(self) -> dict[str, Entrant]:
        agent, opponent, teammate = self.pairing
        seats = self.scenario.lineup.seats
        first, *others = (seat.name for seat in seats if seat.team_name in self.side)
        seating = {seat.name: opponent for seat in seats}
        return seating | {first: agent} | dict.fromkeys(others, teammate or agent)

    def _matches(self, battles: NDArray[Any], ended: NDArray[np.intp]) -> list[Match]:
        is_own = np.array([seat.team_name in self.side for seat in self.scenario.lineup.seats])

        def best_of_each(figure: str) -> list[NDArray[np.int32]]:
            by_seat = battles["tanks"][figure][ended, : len(is_own)]
            return [by_seat[:, seats].max(axis=1) for seats in (is_own, ~is_own)]

        columns = (
            self.episodes[ended],
            self.seeds[ended],
            battles["sites"]["map_id"][ended],
            np.sign(np.subtract(*best_of_each("result"))),
            *best_of_each("points"),
            *best_of_each("team_damage"),
            battles["tick"][ended],
            battles["trace"][ended],
        )
        names, side = (self.pairing.agent.name, self.pairing.opponent.name), "+".join(self.side)
        rows = zip(*(column.tolist() for column in columns), strict=True)
        return [
            Match._make(
                (
                    *names,
                    episode,
                    seed,
                    side,
                    f"{map_id:016x}",
                    RESULTS[result],
                    *figures,
                    f"{trace:016x}",
                )
            )
            for episode, seed, map_id, result, *figures, trace in rows
        ]
