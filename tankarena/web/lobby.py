"""The open battles, and how one is asked for."""

import functools
import time
from collections.abc import Mapping
from http import HTTPStatus
from typing import Annotated, Any

from pydantic import Field

from tankarena.agents import BOTS, Bot
from tankarena.agents.network import LEARNED
from tankarena.checks import MAX_SEED, Model, choose
from tankarena.envs.drivers import Driver, checked_driver
from tankarena.envs.live import LiveBattle
from tankarena.envs.scenarios import SCENARIOS, Scenario
from tankarena.envs.seats import DEFAULT_BOT
from tankarena.maps import Map
from tankarena.sim.constants import MAX_TANKS
from tankarena.web import limits
from tankarena.web.refusal import RefusalError
from tankarena.web.room import Room

BASELINES = (*BOTS, LEARNED)

_GRACE = 60  # seconds for which an empty room cannot lose its place


class BattleRequest(Model):
    """A battle to open."""

    scenario: str = "Teams"
    map: str | dict[str, Any] = Field(
        default="islands-1",
        description='A listed map\'s name, a name like "islands-seed-7", or a map itself.',
    )
    cpus: dict[str, str] = Field(
        default={},
        description='Who drives some seats, teams or "all" while no person does.',
    )
    team_sizes: Annotated[list[int], Field(max_length=MAX_TANKS)] | int | None = None
    rules: dict[str, Any] = Field(default={}, description='Overrides, such as {"duration": 60}.')
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] | None = None


class Lobby:
    """Holds the rooms. A request can only choose among the agents that it was given."""

    def __init__(self, policies: Mapping[str, Driver]) -> None:
        if taken := [name for name in policies if name.partition("@")[0] in BASELINES]:
            raise ValueError(f"The name {taken[0]!r} is a baseline's. Give the policy another.")
        self.agents: dict[str, Driver] = {name: checked_driver(name) for name in BASELINES}
        self.agents |= {name: checked_driver(policy) for name, policy in policies.items()}
        self.rooms: dict[str, Room] = {}

    def open(self, request: BattleRequest, field: Map) -> Room:
        """Make a room, in place of the longest-empty one if need be."""
        spare = self._spare_room() if len(self.rooms) >= limits.BATTLES else None
        room = Room(request.scenario, self.battle_for(request, field))
        if spare:
            self.close(spare)
        self.rooms[room.id] = room
        return room

    def battle_for(self, request: BattleRequest, field: Map) -> LiveBattle:
        """Set a battle up, or raise a ValueError."""
        usual = choose("scenario", request.scenario, SCENARIOS)
        scenario = usual.changed(request.team_sizes, request.rules)
        if scenario.rules.duration > limits.BATTLE_SECONDS:
            raise ValueError(f"rules: A live battle may last {limits.BATTLE_SECONDS:,} s at most.")
        cpus = self._cpus(scenario, request.cpus)
        begin = functools.partial(LiveBattle, scenario, cpus, request.seed, maps=field)
        begin().step({})  # so that a policy which cannot play here says so now
        return begin()

    def find(self, room_id: str) -> Room:
        """Look a room up."""
        if room_id not in self.rooms:
            raise RefusalError(HTTPStatus.NOT_FOUND, "There is no such battle, or it was closed.")
        return self.rooms[room_id]

    def close(self, room: Room) -> None:
        """Stop a battle, and forget it."""
        self.rooms.pop(room.id).close("The battle was closed.")

    def _spare_room(self) -> Room:
        cutoff = time.monotonic() - _GRACE
        rooms = self.rooms.values()
        if empty := [room for room in rooms if not room.viewers and room.empty_since < cutoff]:
            return min(empty, key=lambda room: room.empty_since)
        message = f"The most battles that may be open, {limits.BATTLES}, are. Close one, or wait."
        raise RefusalError(HTTPStatus.TOO_MANY_REQUESTS, message)

    def _cpus(self, scenario: Scenario, chosen: Mapping[str, str]) -> list[tuple[str, Driver]]:
        lineup = scenario.lineup
        usual = [usual_opponent(scenario) if seat.team else DEFAULT_BOT for seat in lineup.seats]
        return [(name, self._agent(name)) for name in lineup.assign(chosen, usual)]

    def _agent(self, name: str) -> Driver:
        has_skill = "@" in name and name not in self.agents
        return Bot.parse(name) if has_skill else choose("agent", name, self.agents)


def usual_opponent(scenario: Scenario) -> str:
    """Name who plays against the first team, unless a request says."""
    opponent = scenario.opponent
    return opponent if isinstance(opponent, str) and opponent in BASELINES else DEFAULT_BOT
