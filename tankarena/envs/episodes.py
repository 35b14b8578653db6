"""A batch of slots, each playing one episode after another. Every interface reshapes this."""

import contextlib
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike, NDArray

from tankarena.agents import Bot, Mind
from tankarena.buffers import array_maker
from tankarena.checks import MAX_SEED, whole_number
from tankarena.envs import loop
from tankarena.envs.actions import MASKS
from tankarena.envs.atlas import Atlas
from tankarena.envs.guests import seat_guests
from tankarena.envs.observations.features import feature_layout, set_viewers
from tankarena.envs.observations.global_state import state_layout
from tankarena.envs.options import Setup, reset_option
from tankarena.envs.plan import TRUNCATED, Plan, Report, Slot, set_bots, set_plan
from tankarena.envs.rewards import Events, call_reward_function
from tankarena.envs.scenarios import Scenario
from tankarena.envs.snapshot import Snapshot, check_snapshot, raw, take_snapshot
from tankarena.envs.workers import MAX_THREADS, share_out
from tankarena.jit import typed
from tankarena.maps import MapChoice, find_maps
from tankarena.sim.constants import NEVER, OBJECTIVES
from tankarena.sim.opening import prepare_opening
from tankarena.sim.state import EVENTS

MAX_BATTLES = 1 << 18

Observations = NDArray[np.float32]  # (battles, the caller's seats, features)


class Episodes:
    """Owns the state of `count` battles, and runs the compiled loop on it.

    Attributes:
        reports: A `Report` for each battle and each of the caller's seats, as of the last call.
        endings: For each battle, RUNNING or the bits TERMINATED and TRUNCATED.
        started: Whether there has been a reset or a restore.
    """

    def __init__(self, setup: Setup, count: int, threads: int = 1) -> None:
        self.setup, self.lineup = setup, setup.scenario.lineup
        self.count = count = whole_number("num_envs", count, 1, MAX_BATTLES)
        self._threads = whole_number("threads", threads, 1, MAX_THREADS)
        self._seats = setup.caller_seats
        self._bots = {seat: bot for seat, bot in enumerate(setup.drivers) if isinstance(bot, Bot)}
        self._rules = _rules_as_json(setup.scenario)

        self._plans = Plan.zeros(1)
        self._plan = typed(self._plans, Plan)[0]
        opening = self._plan.opening
        prepare_opening(opening, self.lineup, setup.scenario.rules, setup.scenario.objective)
        terms = opening.terms
        self.feature_layout = feature_layout(self.lineup, terms)
        self.state_layout = state_layout(self.lineup, terms)
        self._guests = seat_guests(setup.drivers, self.lineup, self.feature_layout)
        steered = self._seats + [seat for guest in self._guests for seat in guest.seats]
        set_plan(self._plan, steered, setup.reward_weights)
        set_bots(self._plan, self._bots)
        set_viewers(self._plan.viewers, self.lineup, self.feature_layout, self._seats)

        self._slots = Slot.zeros(count)
        self._slots["episodes"]["state"] = np.random.default_rng().bit_generator.random_raw(count)
        playing = self._slots["battle"]["sites"]["map_id"]
        self.atlas = Atlas(setup.maps, setup.scenario.needs, playing)
        self._minds = Mind.zeros(count, len(self._bots))
        self._everyone = np.arange(count, dtype=np.int64)
        self._new_observations = array_maker(
            (count, len(self._seats), len(self.feature_layout)), np.float32
        )
        self._new_states = array_maker((count, len(self.state_layout)), np.float32)
        self.reports = Report.zeros(count, len(self._seats))
        self.endings = np.full(count, TRUNCATED, np.uint8)
        self.started = False
        self._backup: list[NDArray[np.void]] = []
        self._gather_memory()

    def _gather_memory(self) -> None:
        fixed = self._plans, self.atlas.arenas, self.atlas.choices, self.atlas.spans
        self._memory = (*fixed, self._slots, self._minds, self.reports, self.endings)

    def set_maps(self, maps: MapChoice, slots: ArrayLike | None) -> None:
        """Change the pool that all slots draw from, or some."""
        chosen = self._everyone if slots is None else self._checked_slots(slots)
        self.atlas.assign(find_maps(maps), chosen)
        self._gather_memory()

    def _checked_slots(self, slots: ArrayLike) -> NDArray[Any]:
        array = np.asarray(slots)
        if array.dtype == bool and array.shape == (self.count,):
            return np.flatnonzero(array)
        if array.ndim > 1 or array.dtype == bool:
            raise ValueError(f"slots must be indices or {self.count} booleans, not {slots!r:.60}.")
        indices = [whole_number("A slot", i, 0, self.count - 1) for i in array.ravel().tolist()]
        if len(set(indices)) < len(indices):
            raise ValueError("slots lists a slot twice. If it is meant as a mask, give booleans.")
        return np.array(indices, np.int64)

    def set_skill(self, skill: float | Mapping[str, float]) -> None:
        """Change the skill of every bot, or of those in some seats and teams."""
        given = skill if isinstance(skill, Mapping) else {"all": skill}
        unset: list[float | None] = [None] * len(self.lineup.seats)
        skills = self.lineup.assign(given, unset)
        changed = {
            s: Bot(bot.name, new) for s, bot in self._bots.items() if (new := skills[s]) is not None
        }
        if not changed:
            raise ValueError("set_skill: No bot drives any of these seats.")
        self._bots |= changed
        set_bots(self._plan, self._bots)

    @property
    def step_limit(self) -> int | None:
        """The steps after which an episode is truncated."""
        return None if self._plan.step_limit == NEVER else self._plan.step_limit

    def limit_steps(self, option: str, limit: int | None) -> None:
        """Set `step_limit`, from the option that the user knows it by."""
        self._plan.step_limit = (
            NEVER if limit is None else whole_number(option, limit, 1, NEVER - 1)
        )

    def reset(
        self,
        seeds: Sequence[int | None] | None,
        options: Mapping[str, Any] | None,
        chosen: NDArray[np.int64] | None = None,
    ) -> Observations:
        """Begin a new episode in all slots, or some. A slot with no seed draws on as it was."""
        observations = self._new_observations() if chosen is None else self.observe()
        chosen = self._everyone if chosen is None else chosen
        given = (
            {} if seeds is None else {i: seeds[i] for i in chosen.tolist() if seeds[i] is not None}
        )
        states = [whole_number("seed", seed, 0, MAX_SEED) for seed in given.values()]
        if (maps := reset_option(options, "maps")) is not None:
            self.set_maps(maps, chosen)
        if given:
            self._slots["episodes"]["state"][list(given)] = np.array(states, np.uint64)
        self.restart(chosen, observations)
        self.started = True
        return observations

    def restart(self, chosen: NDArray[np.int64], observations: Observations) -> None:
        """Begin a new episode in some slots, and overwrite their observations."""
        self.endings[chosen] = TRUNCATED
        self._advance(chosen, np.empty((self.count, 0), np.int64), observations)

    def step(self, actions: NDArray[np.int64]) -> Observations:
        """Play a tick with checked actions. A slot whose episode has ended begins anew instead."""
        if self._guests:
            actions = np.hstack(
                [actions, *(g.ask(self._slots, self.endings) for g in self._guests)]
            )
        observations = self._new_observations()
        if not self.setup.reward_function:
            self._advance(self._everyone, actions, observations)
            return observations
        with self._undone_on_error():
            self._advance(self._everyone, actions, observations)
            rewards = call_reward_function(self.setup.reward_function, self.events())
        self.reports["reward"] = np.where(self._slots["battle"]["tick"][:, None], rewards, 0)
        return observations

    @contextlib.contextmanager
    def _undone_on_error(self) -> Iterator[None]:
        changing = [raw(array) for array in (self._slots, self._minds, self.reports, self.endings)]
        self._backup = self._backup or [np.empty_like(array) for array in changing]
        for array, backup in zip(changing, self._backup, strict=True):
            backup[...] = array
        try:
            yield
        except BaseException:
            for array, backup in zip(changing, self._backup, strict=True):
                array[...] = backup
            raise

    def _advance(
        self, chosen: NDArray[np.int64], actions: NDArray[np.int64], observations: Observations
    ) -> None:
        if self._threads == 1:
            loop.advance(chosen, actions, observations, *self._memory)
        else:
            share_out(loop.advance, chosen, (actions, observations, *self._memory), self._threads)

    def require_start(self) -> None:
        """Raise unless there are battles to step or look at."""
        if not self.started:
            raise ResetNeeded("There is no battle yet. Call reset() first.")

    def observe(self) -> Observations:
        """Return the caller's observations, as things stand."""
        self.require_start()
        observations = self._new_observations()
        if self._seats:
            loop.observe_slots(self._plans["viewers"], self._slots, observations)
        return observations

    def state(self) -> NDArray[np.float32]:
        """Return each battle's global state."""
        self.require_start()
        states = self._new_states()
        loop.write_states(self._slots, self.state_layout.factors, states)
        return states

    def action_masks(self) -> NDArray[np.int8]:
        """Return the action masks, by battle and seat."""
        self.require_start()
        return MASKS.take(self.reports["abilities"], axis=0)

    def events(self) -> Events:
        """Return the last tick's event counts, by battle and seat."""
        self.require_start()
        counts = self._slots["battle"]["events"]
        return {event: counts[event][:, self._seats] for event in EVENTS}

    def battles(self) -> NDArray[Any]:
        """Return a view of every slot's `Battle`."""
        self.require_start()
        return self._slots["battle"]

    def snapshot(self) -> Snapshot:
        """Copy all state, random streams included."""
        self.require_start()
        minds = {seat: self._minds[:, bot] for bot, seat in enumerate(self._bots)}
        return take_snapshot(self.setup.scenario.env_id, self._rules, self._slots, minds)

    def restore(self, saved: Snapshot) -> None:
        """Go back to a snapshot. A bot in a seat that had none starts with a blank mind."""
        check_snapshot(saved, self.setup.scenario.env_id, self._rules, self.count)
        slots, minds = raw(self._slots), raw(self._minds)
        slots[:] = np.frombuffer(saved.slots, slots.dtype)
        for bot, seat in enumerate(self._bots):
            if seat in saved.minds:
                minds[:, bot] = np.frombuffer(saved.minds[seat], minds.dtype)
            else:
                loop.wake_bot(self._slots, self._minds, bot)
        for guest in self._guests:
            guest.forget()
        loop.report_slots(self._plans, self._slots, self.reports, self.endings)
        self.started = True

    def __getstate__(self) -> tuple[Any, ...]:
        saved = self.snapshot() if self.started else None
        made = self.setup, self.count, self._threads
        settings = self.step_limit, self.atlas.pools(), self._bots
        return made, settings, saved, self._guests, self.endings.copy()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        made, (step_limit, pools, bots), saved, guests, endings = state
        Episodes.__init__(self, *made)
        for pool, slots in pools:
            self.set_maps(pool, slots)
        self.limit_steps("step_limit", step_limit)
        if saved:
            self.restore(saved)
        self._bots, self._guests = bots, guests
        set_bots(self._plan, bots)
        self.endings[:] = endings  # a limit lowered in mid-episode has not yet taken effect


def _rules_as_json(scenario: Scenario) -> str:
    """Write down all that settles how a battle is played, for snapshots to be matched by."""
    lineup, rules = scenario.lineup, scenario.rules
    classes = [dict(tank_class) for tank_class in lineup.classes(rules)]
    game = {"objective": OBJECTIVES[scenario.objective], "team_sizes": lineup.team_sizes}
    return json.dumps(game | dict(rules) | {"tanks": classes})
