"""Arcade's wave. The rules let blue's seats be served in any order, so the order is asked."""

import itertools

from tankarena.sim.rules import TankClass

# Speed, armor, damage, shell speed, ricochet, luck and bonus time.
NUMBERS = {
    "common": (100, 100, 40, 100, 0, 0, 0),
    "rare": (110, 150, 50, 110, 10, 10, 2),
    "legendary": (130, 250, 80, 120, 30, 30, 5),
    "basic": (80, 80, 30, 90, 0, 0, 0),
    "fast": (130, 80, 30, 100, 0, 0, 0),
    "power": (90, 80, 60, 120, 0, 0, 0),
    "armored": (80, 200, 40, 100, 0, 0, 0),
}
CLASSES = {
    name: TankClass(**dict(zip(TankClass.model_fields, numbers, strict=True)))
    for name, numbers in NUMBERS.items()
}


def call_up_reserve(tick, fallen):
    """Give a new life to as many of the seats of fallen attackers as the wave has tanks for."""
    called = min(len(fallen), tick.position.reserve())
    tick.note("seat refilled", called)
    tick.note("wave spent", called < len(fallen))
    tick.note("too few left for all that fell", 0 < called < len(fallen))
    for seat in tick.choose(("seats refilled", None), list(itertools.combinations(fallen, called))):
        tick.tanks[seat].lives = 1


def deal_classes(tick, seats):
    """Give the wave's next classes to the attackers that enter now."""
    first = tick.position.entered
    models = [CLASSES[name] for name in tick.rules.wave[first : first + len(seats)]]
    tick.position.entered += len(seats)
    tick.note("attacker enters", seats)
    tick.note("unlike attackers enter together", len(set(models)) > 1)
    for seat in seats:
        tick.tanks[seat].model = tick.choose(("class", seat), models)
        models.remove(tick.tanks[seat].model)
