"""`tournament`: each agent against each other."""

import itertools
import os
from collections.abc import Mapping
from typing import Unpack

from tankarena.agents import Bot
from tankarena.agents.network import Network
from tankarena.envs.scenarios import Scenario
from tankarena.evaluation.contest import MAX_MATCHES, Contest, ContestOptions
from tankarena.evaluation.dispatch import play
from tankarena.evaluation.entrants import Agents, enter
from tankarena.evaluation.journal import Journal, reserved
from tankarena.evaluation.matches import Match, Pairing
from tankarena.evaluation.standings import Tournament
from tankarena.evaluation.tables import checked_table_path, table_of


def tournament(
    agents: Agents,
    scenario: str | Scenario,
    *,
    episodes: int = 200,
    seed: int = 0,
    output: str | os.PathLike[str] | None = None,
    **options: Unpack[ContestOptions],
) -> Tournament:
    """Play every pair of agents on the same seeds, from both sides, and rate them.

    In a free-for-all a pair take alternate seats, and the one whose tank wins has won. In Targets
    and Arcade each agent meets the scenario's opponent instead.

    Args:
        agents: A list of agents, or a dict of names to agents.
        scenario: A name, an env id or a `Scenario`.
        episodes: How many matches each pairing plays, from both sides together.
        seed: Settles the list of seeds, and the bootstrap.
        output: A .csv or .parquet file for the matches. A journal beside it lets the same call
            resume, or add agents or episodes.
        **options: As for `evaluate`.
    """
    contest = Contest(scenario, episodes, seed, options)
    entrants = sorted(enter(agents, 1 if contest.is_mission else 2), key=lambda e: e.name)
    record = contest.record({entrant.name: entrant for entrant in entrants})
    if contest.is_mission:
        pairings = [Pairing(entrant, contest.usual_opponent) for entrant in entrants]
        record["opponent"] = contest.usual_opponent.origin
    else:
        pairings = [Pairing(*pair) for pair in itertools.combinations(entrants, 2)]
    if len(pairings) * contest.episodes > MAX_MATCHES:
        raise ValueError(
            f"{len(pairings):,} pairings of {contest.episodes:,} episodes are more than the "
            f"limit of {MAX_MATCHES:,} matches."
        )

    def result_of(matches: list[Match]) -> Tournament:
        table = table_of(matches, contest.maps, record)
        return Tournament(table, record, contest.rematches, contest.is_mission)

    if output is None:
        return result_of(play(contest, pairings, contest.halves))
    users = [e.origin for e in entrants if not isinstance(e.driver, Bot | Network)]
    if not isinstance(agents, Mapping) and len(set(users)) < len(users):
        raise ValueError(
            "With output, give agents as a dict of names: some in this list could not be told "
            "apart on resuming."
        )
    output = checked_table_path(output).absolute()  # an agent may change the folder
    with reserved(output):
        journal = Journal(output, record)
        result = result_of(play(contest, pairings, contest.halves, journal.earlier, journal.add))
        result.save(output)
    return result
