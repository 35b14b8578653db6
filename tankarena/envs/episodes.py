"""A batch of slots, each playing one episode after another. Every interface reshapes this."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike, NDArray

from tankarena.agents import Mind
from tankarena.buffers import array_maker
from tankarena.checks import MAX_SEED, flag, whole_number
from tankarena.envs import loop
from tankarena.envs.actions import MASKS
from tankarena.envs.atlas import Atlas
from tankarena.envs.cast import Cast
from tankarena.envs.observations.features import feature_layout
from tankarena.envs.observations.global_state import state_layout
from tankarena.envs.observations.observer import Observations, Observer
from tankarena.envs.options import Setup, reset_option
from tankarena.envs.plan import TRUNCATED, Plan, Report, Slot, set_seating, set_weights
from tankarena.envs.rewards import Events, RewardFunction, call_reward_function
from tankarena.envs.selection import checked_slots
from tankarena.envs.snapshot import (
    Snapshot,
    branched,
    check_snapshot,
    rules_as_json,
    snapshot_of_moment,
    take_snapshot,
)
from tankarena.envs.tapes import Tapes
from tankarena.envs.workers import MAX_THREADS, share_out
from tankarena.jit import raw, typed
from tankarena.maps import MapChoice, find_maps
from tankarena.replay import Moment, Replay
from tankarena.sim.constants import NEVER
from tankarena.sim.opening import prepare_opening
from tankarena.sim.state import EVENTS

MAX_BATTLES = 1 << 18

_NO_TAPES = np.empty((1, 0), np.uint8), np.empty(0, np.int64)


class Episodes:
    """Owns the state of `count` battles, and runs the compiled loop on it.

    Attributes:
        rules: All that settles how a battle is played, as JSON.
        reports: A `Report` for each battle and each of the caller's seats, as of the last call.
        endings: For each battle, RUNNING or the bits TERMINATED and TRUNCATED.
        active: The slots that a step plays. At first that is all of them.
        started: Whether there has been a reset or a restore.
    """

    def __init__(self, setup: Setup, count: int, threads: int = 1, stagger: bool = False) -> None:
        self.lineup = setup.scenario.lineup
        self.count = count = whole_number("num_envs", count, 1, MAX_BATTLES)
        self._threads = whole_number("threads", threads, 1, MAX_THREADS)
        self._seats = setup.caller_seats
        self.rules = rules_as_json(setup.scenario)

        self._plans = Plan.zeros(1)
        self._plan = plan = typed(self._plans, Plan)[0]
        prepare_opening(plan.opening, self.lineup, setup.scenario.rules, setup.scenario.objective)
        self.feature_layout = layout = feature_layout(self.lineup, plan.opening.terms)
        self.state_layout = state_layout(self.lineup, plan.opening.terms)
        self.observer = Observer(setup.observation, self.lineup, layout, self._seats, count)
        self.cast = Cast(setup, layout, count, self._threads)
        self.setup = setup.with_pools_emptied()  # so that their first members can be let go
        self._plans["viewers"] = self.observer.viewers
        set_seating(plan, self._seats + self.cast.guests.seats, self.cast.bot_seats)
        set_weights(plan, setup.reward_weights)
        self._staggers, plan.tick_limit = flag("stagger", stagger), NEVER
        plan.frame_skip, plan.stickiness = setup.frame_skip, setup.sticky_actions

        self._slots = Slot.zeros(count)
        self._slots["episodes"]["state"] = np.random.default_rng().bit_generator.random_raw(count)
        playing = self._slots["battle"]["sites"]["map_id"]
        self.atlas = Atlas(setup.maps, setup.scenario.needs, playing)
        self._minds = Mind.zeros(count, len(self.cast.bot_seats))
        self.active = self._everyone = np.arange(count, dtype=np.int64)
        self._new_states = array_maker((count, len(self.state_layout)), np.float32)
        self.reports = Report.zeros(count, len(self._seats))
        self.endings = np.full(count, TRUNCATED, np.uint8)
        self.started = False
        self._backup: list[NDArray[np.void]] = []
        self.game = setup.scenario.game
        self.tapes: Tapes | None = None
        self._moment: Moment | None = None  # if that is what was last restored
        self._gather_memory()

    def _gather_memory(self) -> None:
        fixed = self._plans, self.atlas.arenas, self.atlas.choices, self.atlas.spans
        changing = self._slots, self.cast.parts, self._minds, self.reports, self.endings
        tapes = (self.tapes.actions, self.tapes.rows) if self.tapes else _NO_TAPES
        self._memory = (*fixed, *changing, *tapes)
        self._plan.recording = self.tapes is not None
        needs_python = self.cast.guests.seats or self.setup.reward_function or self.tapes
        # Then one call of the loop is all that a step takes.
        self._is_plain = (
            self.observer.kind == "features" and self._threads == 1 and not needs_python
        )

    def new_tapes(self, slots: ArrayLike | None, sink: Callable[[Replay], None]) -> Tapes:
        """Make tapes for all slots or some, which will hand their replays to `sink`."""
        if self.tapes:
            raise ValueError("This env is being recorded already. Close that recording first.")
        chosen = checked_slots(slots, self.count)
        tapes = Tapes(self, chosen, self._plan.opening.terms.duration, sink)
        if self.started:
            tapes.join_in(self._moment)
        return tapes

    def use_tapes(self, tapes: Tapes | None) -> None:
        """Start or stop recording. Tapes that were in use hand over what they hold."""
        old, self.tapes = self.tapes, tapes
        self._gather_memory()
        if old:
            old.cut(self._everyone)
            old.raise_failure()

    @property
    def seeds(self) -> NDArray[np.uint64]:
        """The seed of each slot's episode."""
        return self._slots["seed"]

    def set_maps(self, maps: MapChoice, slots: ArrayLike | None) -> None:
        """Change the pool that all slots draw from, or some."""
        chosen = checked_slots(slots, self.count)
        self.atlas.assign(find_maps(maps), chosen)
        self._gather_memory()

    @property
    def step_limit(self) -> int | None:
        """The steps after which an episode is truncated."""
        tick = self._plan.tick_limit
        return None if tick == NEVER else (tick - 1) // self.setup.frame_skip + 1

    def limit_steps(self, option: str, limit: int | None) -> None:
        """Set `step_limit`, from the option that the user knows it by."""
        skip, tick = self.setup.frame_skip, NEVER
        if limit is not None:  # the last step's first tick, as the battle may end before its others
            tick = (whole_number(option, limit, 1, NEVER // skip - 1) - 1) * skip + 1
        self._plan.tick_limit = tick

    def reset(
        self,
        seeds: Sequence[int | None] | None,
        options: Mapping[str, Any] | None,
        chosen: NDArray[np.int64] | None = None,
        out: Observations | None = None,
    ) -> Observations:
        """Begin a new episode in all slots, or some. A slot with no seed draws on as it was."""
        if chosen is not None:
            self.require_start()
        if self.tapes:
            self.tapes.raise_failure()
        indices = self._everyone if chosen is None else chosen
        given = (
            {} if seeds is None else {i: seeds[i] for i in indices.tolist() if seeds[i] is not None}
        )
        states = [whole_number("seed", seed, 0, MAX_SEED) for seed in given.values()]
        if (maps := reset_option(options, "maps")) is not None:
            self.set_maps(maps, indices)
        if self.tapes:
            self.tapes.cut(indices)
        if given:
            self._slots["episodes"]["state"][list(given)] = np.array(states, np.uint64)
        observations = self.observer.new() if out is None else out
        if chosen is not None:
            self.observe(observations)
        self.started, self._moment = True, None
        self.restart(indices, observations)
        if chosen is None and self._staggers:
            self._stagger()
        return observations

    def _stagger(self) -> None:
        """Cut the episodes short at ticks that are evenly spread over the longest they can run."""
        longest = min(self._plan.opening.terms.duration, self._plan.tick_limit)
        cuts = -(-(self._everyone + 1) * longest // self.count)
        self._slots["cut_at"] = np.where(cuts < longest, cuts, NEVER)
        self._plan.staggered = True

    def restart(self, chosen: NDArray[np.int64], observations: Observations) -> None:
        """Begin a new episode in some slots, and overwrite their observations."""
        self.endings[chosen] = TRUNCATED
        self._advance(chosen, np.empty((self.count, 0), np.int64), observations)
        self.cast.draw(self._slots, chosen)
        if self.tapes:
            self.tapes.update()

    def step(self, actions: NDArray[np.int64], out: Observations | None = None) -> Observations:
        """Play a step with checked actions. A slot whose episode has ended begins anew instead."""
        observations = self.observer.new() if out is None else out
        if self._is_plain:
            loop.advance(self.active, actions, observations, *self._memory)
            return observations
        if self.tapes:
            self.tapes.raise_failure()
        if seats := self.cast.guests.seats:
            keys = self.cast.parts["guest"][:, seats]
            actions = np.hstack([actions, self.cast.guests.ask(keys, self._slots, self.endings)])
        (ended,) = self.endings.nonzero()
        if self.setup.reward_function:
            self._advance_and_pay(self.setup.reward_function, actions, observations)
        else:
            self._advance(self.active, actions, observations)
        if len(ended):
            self.cast.draw(self._slots, ended)
        if self.tapes:
            self.tapes.update()
        return observations

    def play_on(self) -> None:
        """Play a step, where the caller has no seat."""
        self.step(np.empty((self.count, 0), np.int64))

    def _advance_and_pay(
        self, function: RewardFunction, actions: NDArray[np.int64], observations: Observations
    ) -> None:
        """Step with a user's reward function, and undo the step if that fails."""
        changing = [raw(array) for array in (self._slots, self._minds, self.reports, self.endings)]
        self._backup = self._backup or [np.empty_like(array) for array in changing]
        for array, backup in zip(changing, self._backup, strict=True):
            backup[...] = array
        try:
            self._advance(self.active, actions, None)
            rewards = call_reward_function(function, self.events())
        except BaseException:
            for array, backup in zip(changing, self._backup, strict=True):
                array[...] = backup
            raise
        self.reports["reward"] = np.where(self._slots["battle"]["tick"][:, None], rewards, 0)
        self.observe(observations)

    def _advance(
        self, chosen: NDArray[np.int64], actions: NDArray[np.int64], out: Observations | None
    ) -> None:
        in_loop = out is not None and self.observer.kind == "features"
        features = out if in_loop else np.empty((self.count, 0, 0), np.float32)
        share_out(loop.advance, chosen, (actions, features, *self._memory), self._threads)
        if out is not None and not in_loop:
            self.observer.write(chosen, self._slots["battle"], out, self._threads)

    def require_start(self) -> None:
        """Raise unless there are battles to step or look at."""
        if not self.started:
            raise ResetNeeded("There is no battle yet. Call reset() first.")

    def observe(self, out: Observations | None = None) -> Observations:
        """Return the caller's observations, as things stand."""
        observations = self.observer.new() if out is None else out
        self.observer.write(self._everyone, self.battles(), observations, self._threads)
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
        """Return the last step's event counts, by battle and seat."""
        self.require_start()
        counts = self._slots["battle"]["events"]
        return {event: counts[event][:, self._seats] for event in EVENTS}

    def battles(self) -> NDArray[Any]:
        """Return a view of every slot's `Battle`."""
        self.require_start()
        return self._slots["battle"]

    def snapshot(self, index: int | None = None) -> Snapshot:
        """Copy all state, random streams included: of every slot, or of one."""
        self.require_start()
        first = 0 if index is None else whole_number("index", index, 0, self.count - 1)
        chosen = slice(first, None if index is None else first + 1)
        minds = {seat: self._minds[chosen, bot] for bot, seat in enumerate(self.cast.bot_seats)}
        drawn = {role: members[chosen] for role, members in self.cast.drawn().items()}
        return take_snapshot(
            self.setup.scenario.env_id, self.rules, self._slots[chosen], minds, drawn
        )

    def restore(self, given: Snapshot | Moment) -> None:
        """Go to a snapshot or a moment. A bot in a seat that had none starts with a blank mind."""
        saved = snapshot_of_moment(given, self.count) if isinstance(given, Moment) else given
        check_snapshot(saved, self.setup.scenario.env_id, self.rules, self.count)
        self._moment = given if isinstance(given, Moment) else None
        if self.tapes:
            self.tapes.before_jump(np.frombuffer(saved.slots, Slot.dtype), self._moment)
        slots, minds = raw(self._slots), raw(self._minds)
        slots[:] = np.frombuffer(saved.slots, slots.dtype)
        for bot, seat in enumerate(self.cast.bot_seats):
            if seat in saved.minds:
                minds[:, bot] = np.frombuffer(saved.minds[seat], minds.dtype)
            else:
                loop.wake_bot(self._slots, self._minds, bot)
        self.cast.restore(self._slots, saved.drawn)
        self._plan.staggered = bool((self._slots["cut_at"] != NEVER).any())
        loop.report_slots(self._plans, self._slots, self.reports, self.endings)
        self.started = True
        if self._moment:
            self.atlas.maps.setdefault(self._moment.replay.map.id, self._moment.replay.map)
        if self.tapes:
            self.tapes.after_jump(self._moment)

    def branch(self, given: Snapshot | Moment, seed: int | None) -> None:
        """Put one battle in every slot, each with its own luck from here on."""
        seed = None if seed is None else whole_number("seed", seed, 0, MAX_SEED)
        saved = snapshot_of_moment(given, 1) if isinstance(given, Moment) else given
        check_snapshot(saved, self.setup.scenario.env_id, self.rules, 1)
        self.restore(branched(saved, self.count, seed))

    def __getstate__(self) -> tuple[Any, ...]:
        saved = self.snapshot() if self.started else None
        made = self.setup, self.count, self._threads, self._staggers
        maps = self.atlas.pools(), self.atlas.in_play()
        return made, self.step_limit, maps, saved, self.cast, self.endings.copy()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        made, step_limit, (pools, known_maps), saved, cast, endings = state
        Episodes.__init__(self, *made)
        for pool, slots in pools:
            self.set_maps(pool, slots)
        self.atlas.maps |= known_maps
        self.limit_steps("step_limit", step_limit)
        if saved:
            self.restore(saved)
        self.cast = cast
        self.endings[:] = endings  # a limit lowered in mid-episode has not yet taken effect
        self._gather_memory()
