"""Firing and shell flight."""

import itertools
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction

from tests.sim.oracle.common import SECOND, SIDES, take_stride, ticks
from tests.sim.oracle.damage import blast, strike, strike_bases, struck_bases
from tests.sim.position import FIRE, STEPS, STOPS_SHELLS, Box, Shell, Tank


@dataclass(eq=False)
class Flight:
    """What one shell would do in this tick if it met no other."""

    shell: Shell
    team: int
    stride: int
    gap: int  # at most the stride
    struck_tanks: list[Tank]
    strikes_terrain: bool

    @property
    def ends_at(self):
        return Fraction(self.gap, self.stride)


def fire(tick):
    for seat, tank, _, trigger in tick.orders:
        in_flight = sum(shell.owner == seat for shell in tick.position.shells)
        if trigger != FIRE or tank.reload or in_flight >= (2 if tank.stars >= 2 else 1):
            continue
        lucky = tick.happens(("luck", seat), tank.model.luck)
        muzzle = Box(tank.x + 6, tank.y + 6, 4).moved(tank.facing, 6)
        shell = Shell(
            owner=seat,
            x=muzzle.x,
            y=muzzle.y,
            facing=tank.facing,
            speed=int(8 * tank.model.shell_speed * (Fraction("1.5") if tank.stars else 1)),
            damage=tank.model.damage * (2 if lucky else 1),
            breaks_steel=tank.stars == 3,
        )
        tick.position.shells.append(shell)
        tick.note("luck", lucky)
        tick.note("second shell", in_flight)
        tank.events["shots"] += 1
        tank.reload = ticks(tick.rules.reload)
        tank.spawn_shield = 0
        tank.exposed = SECOND + 1  # this tick's countdown is still to come


def fly_shells(tick):
    flights = [aim(tick, shell) for shell in tick.position.shells]
    intercepted = intercept(tick, flights)
    tick.position.shells = []
    blasted = set()
    for flight in flights:
        if flight in intercepted:
            continue
        shell = flight.shell
        shell.x, shell.y, _ = shell.box.moved(shell.facing, flight.gap)
        if flight.gap == flight.stride:
            tick.position.shells.append(shell)
        tick.note("two tanks struck", len(flight.struck_tanks) > 1)
        tick.note("tank and terrain struck", flight.struck_tanks and flight.strikes_terrain)
        for tank in flight.struck_tanks:
            strike(tick, shell, tank)
        if flight.strikes_terrain:
            strike_bases(tick, shell)
        if flight.strikes_terrain and (pieces := blast(tick, shell)):
            tick.note("blast beside a base", struck_bases(tick, shell))
            tick.note("blasts overlap", pieces & blasted)
            tick.tanks[shell.owner].events["pieces_destroyed"] += len(pieces)
            blasted |= pieces
    tick.position.broken |= blasted


def aim(tick, shell):
    owner = tick.tanks[shell.owner]
    stride = take_stride(shell, shell.speed)
    targets = [tank for tank in tick.position.living() if tank is not owner]
    for gap in range(stride):
        here, ahead = shell.box.moved(shell.facing, gap), shell.box.moved(shell.facing, gap + 1)
        tanks = [t for t in targets if here.overlaps(t.box) or ahead.overlaps(t.box)]
        terrain = tick.position.touches(ahead, STOPS_SHELLS)
        if tanks or terrain:
            tick.note("shell inside a hull", any(here.overlaps(tank.box) for tank in tanks))
            return Flight(shell, owner.team, stride, gap, tanks, terrain)
    return Flight(shell, owner.team, stride, stride, [], False)


def intercept(tick, flights):
    meetings = defaultdict(list)
    for first, second in itertools.combinations(flights, 2):
        if (time := meeting_time(first, second)) is None:
            continue
        first_strike = min(first.ends_at, second.ends_at)
        tick.note("teammates' shells cross", first.team == second.team)
        tick.note("meeting ties with a strike", time == first_strike)
        if first.team != second.team and time < first_strike:
            meetings[time].append({first, second})
    destroyed = set()
    for time in sorted(meetings):
        pairs = [pair for pair in meetings[time] if not pair & destroyed]
        tick.note("meeting forestalled", len(pairs) < len(meetings[time]))
        tick.note("three-way meeting", len(set().union(*pairs)) < 2 * len(pairs))
        for first, second in pairs:
            parallel = SIDES[first.shell.facing] == SIDES[second.shell.facing]
            tick.note("meeting in line" if parallel else "meeting at right angles")
            tick.note("overtaking", first.shell.facing == second.shell.facing)
            destroyed |= {first, second}
    return destroyed


def meeting_time(first, second):
    """Return the moment in the tick at which two shells would begin to overlap, if they would."""
    start, end = Fraction(0), Fraction(1)
    for axis in (0, 1):
        offset = first.shell.box[axis] - second.shell.box[axis]
        velocity = (
            STEPS[first.shell.facing][axis] * first.stride
            - STEPS[second.shell.facing][axis] * second.stride
        )
        if abs(offset) >= 4 + abs(velocity):
            return None
        if velocity:
            enter, leave = sorted(Fraction(edge - offset, velocity) for edge in (-4, 4))
            start, end = max(start, enter), min(end, leave)
    return start if start < end else None
