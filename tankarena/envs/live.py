"""One battle whose seats people may take, and leave, while it is played."""

import dataclasses
from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from tankarena.envs.actions import TURNED, checked_action
from tankarena.envs.drivers import Driver, checked_driver
from tankarena.envs.episodes import Episodes
from tankarena.envs.observations.viewers import is_turned
from tankarena.envs.options import Options, set_up
from tankarena.envs.recording import Recording
from tankarena.envs.scenarios import Scenario
from tankarena.replay import Replay
from tankarena.sim.constants import STAY


class _Wheel:
    """A policy that does as it was last told."""

    action = STAY

    def __call__(self, observations: NDArray[Any]) -> NDArray[np.int64]:
        return np.array([self.action])


class LiveBattle:
    """A battle at its start, which is being recorded.

    Args:
        scenario: With its team sizes and rules.
        cpus: For each seat, the name and the agent that drives it while no person does.
        seed: Settles the battle, but for what people do.
        **options: As for an env.
    """

    def __init__(
        self,
        scenario: Scenario,
        cpus: list[tuple[str, Driver]],
        seed: int | None,
        **options: Unpack[Options],
    ) -> None:
        self.lineup, self.cpu_names = scenario.lineup, [name for name, _ in cpus]
        self._cpus = [checked_driver(agent) for _, agent in cpus]
        pools: dict[str, Any] = {
            seat.name: {name: (agent, 1)}
            for seat, name, agent in zip(self.lineup.seats, self.cpu_names, self._cpus, strict=True)
        }
        self._episodes = Episodes(set_up(scenario, {**options, "seats": pools}), 1)
        self._recording = Recording(self._episodes, None, None, None, None)
        self._episodes.reset([seed], None)
        (self.map,) = self._episodes.atlas.in_play().values()
        self._wheels = [_Wheel() for _ in cpus]
        self._taken: set[int] = set()
        self._people: dict[int, str] = {}  # the last who drove each seat

    @property
    def battles(self) -> NDArray[Any]:
        """A view of the one `Battle`."""
        return self._episodes.battles()

    @property
    def over(self) -> bool:
        """Whether it has ended."""
        return bool(self._episodes.endings.item())

    def step(self, people: Mapping[int, tuple[str, int]]) -> None:
        """Play a tick, given each person's name and action by seat. Actions are in field terms."""
        for seat, (name, given) in people.items():
            action = checked_action(given, name)
            self._wheels[seat].action = TURNED[action] if is_turned(self.lineup, seat) else action
            self._people[seat] = name
        for seat in self._taken ^ people.keys():
            agent = self._wheels[seat] if seat in people else self._cpus[seat]
            self._episodes.cast.seat(agent, seat)
        self._taken = set(people)
        self._episodes.play_on()

    def replay(self) -> Replay | None:
        """Stop recording, and return what was played. A seat is named after who last took it."""
        self._recording.close()
        seats = list(enumerate(self.lineup.seats))
        players = {seat.name: self._people.get(i, self.cpu_names[i]) for i, seat in seats}
        cpu = tuple(index not in self._people for index, _ in seats)
        played = self._recording.replays
        return dataclasses.replace(played[0], players=players, cpu=cpu) if played else None
