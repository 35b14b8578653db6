"""Finds the replay of any match of a result: among those kept, or by playing it again."""

import hashlib
import itertools
import json
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from tankarena.agents import Bot
from tankarena.agents.network import Network
from tankarena.envs.options import Options
from tankarena.envs.scenarios import Scenario
from tankarena.evaluation.matches import Batch, Ended, Match, Pairing
from tankarena.files import checked_folder
from tankarena.replay import Replay, ReplayError
from tankarena.replay.file import SUFFIX

_AT_ONCE = 1024
_WAY_OUT = "Play with replays=True, or a folder, to keep the matches as they happen."


class Rematches:
    """What it takes to give a contest's replays.

    Attributes:
        recorded: Whether matches are to be recorded as they are first played.
    """

    def __init__(self, scenario: Scenario, controls: Options, keep: object) -> None:
        self.recorded, self._game = keep is not False, (scenario, controls)
        self._folder = None if isinstance(keep, bool) else checked_folder(keep)
        self._game_facts = scenario.game.model_dump()
        self._pairings: dict[tuple[str, str], Pairing] = {}
        self._kept: dict[Match, Replay] = {}

    def expect(self, pairings: Iterable[Pairing]) -> None:
        """Note who is about to play."""
        self._pairings = {(each.agent.name, each.opponent.name): each for each in pairings}
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)

    def keep(self, ended: Ended) -> None:
        """Hold or save the replays, if there are any."""
        for match, replay in zip(ended.matches, ended.replays, strict=self.recorded):
            if self._folder:
                replay.save(self._folder / self._file_name(match))
            else:
                self._kept[match] = replay

    def _file_name(self, match: Match) -> str:
        """A resumed tournament finds its earlier replays by this, and no other battle's has it."""
        names = re.sub(
            r"[^\w@-]+", "_", f"{match.agent:.40}-v-{match.opponent:.40}", flags=re.ASCII
        )
        facts = json.dumps([self._game_facts, *map(str, match)])
        return (
            f"{names}-{match.episode:06}-{hashlib.sha256(facts.encode()).hexdigest():.16}{SUFFIX}"
        )

    def find(self, matches: list[Match]) -> list[Replay]:
        """Return each match's replay."""
        found = {match: self._kept[match] for match in matches if match in self._kept}
        for match in matches:
            if self._folder and (path := self._folder / self._file_name(match)).exists():
                found[match] = Replay.load(path)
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
                + _WAY_OUT
            )
        episodes, seeds = np.array([(match.episode, match.seed) for match in matches]).T
        pairing, teams = self._pairings[agent, opponent], tuple(side.split("+"))
        ended = Batch(*self._game, pairing, teams, episodes, seeds, 1, True).play_all()
        if lost := set(matches) - set(ended.matches):
            raise ReplayError(
                f"Played again, episode {min(lost).episode} of {agent!r} against {opponent!r} went "
                "otherwise: an agent has changed, or has its own memory or random numbers. "
                + _WAY_OUT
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
