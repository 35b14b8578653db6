"""Bonuses: their use, pick-up and appearance."""

from tests.sim.oracle.common import all_best, ticks
from tests.sim.position import BONUS_CLASSES, USE, Bonus, Box

EFFECT_SECONDS = {"shield": 5, "flight": 8, "haste": 8, "freeze": 2}
BONUS_WAIT_SECONDS = {"automatic": (20, 30), "activated": (15, 20)}
BONUS_STAY_SECONDS = {"automatic": 10, "activated": 10, "experience": 30}


def bonus_kinds(bonus_class, rules):
    rebirth = ["rebirth"] if rules.rebirth and rules.lives else []
    return {
        "automatic": ["repair", "star", *rebirth],
        "activated": list(EFFECT_SECONDS),
        "experience": ["experience"],
    }[bonus_class]


def bonus_points(position):
    bases = position.solid_bases()
    return [p for p in position.arena.bonus_points if not any(map(Box(*p, 16).overlaps, bases))]


def use_bonuses(tick):
    for _, tank, _, trigger in tick.orders:
        if trigger != USE or tank.held is None:
            continue
        kind, tank.held = tank.held, None
        time = ticks(EFFECT_SECONDS[kind]) + ticks(tank.model.bonus_time)
        tick.note(f"use {kind}")
        if kind == "freeze":
            for enemy in tick.position.living_enemies(tank):
                tick.note("longer freeze kept", enemy.frozen > time)
                enemy.frozen = max(enemy.frozen, time)
        else:
            setattr(tank, kind, time)


def pick_up(tick):
    for bonus_class, bonus in list(tick.position.bonuses.items()):
        touching = [tank for tank in tick.position.living() if tank.box.overlaps(bonus.box)]
        allowed = [tank for tank in touching if not tick.position.is_foe(tank)]
        able = [tank for tank in allowed if not (bonus_class == "activated" and tank.held)]
        nearest = all_best(able, lambda tank, at=bonus.box: -tank.box.squared_distance(at))
        tick.note("foe on a bonus", len(allowed) < len(touching))
        tick.note("slot full", len(able) < len(allowed))
        tick.note("contested pick-up", len(able) > len(nearest))
        tick.note("tied pick-up", len(nearest) > 1)
        if len(nearest) == 1:
            award(tick, nearest[0], bonus.kind)
            del tick.position.bonuses[bonus_class]


def award(tick, tank, kind):
    tick.note(f"take {kind}")
    tank.events["bonuses_taken"] += 1
    if kind == "repair":
        tank.armor = tank.model.armor
    elif kind == "star":
        tank.stars = min(tank.stars + 1, 3)
    elif kind == "rebirth":
        tank.lives += 1
    elif kind == "experience":
        rivals = tick.rivals(tank.team)
        tick.score(tank.team, at_the_cost_of=[] if tick.position.free_for_all else rivals)
    else:
        tank.held = kind


def spawn_bonuses(tick):
    position = tick.position
    for bonus_class in BONUS_CLASSES:
        if bonus_class not in position.due or position.tick < position.due[bonus_class]:
            continue
        x, y = tick.choose(("bonus point", bonus_class), bonus_points(position))
        if any(Box(x, y, 16).overlaps(other.box) for other in position.bonuses.values()):
            tick.note("bonus put off")
            position.due[bonus_class] = position.tick + 1
            continue
        tick.note(f"{bonus_class} bonus appears")
        kind = tick.choose(("bonus kind", bonus_class), bonus_kinds(bonus_class, tick.rules))
        stays = ticks(BONUS_STAY_SECONDS[bonus_class])
        position.bonuses[bonus_class] = Bonus(kind, x, y, stays)
        del position.due[bonus_class]
        if bonus_class in BONUS_WAIT_SECONDS:
            first, last = (position.tick + ticks(s) for s in BONUS_WAIT_SECONDS[bonus_class])
            times = range(first, last + 1)
            position.due[bonus_class] = tick.choose(("bonus time", bonus_class), times)
