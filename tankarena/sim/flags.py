"""How flags are taken, carried, dropped and delivered."""

from tankarena.jit import Mask, any_of, bits_of, each, inline, kernel, trailing_zeros
from tankarena.sim.constants import FLAG_RETURN, FLAG_WAIT, HULL, NOBODY
from tankarena.sim.geometry import within
from tankarena.sim.objectives import score
from tankarena.sim.rng import below
from tankarena.sim.state import Battle, Flag, Tank
from tankarena.sim.terrain import touches_water


@inline
def plant_flags(battle: Battle) -> None:
    """Put every flag on its point."""
    for row in each(battle.sites.flag_count):
        _send_home(battle, row)


@kernel
def play_flags(battle: Battle) -> None:
    """Let carried flags follow their carriers, and then let tanks wait on the others."""
    flags, count = battle.flags, battle.sites.flag_count
    for row in each(count):
        if flags[row].carrier != NOBODY:
            _follow(battle, row, battle.tanks[flags[row].carrier])
    for row in each(count):
        if flags[row].carrier == NOBODY:
            _lie(battle, row)
    while any_of(flags.waited == FLAG_WAIT):
        _take(battle, battle.tanks[flags.taker[trailing_zeros(bits_of(flags.waited == FLAG_WAIT))]])


@inline
def _tanks_on(battle: Battle, flag: Flag) -> Mask:
    """Tell which living tanks overlap a flag."""
    tanks = battle.tanks
    on_it: Mask = within(tanks.x - flag.x, tanks.y - flag.y, HULL)
    return on_it & tanks.alive


@inline
def _follow(battle: Battle, row: int, carrier: Tank) -> None:
    flag, base = battle.flags[row], battle.bases[carrier.team]
    flag.x, flag.y = carrier.x, carrier.y
    if not carrier.alive:
        battle.events[carrier.seat].flags_lost += 1
        carrier.carrying, flag.carrier, flag.returns = False, NOBODY, FLAG_RETURN
        if touches_water(battle.terrain, flag.x, flag.y):
            _send_home(battle, row)
    elif within(base.x - flag.x, base.y - flag.y, HULL):
        battle.events[carrier.seat].flags_delivered += 1
        score(battle, carrier.team, 1, battle.tanks.team == 1 - carrier.team)
        carrier.carrying = False
        _send_home(battle, row)


@inline
def _lie(battle: Battle, row: int) -> None:
    """Count a lone tank's wait on a flag or, with no tank on it, a dropped flag's time."""
    flag = battle.flags[row]
    present = bits_of(_tanks_on(battle, flag))
    if flag.taker != NOBODY and not present >> flag.taker & 1:
        flag.taker, flag.waited = NOBODY, 0
    if not present:
        if flag.returns == 1:
            _send_home(battle, row)
        flag.returns = max(flag.returns - 1, 0)
    elif not present & present - 1 and not battle.tanks[trailing_zeros(present)].carrying:
        flag.taker = trailing_zeros(present)
        flag.waited += 1


@kernel
def _take(battle: Battle, tank: Tank) -> None:
    """Hand a tank the flag that it has waited for: of several, a random one."""
    flags, taken, ready = battle.flags, 0, 0
    for row in each(battle.sites.flag_count):
        if flags[row].taker == tank.seat:
            if flags[row].waited == FLAG_WAIT:
                ready += 1
                taken = row if below(battle.rng, ready) == 0 else taken
            flags[row].taker, flags[row].waited = NOBODY, 0
    flag = flags[taken]
    flag.x, flag.y, flag.carrier, flag.returns = tank.x, tank.y, tank.seat, 0
    tank.carrying = True
    battle.events[tank.seat].flags_taken += 1


@inline
def _send_home(battle: Battle, row: int) -> None:
    flag = battle.flags[row]
    flag.x, flag.y = battle.sites.flags[row, 0], battle.sites.flags[row, 1]
    flag.carrier = flag.taker = NOBODY
    flag.waited = flag.returns = 0
