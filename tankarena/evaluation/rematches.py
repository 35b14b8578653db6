"""Finds the replay of any match of a result: among those kept, or by playing it again."""

import itertools
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from tankarena.agents import Bot
from tankarena.agents.network import Network
from tankarena.envs.options import Options
from tankarena.envs.scenarios import Scenario
from tankarena.evaluation.matches import Batch, Ended, Match, Pairing
from tankarena.replay import Replay, ReplayError
from tankarena.replay.file import SUFFIX

_AT_ONCE = 1024


class Rematches:
    """What it takes to give a contest's replays.

    Attributes:
        recorded: Whether matches are to be recorded as they are first played.
    """

    def __init__(self, scenario: Scenario, controls: Options, keep: object) -> None:
        if not isinstance(keep, bool | str | os.PathLike) or keep == "":
            raise ValueError(f"replays must be True, False or a folder, not {keep!r:.60}.")
        self.recorded, self._game = keep is not False, (scenario, controls)
        self._folder = None if isinstance(keep, bool) else Path(keep).absolute()
        self._pairings: dict[tuple[str, str], Pairing] = {}
        self._kept: dict[tuple[str, str, int], Replay | Path] = {}

    def expect(self, pairings: Iterable[Pairing]) -> None:
        """Note who is about to play."""
        self._pairings = {(each.agent.name, each.opponent.name): each for each in pairings}
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)

    def keep(self, ended: Ended) -> None:
        """Hold or save the replays, if there are any."""
        for match, replay in zip(ended.matches, ended.replays, strict=self.recorded):
            self._kept[match.key] = replay
            if self._folder:
                names = re.sub(
                    r"[^\w@-]+", "_", f"{match.agent:.40}-v-{match.opponent:.40}", flags=re.A
                )
                path = self._folder / f"{names}-{match.episode:06}-{replay.id}{SUFFIX}"
                replay.save(path)
                self._kept[match.key] = path

    def find(self, matches: list[Match]) -> list[Replay]:
        """Return each match's replay."""
        kept = {match: self._kept[match.key] for match in matches if match.key in self._kept}
        found = {
            m: Replay.load(each) if isinstance(each, Path) else each for m, each in kept.items()
        }
        missing = sorted({match for match in matches if match not in found}, key=_batch_of)
        for _, group in itertools.groupby(missing, _batch_of):
            while some := list(itertools.islice(group, _AT_ONCE)):
                found |= self._play_again(some)
        return [found[match] for match in matches]

    def _play_again(self, matches: list[Match]) -> dict[Match, Replay]:
        agent, opponent, side = _batch_of(matches[0])
        if (agent, opponent) not in self._pairings:
            raise ReplayError(
                f"This copy of the result does not have the agents {agent!r} and {opponent!r}. "
                "Play with replays=True, or a folder, to keep the matches as they happen."
            )
        episodes, seeds = np.array([(match.episode, match.seed) for match in matches]).T
        pairing, teams = self._pairings[agent, opponent], tuple(side.split("+"))
        ended = Batch(*self._game, pairing, teams, episodes, seeds, 1, True).play_all()
        if lost := set(matches) - set(ended.matches):
            raise ReplayError(
                f"Played again, episode {min(lost).episode} of {agent!r} against {opponent!r} went "
                "otherwise: an agent has changed, or has its own memory or random numbers. "
                "Play with replays=True, or a folder, to keep the matches as they happen."
            )
        return dict(zip(*ended, strict=True))

    def __getstate__(self) -> dict[str, Any]:
        """Leave out users' own agents, which may be large or may not pickle."""
        ours = {
            names: pairing
            for names, pairing in self._pairings.items()
            if all(isinstance(who.driver, Bot | Network) for who in pairing if who)
        }
        return vars(self) | {"_pairings": ours}


def _batch_of(match: Match) -> tuple[str, str, str]:
    return match.agent, match.opponent, match.side
