"""Who has each seat in each slot, as pools are drawn from and changed."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tankarena.agents import BOTS, FULL_SKILL, Bot
from tankarena.checks import choose
from tankarena.envs.dice import CASTING, rolls
from tankarena.envs.drivers import MAX_NAME_LENGTH, Driver, is_same, name_of
from tankarena.envs.guests import Guests
from tankarena.envs.observations.layout import Layout
from tankarena.envs.options import Setup
from tankarena.envs.plan import Part
from tankarena.envs.pools import Member, Pool
from tankarena.sim.constants import NOBODY

CALLER = "caller"  # its name in replays

Drawn: TypeAlias = dict[str, list[tuple[int, str]]]  # by role and slot: a member's number and name


class _Urn(NamedTuple):
    """A pool, ready to draw from."""

    seats: list[int]
    parts: NDArray[Any]  # a `Part` for each member
    bounds: NDArray[np.float64]  # each is drawn by a number below its own, up to 1


class Cast:
    """The bots, guests and pools of a batch.

    Attributes:
        parts: A `Part` for each slot and seat.
        bot_seats: Those that a bot may have.
        names: Of every member that a pool has had, by its number.
    """

    def __init__(self, setup: Setup, layout: Layout, count: int, threads: int) -> None:
        self._lineup, holders = setup.scenario.lineup, dict(enumerate(setup.drivers))
        given = {seat: holder for seat, holder in holders.items() if holder is not None}
        self._bots = {seat: holder for seat, holder in given.items() if isinstance(holder, Bot)}
        self.bot_seats = [seat for seat, holder in given.items() if isinstance(holder, Bot | Pool)]
        self.guests = Guests(setup, layout, [s for s in given if s not in self._bots], threads)
        self.parts = np.full((count, len(holders)), NOBODY, Part.dtype)
        self._players = {seat.name: CALLER for seat in self._lineup.seats}
        self._cpu = tuple(seat in self._bots for seat in holders)
        self.names: list[str] = []
        self._members: dict[int, Member] = {}  # by number: those in a pool or in play
        self.urns: dict[str, _Urn] = {}  # by role
        for seat, holder in given.items():
            if not isinstance(holder, Pool):
                self.seat(holder, seat)
            elif holder.role not in self.urns:
                self._fill_urn(holder, [other for other in given if given[other] is holder])

    def set_skill(self, skill: float | Mapping[str, float]) -> None:
        """Change the skill of every bot outside a pool, or of those in some seats and teams."""
        given = skill if isinstance(skill, Mapping) else {"all": skill}
        unset: list[float | None] = [None] * len(self._lineup.seats)
        skills = self._lineup.assign(given, unset)
        changed = {
            s: Bot(bot.name, new) for s, bot in self._bots.items() if (new := skills[s]) is not None
        }
        if not changed:
            hint = " A pool's bots change with set_pool." if self.urns else ""
            raise ValueError(f"set_skill: No bot drives any of these seats.{hint}")
        for seat, bot in changed.items():
            self.seat(bot, seat)

    def set_pool(self, role: str, choice: object) -> None:
        """Change a pool for later episodes, and let go of members that have left play."""
        if not self.urns:
            raise ValueError('set_pool: This env has no pool. Give one, as in opponent=["hunter"].')
        seats = choose("role", role, self.urns).seats
        try:
            self._fill_urn(Pool.of(role, choice), seats)
        finally:
            held = np.concatenate([self.parts.ravel(), *(urn.parts for urn in self.urns.values())])
            self.guests.keep_only(set(np.unique(held["guest"]).tolist()))
            numbers = set(np.unique(held["member"]).tolist())
            self._members = {n: member for n, member in self._members.items() if n in numbers}

    def draw(self, slots: NDArray[Any], chosen: NDArray[np.int64]) -> None:
        """Draw from each pool, for the episodes in some slots."""
        for urn in self.urns.values():
            luck = rolls(slots, chosen, np.full(len(chosen), urn.seats[0]), CASTING)
            drawn = urn.parts[urn.bounds.searchsorted(luck, side="right")]
            for seat in urn.seats:
                self.parts[chosen, seat] = drawn

    def numbers(self) -> dict[str, NDArray[np.int32]]:
        """Return a view of who was drawn, by role and slot."""
        return {role: self.parts["member"][:, urn.seats[0]] for role, urn in self.urns.items()}

    def players_in(self, slot: int) -> tuple[dict[str, str], tuple[bool, ...]]:
        """Name who has each of a slot's seats, and tell which are bots."""
        if not self.urns:
            return dict(self._players), self._cpu
        parts, players = self.parts[slot].tolist(), dict(self._players)
        for name, (*_, member) in zip(players, parts, strict=True):
            if member != NOBODY:
                players[name] = self.names[member]
        return players, tuple(bot != NOBODY for bot, *_ in parts)

    def drawn(self) -> Drawn:
        """Say who was drawn, as plain data."""
        entries = {number: (number, member.name) for number, member in self._members.items()}
        return {role: [entries[n] for n in each.tolist()] for role, each in self.numbers().items()}

    def restore(self, slots: NDArray[Any], drawn: Drawn) -> None:
        """Seat who was drawn: the same member, else one of that name, else a fresh draw."""
        self.guests.forget()
        self.draw(slots, np.arange(len(slots)))
        by_name = {member.name: number for number, member in self._members.items()}
        for role in self.urns.keys() & drawn.keys():
            numbers = np.array([number for number, _ in drawn[role]])
            for number, name in set(drawn[role]):
                is_held = number in self._members and self.names[number] == name
                if (ours := number if is_held else by_name.get(name)) is not None:
                    places = np.ix_(numbers == number, self.urns[role].seats)
                    self.parts[places] = self._part_for(self._members[ours].agent, name, ours)

    def seat(self, agent: Driver, seat: int) -> None:
        """Give a seat to an agent at once. Only a pool's seat can change between bot and guest."""
        self.parts[:, seat] = self._part_for(agent, name_of(agent))
        self._players[self._lineup.seats[seat].name] = name_of(agent)[:MAX_NAME_LENGTH]

    def _fill_urn(self, pool: Pool, seats: Sequence[int]) -> None:
        parts = np.stack([self._part_for(member.agent, member.name) for member in pool.members])
        by_name = {member.name: number for number, member in self._members.items()}
        for index, member in enumerate(pool.members):
            number = by_name.get(member.name)
            if number is None or not is_same(self._members[number].agent, member.agent):
                number = len(self.names)
                self.names.append(member.name)
                self._members[number] = member
            parts["member"][index] = number
        totals = np.cumsum([member.weight for member in pool.members])
        self.urns[pool.role] = _Urn(list(seats), parts, totals / totals[-1])

    def _part_for(self, agent: Driver, name: str, member: int = NOBODY) -> NDArray[Any]:
        if isinstance(agent, Bot):
            bot, skill = BOTS.index(agent.name), round(FULL_SKILL * agent.skill)
            return np.array((bot, skill, NOBODY, member), Part.dtype)
        return np.array((NOBODY, 0, self.guests.admit(agent, name), member), Part.dtype)
