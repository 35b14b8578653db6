"""Flags."""

from tests.sim.oracle.common import SECOND
from tests.sim.position import WATER, Flag

WAIT = 2 * SECOND
RETURN = 10 * SECOND


def play_flags(tick):
    flags = tick.position.flags
    for number, flag in enumerate(flags):
        if flag.carrier is not None:
            follow_carrier(tick, number)
    for number, flag in enumerate(flags):
        if flag.carrier is None:
            count_waiting(tick, flag)
            count_neglect(tick, number)
    for seat in range(len(tick.tanks)):
        take_flag(tick, seat)


def send_back(tick, number):
    tick.position.flags[number] = Flag(*tick.position.arena.flag_points[number])


def seats_on(tick, flag):
    return [s for s, tank in enumerate(tick.tanks) if tank.alive and tank.box.overlaps(flag.box)]


def follow_carrier(tick, number):
    position, flag = tick.position, tick.position.flags[number]
    carrier = tick.tanks[flag.carrier]
    flag.x, flag.y = carrier.place
    at_home = carrier.box.overlaps(position.base(carrier.team))
    tick.note("carrier on the enemy's base", carrier.box.overlaps(position.base(1 - carrier.team)))
    if not carrier.alive:
        carrier.events["flags_lost"] += 1
        tick.note("carrier destroyed on its base", at_home)
        if position.touches(flag.box, WATER):
            tick.note("flag drowned")
            tick.note("flag drowned at the shore", position.area(flag.box, WATER) <= 16 * 16 / 2)
            send_back(tick, number)
        else:
            tick.note("flag dropped")
            flag.carrier, flag.returns = None, RETURN
    elif at_home:
        tick.note("flag delivered")
        tick.note("second delivery", any(tank.events["flags_delivered"] for tank in tick.tanks))
        carrier.events["flags_delivered"] += 1
        tick.score(carrier.team, at_the_cost_of=tick.rivals(carrier.team))
        send_back(tick, number)


def count_waiting(tick, flag):
    present = seats_on(tick, flag)
    if flag.taker is not None and flag.taker not in present:
        tick.note("wait abandoned" if tick.tanks[flag.taker].alive else "waiting tank destroyed")
        tick.note("wait abandoned to others", present)
        flag.taker, flag.waited = None, 0
    if len(present) > 1:
        teams = {tick.tanks[seat].team for seat in present}
        if flag.taker is None:
            tick.note("flag contested")
        else:
            tick.note("wait paused by an enemy" if len(teams) > 1 else "wait paused by a teammate")
    elif present and tick.position.carries_flag(tick.tanks[present[0]]):
        tick.note("carrier on another flag")
    elif present:
        tick.note("wait begun on delivering", tick.tanks[present[0]].events["flags_delivered"])
        flag.taker, flag.waited = present[0], flag.waited + 1


def count_neglect(tick, number):
    flag = tick.position.flags[number]
    if not flag.returns:
        return
    if seats_on(tick, flag):
        tick.note("dropped flag kept at the last moment", flag.returns == 1)
        return
    flag.returns -= 1
    if not flag.returns:
        send_back(tick, number)
        tick.note("flag returned")
        tick.note("flag returned under a tank", seats_on(tick, tick.position.flags[number]))


def take_flag(tick, seat):
    awaited = [flag for flag in tick.position.flags if flag.taker == seat]
    ready = [flag for flag in awaited if flag.waited >= WAIT]
    if not ready:
        return
    taken = ready[tick.choose(("flag", seat), range(len(ready)))]
    tick.note("dropped flag taken" if taken.returns else "flag taken")
    tick.note("several flags ready", len(ready) > 1)
    tick.note("other waits ended", len(awaited) > len(ready))
    tick.tanks[seat].events["flags_taken"] += 1
    taken.x, taken.y = tick.tanks[seat].place
    taken.carrier, taken.returns = seat, 0
    for flag in awaited:
        flag.taker, flag.waited = None, 0
