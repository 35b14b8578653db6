"""What is played: the scenario, its maps, the seeds and the sides."""

import dataclasses
import functools
import hashlib
import json
import os
from collections.abc import Container, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any, TypedDict

import numpy as np

from tankarena.checks import MAX_SEED, check_keywords, flag, whole_number
from tankarena.envs.episodes import MAX_BATTLES, Episodes
from tankarena.envs.observations.choice import ObservationChoice
from tankarena.envs.options import Options, set_up
from tankarena.envs.scenarios import Scenario, TeamSizes, find_scenario
from tankarena.envs.seats import DEFAULT_BOT
from tankarena.envs.workers import MAX_THREADS
from tankarena.evaluation.entrants import Entrant
from tankarena.evaluation.matches import Batch, Pairing, Side, versions
from tankarena.evaluation.rematches import Rematches
from tankarena.maps import MapChoice, find_maps
from tankarena.maps.pools import POOL_NAMES
from tankarena.sim.constants import MISSIONS
from tankarena.sim.rules import Rules

MAX_MATCHES = 10_000_000

_CONTROLS = ("observation", "frame_skip", "sticky_actions")
_SEED_BITS = 48  # at most 15 digits, which a float or a spreadsheet keeps exactly
_LOCAL_BATCH, _WORKER_BATCH = 1024, 256  # matches for each thread


class ContestOptions(TypedDict, total=False):
    """The keywords that `evaluate` and `tournament` share. docs/evaluation.md describes them."""

    maps: MapChoice | None
    rules: Rules | Mapping[str, Any] | None
    team_sizes: TeamSizes | None
    observation: ObservationChoice
    frame_skip: int
    sticky_actions: float
    threads: int
    batch_size: int | None
    executor: Executor | None
    progress: bool
    replays: bool | str | os.PathLike[str]


class Contest:
    """A user's settings, checked and resolved.

    Attributes:
        scenario: With the user's rules, team sizes and maps, and with none of the user's code.
        is_mission: Whether agents play red only, as in Targets and Arcade.
    """

    def __init__(
        self, scenario: str | Scenario, episodes: int, seed: int, options: ContestOptions
    ) -> None:
        check_keywords(options, [*ContestOptions.__annotations__, "episodes", "seed"])
        self.episodes = whole_number("episodes", episodes, 1, MAX_MATCHES)
        self.seed = whole_number("seed", seed, 0, MAX_SEED)
        self._settle_running(options)
        self._settle_game(find_scenario(scenario), options)

    def _settle_running(self, options: ContestOptions) -> None:
        self.executor = options.get("executor")
        self.progress = flag("progress", options.get("progress", True))
        if self.executor is not None and not isinstance(self.executor, Executor):
            raise ValueError(
                f"executor must be a concurrent.futures.Executor, not {self.executor!r:.60}. "
                "Of a Dask client, give client.get_executor()."
            )
        self._threads = whole_number("threads", options.get("threads", 1), 1, MAX_THREADS)
        size = options.get("batch_size")
        if size is None:
            size = self._threads * (_LOCAL_BATCH if self.executor is None else _WORKER_BATCH)
        self._batch_size = whole_number("batch_size", size, 1, MAX_BATTLES)

    def _settle_game(self, given: Scenario, options: ContestOptions) -> None:
        maps = options.get("maps")
        if maps is None:
            maps = "test" if given.maps == "train" else given.maps
        self.maps = find_maps(maps)
        self.scenario = dataclasses.replace(
            given.changed(options.get("team_sizes"), options.get("rules")),
            maps=maps if maps in POOL_NAMES else self.maps,  # workers have our pools, but no files
            opponent=None,
            rewards={},
        )
        self._usual_opponent = DEFAULT_BOT if given.opponent is None else given.opponent
        self.is_mission = given.objective in MISSIONS
        controls: Any = {name: value for name, value in options.items() if name in _CONTROLS}
        self._controls: Options = controls
        self._setup = set_up(self.scenario, controls)
        self._rules = json.loads(Episodes(self._setup, 1).rules)  # refuses unfit maps too
        self.rematches = Rematches(self.scenario, controls, options.get("replays", False))

    @functools.cached_property
    def usual_opponent(self) -> Entrant:
        """The scenario's own, or else the default bot."""
        return Entrant.of(self._usual_opponent)

    @property
    def single_teams(self) -> list[Side]:
        """Each team that an agent may play, as a side of its own."""
        teams = self.scenario.lineup.team_names
        return [(team,) for team in (teams[:1] if self.is_mission else teams)]

    @property
    def halves(self) -> list[Side]:
        """The teams dealt in turn to two sides, so that equal agents score alike."""
        teams = self.scenario.lineup.team_names
        return self.single_teams if self.is_mission else [tuple(teams[::2]), tuple(teams[1::2])]

    def record(self, agents: Mapping[str, Entrant]) -> dict[str, Any]:
        """Return all that settles the matches, as JSON-ready data."""
        pool = hashlib.sha256(" ".join(field.id for field in self.maps).encode())
        return versions() | {
            "scenario": self.scenario.env_id,
            "rules": self._rules,
            "maps": {
                "pool": getattr(self.maps, "name", None),
                "count": len(self.maps),
                "hash": pool.hexdigest()[:16],
            },
            "observation": self._setup.observation.model_dump(),
            "frame_skip": self._setup.frame_skip,
            "sticky_actions": self._setup.sticky_actions,
            "seed": self.seed,
            "episodes": self.episodes,
            "agents": {name: entrant.origin for name, entrant in agents.items()},
        }

    def batches(
        self, pairing: Pairing, sides: Sequence[Side], played: Container[tuple[str, str, int]]
    ) -> Iterator[Batch]:
        """Split up a pairing's unplayed matches. Episodes take the sides in turn on each seed."""
        words = np.random.PCG64(self.seed).random_raw(self.episodes)  # the same in every NumPy
        seeds = (words >> np.uint64(64 - _SEED_BITS)).astype(np.int64)
        names, game = (pairing.agent.name, pairing.opponent.name), (self.scenario, self._controls)
        for first, side in enumerate(sides):
            due = [e for e in range(first, self.episodes, len(sides)) if (*names, e) not in played]
            for start in range(0, len(due), self._batch_size):
                episodes = np.array(due[start : start + self._batch_size])
                theirs = seeds[episodes // len(sides)]
                yield Batch(
                    *game, pairing, side, episodes, theirs, self._threads, self.rematches.recorded
                )
