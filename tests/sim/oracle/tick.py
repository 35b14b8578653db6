"""The order of the stages, and the timers."""

from dataclasses import replace

from tests.sim.oracle.bonuses import pick_up, spawn_bonuses, use_bonuses
from tests.sim.oracle.common import EFFECTS, Tick
from tests.sim.oracle.damage import destroy
from tests.sim.oracle.flags import play_flags
from tests.sim.oracle.hiding import hide
from tests.sim.oracle.moves import move
from tests.sim.oracle.outcome import judge, teams_in_play
from tests.sim.oracle.shells import fire, fly_shells
from tests.sim.oracle.spawns import spawn_tanks
from tests.sim.position import WATER


def play(position, actions, choose):
    """Return the position a tick later, and a count of the rules that came into play."""
    tick = Tick(position, actions, choose)
    for tank in tick.tanks:
        tank.events.clear()
    use_bonuses(tick)
    move(tick)
    fire(tick)
    fly_shells(tick)
    destroy(tick)
    pick_up(tick)
    play_flags(tick)
    count_down(tick)
    spawn_tanks(tick)
    spawn_bonuses(tick)
    hide(tick)
    judge(tick, were_in_play=teams_in_play(position))
    tick.position.shells.sort()
    return tick.position, tick.seen


def count_down(tick):
    tick.position.tick += 1
    for tank in tick.tanks:
        stays_aloft = tank.flight == 1 and tick.position.touches(tank.box, WATER)
        for timer in (*EFFECTS, "reload", "respawn", "exposed"):
            setattr(tank, timer, max(getattr(tank, timer) - 1, 0))
        if stays_aloft:
            tick.note("flight prolonged")
            tank.flight = 1
    for bonus_class, bonus in list(tick.position.bonuses.items()):
        tick.position.bonuses[bonus_class] = replace(bonus, stays=bonus.stays - 1)
        if bonus.stays == 1:
            tick.note("bonus expired")
            del tick.position.bonuses[bonus_class]
