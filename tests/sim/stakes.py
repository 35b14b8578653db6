"""Adds to a dealt position what its objective is played for: bases, flags or a wave."""

from dataclasses import replace

from tests.sim.oracle.flags import RETURN, WAIT
from tests.sim.oracle.wave import CLASSES
from tests.sim.position import BLUE, RED, STOPS_SHELLS, WATER, Box, Flag, Tank


def deal_foes(dealer, position):
    """Give each of blue's seats one life or none, and in Arcade a wave that accounts for them."""
    is_arcade = position.objective == "arcade"
    foes = [tank for tank in position.tanks if tank.team == BLUE]
    plot = dealer.choice(["as dealt", "last stand", *["queue"] * is_arcade])
    for tank in foes:
        if plot == "queue" and dealer.chance(0.7):
            remove(tank, lives=1, respawn=dealer.sometimes(0.5, 4))
        elif tank is foes[-1]:  # which keeps blue in play
            tank.alive, tank.armor, tank.lives, tank.respawn = True, max(tank.armor, 1), 1, 0
        elif plot == "last stand" or not (tank.alive or (is_arcade and tank.lives)):
            remove(tank, lives=0)
        else:
            tank.lives = 1
    if is_arcade:
        deal_wave(dealer, position, foes)
    if plot == "queue":  # add safe points, far from the crowd
        red, blue = position.arena.spawns
        far = [(x, (dealer.spot[1] // 8 * 8 + 120) % 240) for x in (0, 80, 160, 240)]
        spawns = (red, blue + tuple(place for place in far if is_clear(position, place)))
        position.arena = replace(position.arena, spawns=spawns)
    if plot == "last stand" and position.rules.lives and dealer.chance(0.5):
        position.tanks[0].lives = 1
        for tank in position.tanks[1 : -len(foes)]:
            remove(tank, lives=0)


def remove(tank, lives, respawn=0):
    wreck = Tank(*tank.place, tank.facing, tank.team, tank.model, alive=False, armor=0)
    vars(tank).update(vars(wreck), lives=lives, respawn=respawn)


def is_clear(position, place):
    box, (red, blue) = Box(*place, 16), position.arena.spawns
    crowded = any(box.overlaps(Box(*point, 16)) for point in red + blue)
    return not crowded and not position.touches(box, STOPS_SHELLS + WATER)


def deal_wave(dealer, position, foes):
    waiting = sum(tank.lives for tank in foes if not tank.alive)
    reserve = dealer.choice([0, 0, 1, 1, 2, 9]) if all(tank.lives for tank in foes) else 0
    position.entered = sum(tank.alive for tank in foes) + dealer.choice([0, 0, 3, 40])
    wave = dealer.choices(list(CLASSES), k=position.entered + waiting + reserve)
    position.rules = position.rules.model_copy(update={"wave": tuple(wave)})


def threaten_foes(dealer, position):
    """Put shells against blue's hulls, and now and then red's, so that several fall together."""
    share = dealer.choice([0, 0.5, 1, 1])
    teams = dealer.choice([[BLUE], [RED, BLUE]])
    for tank in position.living():
        if tank.team in teams and dealer.chance(share):
            threaten(dealer, position, tank)


def threaten(dealer, position, tank):
    tank.armor, tank.shield, tank.spawn_shield = min(tank.armor, 30), 0, 0
    dealer.add_shell_at(position, tank.box, team=1 - tank.team)


def besiege(dealer, position):
    """Wear the solid bases down, and put shells on their way to them."""
    full = position.rules.base_armor
    weak = dealer.chance(0.3)
    for team, base in enumerate(position.solid_bases()):
        position.base_armor[team] = dealer.randint(1, 30 if weak else full)
        for _ in range(dealer.choice([0, 1, 2, 4])):
            dealer.add_shell_at(position, base, team=dealer.choice([team, 1 - team, 1 - team]))
    if position.objective == "siege":
        for tank in position.tanks:
            tank.points = full - position.base_armor[1 - tank.team]
        if position.rules.points_to_win:
            target = max(tank.points for tank in position.tanks) + dealer.choice([1, 40, 100])
            position.rules = position.rules.model_copy(update={"points_to_win": target})


def deal_flags(dealer, position):
    """Put the bases and flags among the tanks, with waits and returns that are nearly up."""

    def by_a_tank(grain):
        return dealer.near(dealer.choice(position.tanks).place, 20, 16, grain)[:2]

    points = tuple(by_a_tank(8) for _ in range(dealer.choice([1, 2, 4, 8])))
    bases = (by_a_tank(8), by_a_tank(8))
    position.arena = replace(position.arena, bases=bases, flag_points=points)
    free = [seat for seat, tank in enumerate(position.tanks) if tank.alive]
    dealer.shuffle(free)
    for point in points:
        if free and dealer.chance(0.3):
            carrier = free.pop()
            flag = Flag(*position.tanks[carrier].place, carrier)
            if dealer.chance(0.4) or position.touches(flag.box, WATER):
                threaten(dealer, position, position.tanks[carrier])
        elif dealer.chance(0.4):
            flag = Flag(*by_a_tank(1), returns=dealer.sometimes(1, RETURN))
        else:
            flag = Flag(*point)
        position.flags.append(flag)
    in_step = dealer.chance(0.3)
    for flag in position.flags:
        present = [seat for seat in free if position.tanks[seat].box.overlaps(flag.box)]
        if flag.carrier is None and present and dealer.chance(0.8):
            flag.taker = dealer.choice(present)
            flag.waited = WAIT - (1 if in_step else dealer.sometimes(1, WAIT - 1))
