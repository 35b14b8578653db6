"""`evaluate`: one agent against one opponent."""

from dataclasses import dataclass
from typing import Unpack

import pandas as pd

from tankarena.envs.drivers import Driver
from tankarena.envs.scenarios import Scenario
from tankarena.evaluation.contest import Contest, ContestOptions
from tankarena.evaluation.dispatch import play
from tankarena.evaluation.entrants import Entrant
from tankarena.evaluation.intervals import Rate, rate_of
from tankarena.evaluation.matches import Pairing
from tankarena.evaluation.results import Results
from tankarena.evaluation.tables import scores_of, table_of
from tankarena.sim.constants import Result


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Results):
    """What `evaluate` returns. Its matches are from the agent's point of view."""

    @property
    def wins(self) -> int:
        """How many matches the agent won."""
        return int(self._ended_in("win").sum())

    @property
    def draws(self) -> int:
        """How many it drew."""
        return int(self._ended_in("draw").sum())

    @property
    def losses(self) -> int:
        """How many it lost."""
        return int(self._ended_in("loss").sum())

    @property
    def win_rate(self) -> Rate:
        """The share that it won."""
        return rate_of(self._ended_in("win"), self.matches["seed"])

    @property
    def draw_rate(self) -> Rate:
        """The share that it drew."""
        return rate_of(self._ended_in("draw"), self.matches["seed"])

    @property
    def loss_rate(self) -> Rate:
        """The share that it lost."""
        return rate_of(self._ended_in("loss"), self.matches["seed"])

    @property
    def score(self) -> Rate:
        """The share that it won, with a draw as half a win."""
        return rate_of(scores_of(self.matches), self.matches["seed"])

    def _ended_in(self, result: Result) -> "pd.Series[bool]":
        return self.matches["result"] == result

    def __repr__(self) -> str:
        first, width = self.matches.iloc[0], len(f"{len(self.matches):,}")
        team = " with ".join(first[role] for role in ("agent", "teammate") if role in first)
        maps, versions = self.record["maps"], self.record
        return (
            f"{team} against {first['opponent']} in {first['scenario']}: "
            f"{len(self.matches):,} matches, seed {self.record['seed']}, 95% intervals\n"
            f"  wins    {self.wins:>{width},}  {self.win_rate}\n"
            f"  draws   {self.draws:>{width},}  {self.draw_rate}\n"
            f"  losses  {self.losses:>{width},}  {self.loss_rate}\n"
            f"  score   {'':>{width}}  {self.score}\n"
            f"  {maps['count']:,} {maps['pool'] or 'given'} maps ({maps['hash']}), "
            f"tankarena {versions['tankarena']}, bots v{versions['bots']}"
        )


def evaluate(
    agent: Driver,
    scenario: str | Scenario,
    opponent: Driver | None = None,
    *,
    teammate: Driver | None = None,
    episodes: int = 1000,
    seed: int = 0,
    **options: Unpack[ContestOptions],
) -> Evaluation:
    """Play a fixed list of seeds to the end, each from every side that the agent can take.

    Args:
        agent: A bot's name, a `Bot`, a `Network`, a batched callable or an `Agent` class.
        scenario: A name, an env id or a `Scenario`.
        opponent: Drives every other team. By default the scenario's own, or else "hunter".
        teammate: Drives all but the first of the agent's seats. By default the agent has them all.
        episodes: How many matches, from all sides together.
        seed: Settles the list of seeds.
        **options: `maps` (by default "test"), `rules`, `team_sizes`, `observation`,
            `frame_skip`, `sticky_actions`, `threads`, `batch_size`,
            `executor`, `replays` and `progress`.
    """
    contest = Contest(scenario, episodes, seed, options)
    pairing = Pairing(
        Entrant.of(agent),
        contest.usual_opponent if opponent is None else Entrant.of(opponent),
        None if teammate is None else Entrant.of(teammate),
    )
    sides = contest.single_teams
    if teammate is not None and max(contest.scenario.lineup.team_sizes[: len(sides)]) == 1:
        raise ValueError("teammate has no seat to drive: the agent's team is one tank.")
    record = contest.record({role: who for role, who in pairing._asdict().items() if who})
    matches = table_of(play(contest, [pairing], sides), contest.maps, record)
    if pairing.teammate:
        matches.insert(2, "teammate", pairing.teammate.name)
    return Evaluation(matches, record, contest.rematches)
