"""The one episode loop, compiled: bots act, the battle ticks or begins anew, and seats are told."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tankarena.agents import Mind, decide, wake
from tankarena.envs.actions import TURNED, abilities
from tankarena.envs.dice import STICKING, roll
from tankarena.envs.observations.features import observe
from tankarena.envs.observations.global_state import write_state
from tankarena.envs.plan import RUNNING, TERMINATED, TRUNCATED, Part, Plan, Report, Slot
from tankarena.envs.traffic import TOO_LARGE_TO_CACHE, Upcoming, fetch, fetch_rest, send_to_memory
from tankarena.jit import (
    BLOCK,
    CACHE_LINE,
    Ints,
    Records,
    cells,
    copy_record,
    each,
    entry_point,
    flat,
    inline,
    kernel,
    load,
    local,
    members,
    prefetch,
    store,
    store_bytes,
    typed,
    where,
)
from tankarena.sim.constants import MAX_TANKS, MOVES, NEVER, NOBODY
from tankarena.sim.rng import below, next_word
from tankarena.sim.state import Arena, Battle, EventTable
from tankarena.sim.tick import begin, tick

_MIND_BYTES = Mind.dtype.itemsize
_MIND_LINES = -(-_MIND_BYTES // CACHE_LINE)


class _Drivers(NamedTuple):
    """Where a battle's actions come from."""

    steered: Ints
    parts: Records[Part]
    minds: Records[Mind]


@entry_point
def advance(
    chosen: NDArray[np.int64],
    actions: NDArray[np.int64],
    observations: NDArray[np.float32],
    plans: NDArray[Any],
    arenas: NDArray[Any],
    choices: NDArray[np.int64],
    spans: NDArray[np.int64],
    slots: NDArray[Any],
    parts: NDArray[Any],
    minds: NDArray[Any],
    reports: NDArray[Any],
    endings: NDArray[np.uint8],
    tapes: NDArray[np.uint8],
    tape_rows: NDArray[np.int64],
) -> None:
    """Step the chosen slots, in ascending order. One whose episode has ended begins anew.

    A step's events are summed over its ticks. Features are written here, while a battle is in
    cache, unless `observations` is empty.
    """
    plan, earlier = typed(plans, Plan)[0], local(EventTable)
    # Observations that no cache could hold are drafted in the last slot's place, and sent on.
    drafting = observations.size >= TOO_LARGE_TO_CACHE
    for position in range(len(chosen)):
        index, later = chosen[position], chosen[min(position + 1, len(chosen) - 1)]
        slot, bots = typed(slots, Slot)[index], typed(minds[index], Mind)
        draft = chosen[-1] if drafting else index
        upcoming = Upcoming(typed(slots, Slot)[later].battle, observations[max(draft, later)])
        prefetch(actions[later], 0, 2)
        prefetch(reports[later], 0, 2)
        fetch(upcoming, 0)
        if endings[index] != RUNNING:
            slot.seed = slot.episodes.state
            drawn = choices[spans[index, 0] + below(slot.episodes, spans[index, 1])]
            _begin_episode(plan, slot, bots, typed(arenas, Arena)[drawn])
        else:
            steered = _steered_actions(plan, slot.battle, actions[index])
            drivers = _Drivers(steered, typed(parts[index], Part), bots)
            tape = tapes[tape_rows[index] if plan.recording else 0]
            _play_tick(plan, slot, drivers, tape, upcoming)
            for _ in each(plan.frame_skip - 1):  # here, as a kernel of its own is slow to compile
                if not slot.battle.over:
                    copy_record(earlier, slot.battle.events)
                    _play_tick(plan, slot, drivers, tape, upcoming)
                    _add(cells(slot.battle.events), cells(earlier))
        if plan.recording:
            prefetch(tapes[tape_rows[later]], upcoming.battle.tick * MAX_TANKS, 1)
        fetch(upcoming, 2)
        endings[index] = _report(plan, slot, typed(reports[index], Report))
        if observations.size:
            observe(slot.battle, plan.viewers, observations[draft], upcoming)
            if draft != index:
                send_to_memory(flat(observations[index]), flat(observations[draft]))
        else:
            fetch_rest(upcoming)


@entry_point
def report_slots(
    plans: NDArray[Any], slots: NDArray[Any], reports: NDArray[Any], endings: NDArray[np.uint8]
) -> None:
    """Write every slot's reports and ending, as it stands."""
    for index in range(len(slots)):
        slot = typed(slots, Slot)[index]
        endings[index] = _report(typed(plans, Plan)[0], slot, typed(reports[index], Report))


@entry_point
def unpack_reports(
    reports: NDArray[Any],
    rewards: NDArray[np.floating[Any]],
    alive: NDArray[np.bool_],
    scores: NDArray[np.int64],
    results: NDArray[np.int64],
) -> None:
    """Copy each field to an array of its own, which NumPy is slower at."""
    each_report = typed(flat(reports), Report)
    for index in range(len(each_report)):
        report = each_report[index]
        flat(rewards)[index], flat(alive)[index] = report.reward, report.alive
        flat(scores)[index], flat(results)[index] = report.score, report.result


@entry_point
def unpack_endings(
    endings: NDArray[np.uint8], terminated: NDArray[np.bool_], truncated: NDArray[np.bool_]
) -> None:
    """Copy each bit to an array of its own."""
    for index in range(len(endings)):
        terminated[index] = endings[index] & TERMINATED
        truncated[index] = endings[index] & TRUNCATED


@entry_point
def write_abilities(
    slots: NDArray[Any],
    indices: NDArray[np.int64],
    seats: NDArray[np.int64],
    out: NDArray[np.int64],
) -> None:
    """Write the `abilities` of the tank at each pair of a slot's index and a seat."""
    for row in range(len(out)):
        out[row] = abilities(typed(slots, Slot)[indices[row]].battle.tanks)[seats[row]]


@entry_point
def wake_bot(slots: NDArray[Any], minds: NDArray[Any], bot: int) -> None:
    """Give a bot a blank mind in every slot, in mid-episode."""
    for index in range(len(slots)):
        key = typed(slots, Slot)[index].episodes.state * np.uint64(MAX_TANKS) + np.uint64(bot)
        wake(typed(minds[index], Mind)[bot], key)


@entry_point
def write_states(
    slots: NDArray[Any], factors: NDArray[np.float32], out: NDArray[np.float32]
) -> None:
    """Write every slot's global state."""
    for index in range(len(slots)):
        write_state(typed(slots, Slot)[index].battle, factors, out[index])


@kernel
def _begin_episode(plan: Plan, slot: Slot, minds: Records[Mind], arena: Arena) -> None:
    begin(slot.battle, plan.opening, arena, next_word(slot.episodes))
    slot.cut_at = NEVER
    key = next_word(slot.episodes)  # one draw, so that who drives never changes later episodes
    for bot in each(plan.bot_count):
        wake(minds[bot], key + np.uint64(plan.bot_seats[bot]))


@kernel
def _play_tick(
    plan: Plan, slot: Slot, drivers: _Drivers, tape: NDArray[np.uint8], upcoming: Upcoming
) -> None:
    battle, (steered, parts, minds) = slot.battle, drivers
    actions = _stuck(plan, slot, steered) if plan.stickiness else steered
    for bot in each(plan.bot_count):
        seat = plan.bot_seats[bot]
        prefetch(minds[bot], len(minds) * _MIND_BYTES, _MIND_LINES)  # the next slot's
        if parts[seat].bot != NOBODY:
            action = decide(parts[seat].bot, parts[seat].skill, battle, seat, minds[bot])
            actions = where(battle.tanks.seat == seat, action, actions)
    if plan.recording:
        store_bytes(tape, battle.tick * MAX_TANKS, actions, 1)
    fetch(upcoming, 1)
    tick(battle, actions)


@inline
def _steered_actions(plan: Plan, battle: Battle, given: NDArray[np.int64]) -> Ints:
    """Return the actions that came from Python: by seat, and in field directions."""
    seats = battle.tanks.seat
    actions = seats * 0
    for column in each(plan.steered_count):
        actions = where(seats == plan.steered[column], given[column], actions)
    turned = load(plan.viewers.signs, 0, MAX_TANKS) < 0
    return where(turned, load(TURNED, 0, BLOCK)[actions], actions)


@kernel
def _stuck(plan: Plan, slot: Slot, actions: Ints) -> Ints:
    """Let each steered tank, by chance, do again what it did in the last tick."""
    tanks = slot.battle.tanks
    for column in each(plan.steered_count):
        seat = plan.steered[column]
        sticks = roll(slot, seat, STICKING) < plan.stickiness
        actions = where((tanks.seat == seat) & sticks, tanks.move + MOVES * tanks.trigger, actions)
    return actions


@kernel
def _add(totals: NDArray[np.int32], more: NDArray[np.int32]) -> None:
    for start in range(0, len(totals), MAX_TANKS):
        store(totals, start, load(totals, start, MAX_TANKS) + load(more, start, MAX_TANKS))


@inline
def _report(plan: Plan, slot: Slot, reports: Records[Report]) -> int:
    """Fill the reports, and return the episode's ending."""
    battle, viewers, able = slot.battle, plan.viewers, abilities(slot.battle.tanks)
    for place in each(viewers.count):
        tank, report = battle.tanks[viewers.seats[place]], reports[place]
        report.reward, report.score, report.result = 0.0, tank.points, np.int16(tank.result)
        report.alive, report.abilities = tank.alive, np.uint8(able[tank.seat])
    happened = battle.tanks.seat * 0
    for event in members(plan.weighted):
        happened |= load(cells(battle.events), event * MAX_TANKS, MAX_TANKS)
    for seat in members((happened != 0) & (load(viewers.places, 0, MAX_TANKS) >= 0)):
        for event in members(plan.weighted):
            count = cells(battle.events)[event * MAX_TANKS + seat]
            reports[viewers.places[seat]].reward += plan.weights[event] * count
    is_cut = plan.staggered and battle.tick >= slot.cut_at
    return TERMINATED * battle.over | TRUNCATED * (is_cut | (battle.tick >= plan.tick_limit))
