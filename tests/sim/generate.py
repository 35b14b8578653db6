"""Seeded positions, far more crowded and eventful than play would make them."""

import itertools
import random
from dataclasses import replace

from tankarena.sim.rules import Rules, TankClass
from tests.sim import stakes
from tests.sim.oracle.bonuses import EFFECT_SECONDS, bonus_kinds
from tests.sim.oracle.common import ticks
from tests.sim.oracle.hiding import is_hidden
from tests.sim.position import (
    BLUE,
    BONUS_CLASSES,
    BRICK,
    FIRE,
    GROUND,
    HOLD,
    MISSIONS,
    RED,
    SOLID_BASES,
    STEEL,
    STEPS,
    STOPS_SHELLS,
    USE,
    WATER,
    Arena,
    Bonus,
    Box,
    Position,
    Shell,
    Tank,
)

PALETTES = (".~:-#@X%", "..###@", "####@@X.", "-.", "--#~", "::.~", "%%%%#", "~~.#", ".")


def could_be_in_flight(position, shell):
    across = shell.x if shell.facing in ("up", "down") else shell.y
    return (
        6 <= across <= 246  # where a gun can be
        and sum(other.owner == shell.owner for other in position.shells) < 2
        and not position.touches(shell.box, STOPS_SHELLS)
        and not any(shell.box.overlaps(other.box) for other in position.shells)
    )


class Dealer(random.Random):
    """Deals one position. All in it lies near one spot, which is often at an edge or corner."""

    def __init__(self, seed):
        super().__init__(seed)
        self.spot = [self.choice([0, 120, 240, self.randrange(0, 241, 8)]) for _ in "xy"]
        self.reach = self.choice([24, 32, 48])
        self.grain = self.choice([1, 1, 2, 4])  # a coarse one makes for ties

    def chance(self, probability):
        return self.random() < probability

    def sometimes(self, probability, longest):
        """Return a timer that is running with some probability, and then is often near its end."""
        return self.choice([1, 2, self.randint(1, longest)]) if self.chance(probability) else 0

    def near(self, spot, reach, side, grain):
        def coordinate(centre):
            return self.randrange(max(centre - reach, 0), min(centre + reach, 256 - side) + 1)

        return Box(*(coordinate(centre) // grain * grain for centre in spot), side)

    def rules(self):
        return Rules(
            duration=self.choice([20, 180]),
            points_to_win=self.choice([None, None, 3]),
            lives=self.choice([None, None, 1, 3]),
            ranking=self.choice(["points", "damage"]),
            reload=self.choice([0, 0.1, 0.4]),
            respawn_delay=self.choice([0, 0.1, 3]),
            spawn_shield=self.choice([0, 0.2, 3]),
            friendly_fire=self.chance(0.5),
            rebirth=self.chance(0.8),
            base_armor=self.choice([200, 600, 10_000]),
        )

    def model(self):
        return TankClass(
            speed=self.choice([80, 100, 130, self.randint(80, 130)]),
            armor=self.randint(80, 250),
            damage=self.choice([40, 80, self.randint(30, 80)]),
            shell_speed=self.choice([100, 120, self.randint(90, 120)]),
            ricochet=self.choice([0, 0, 0, 30]),
            luck=self.choice([0, 0, 0, 30]),
            bonus_time=self.choice([0, 0.6, 5]),
        )

    def teams(self, objective):
        """Return (red, blue) seats, or the size of a free-for-all."""
        seats = self.choice([2, 3, 4, 5, 6, 7, 8, 8])
        red = self.randint(1, seats - 1)
        return seats if objective == "kills" and self.chance(0.7) else (red, seats - red)

    def glyphs(self, clearings):
        palette, patch = self.choice(PALETTES), self.choice([1, 1, 2, 4])
        patches = [self.choices(palette, k=32) for _ in range(32)]
        rows = [[patches[y // patch][x // patch] for x in range(32)] for y in range(32)]
        for box in clearings:
            for column, row in box.pieces():
                if rows[row // 2][column // 2] in STOPS_SHELLS + WATER:
                    rows[row // 2][column // 2] = GROUND
        return tuple("".join(row) for row in rows)

    def chips(self, glyphs):
        share = self.choice([0, 0.2, 0.6])
        x, y = (centre // 4 for centre in self.spot)
        nearby = itertools.product(*(range(max(c - 12, 0), min(c + 16, 64)) for c in (x, y)))
        return {
            (column, row)
            for column, row in nearby
            if glyphs[row // 2][column // 2] in BRICK + STEEL and self.chance(share)
        }

    def sites(self, count, avoiding):
        return tuple(hull[:2] for hull in self.hulls(count, 2 * self.reach, 8, avoiding))

    def hulls(self, count, reach, grain, avoiding=()):
        """Return boxes that overlap neither each other nor those to avoid."""
        hulls = []
        while len(hulls) < count:
            hull = self.near(self.spot, reach, 16, grain)
            if any(map(hull.overlaps, [*hulls, *avoiding])):
                reach += self.chance(0.25)  # or a corner might never have room for them all
            else:
                hulls.append(hull)
        return hulls

    def arena(self, solid_bases):
        spawns = self.sites(self.randint(2, 6), solid_bases)
        red = self.randint(1, len(spawns) - 1)
        return Arena(
            self.glyphs(clearings=[Box(x, y, 16) for x, y in spawns]),
            (spawns[:red], spawns[red:]),
            self.sites(3, solid_bases),
            bases=tuple(base[:2] for base in solid_bases),
        ).with_solid_bases()

    def tank(self, hull, team, rules):
        model = self.model()
        tank = Tank(hull.x, hull.y, self.choice(list(STEPS)), team, model)
        tank.lives = self.randint(1, rules.lives or 1)
        if self.chance(0.15):
            tank.alive, tank.armor, tank.respawn = False, 0, self.sometimes(0.8, 45)
            tank.lives -= 1 if rules.lives else 0
            return tank
        tank.armor = self.choice([1, 40, model.armor, self.randint(1, model.armor)])
        tank.stars = self.randint(0, 3)
        tank.held = self.choice([None, None, None, *EFFECT_SECONDS])
        tank.carry = self.choice([0, self.randrange(100)])
        tank.glide = self.sometimes(0.6, 16)
        tank.reload = self.sometimes(0.2, 6)
        tank.exposed = self.sometimes(0.2, 14)
        tank.spawn_shield, tank.shield = self.sometimes(0.1, 45), self.sometimes(0.1, 150)
        tank.flight, tank.haste = self.sometimes(0.25, 195), self.sometimes(0.25, 195)
        tank.frozen = self.sometimes(0.1, 105)
        return tank

    def make_room(self, position, tank):
        """Break the brick and steel under a tank, or flood the ground under a flying one."""
        rows = [list(row) for row in position.arena.glyphs]
        for column, row in tank.box.pieces():
            glyph = rows[row // 2][column // 2]
            if glyph in BRICK + STEEL:
                position.broken |= {(column, row)}
            elif glyph in STOPS_SHELLS or (glyph == WATER and not tank.flight):
                rows[row // 2][column // 2] = GROUND
        glyphs = tuple("".join(row) for row in rows)
        position.arena = replace(position.arena, glyphs=glyphs)

    def add_shells(self, position):
        """Aim most shells at one crossing or one tank, so that they meet or strike together."""
        victim = self.choice(position.tanks)
        crossing = self.near(self.spot, self.reach, 4, self.grain)
        target = self.choice([crossing, crossing, Box(victim.x + 6, victim.y + 6, 4)])
        share = self.choice([0.2, 0.6, 0.9])
        is_salvo = self.chance(0.4)  # at one speed and one range, to arrive at the same moment
        salvo_range = self.choice([6, 8, 12])
        for owner in 2 * list(range(len(position.tanks))):
            facing = self.choice(list(STEPS))
            aim = self.near(target[:2], self.choice([0, 0, 4, 24]), 4, grain=1)
            box = aim.moved(facing, -(salvo_range if is_salvo else self.randrange(24)))
            shell = Shell(owner, box.x, box.y, facing, damage=self.randint(30, 160))
            shell.breaks_steel = self.chance(0.3)
            if not is_salvo:
                shell.speed, shell.carry = self.randint(720, 1440), self.randrange(100)
            if self.chance(share) and could_be_in_flight(position, shell):
                position.shells.append(shell)

    def add_shell_at(self, position, box, team):
        """Try to put one of a team's shells just short of a box, often in line with a corner."""
        owners = [seat for seat, tank in enumerate(position.tanks) if tank.team == team]
        for _ in range(4):
            facing = self.choice(list(STEPS))
            across = self.choice([-4, -3, 15, 16, *self.choices(range(-2, 15), k=4)])
            along = -4 - self.randrange(8) if facing in ("right", "down") else self.randint(16, 23)
            dx, dy = (across, along) if facing in ("up", "down") else (along, across)
            shell = Shell(self.choice(owners), box.x + dx, box.y + dy, facing)
            shell.damage, shell.breaks_steel = self.randint(30, 160), self.chance(0.3)
            if could_be_in_flight(position, shell):
                position.shells.append(shell)
                return

    def add_bonuses(self, position):
        for bonus_class in BONUS_CLASSES:
            if bonus_class == "experience" and position.objective != "kills":
                continue
            if self.chance(0.3):
                position.due[bonus_class] = position.tick + self.randint(1, 4)
            elif self.chance(0.7):
                kind = self.choice(bonus_kinds(bonus_class, position.rules))
                first, second = self.sample(position.tanks, 2)
                between = ((first.x + second.x) // 2, (first.y + second.y) // 2)
                x, y, _ = self.near(between, self.choice([0, 0, 16]), 16, 1)
                position.bonuses[bonus_class] = Bonus(kind, x, y, self.sometimes(1, 150))

    def position(self, objective):
        rules, sizes = self.rules(), self.teams(objective)
        free_for_all = isinstance(sizes, int)
        teams = list(range(sizes)) if free_for_all else [RED] * sizes[0] + [BLUE] * sizes[1]
        bases = self.hulls(SOLID_BASES.get(objective, 0), self.reach // 2, grain=8)
        arena, hulls = self.arena(bases), self.hulls(len(teams), self.reach, self.grain, bases)
        position = Position(
            arena,
            rules,
            free_for_all,
            [self.tank(hull, team, rules) for hull, team in zip(hulls, teams, strict=True)],
            broken=frozenset(self.chips(arena.glyphs)),
            objective=objective,
            base_armor=[rules.base_armor for _ in bases],
            tick=ticks(rules.duration) - self.choice([1, 3, *[200] * 10]),
        )
        for tank in position.tanks[0], position.tanks[-1]:  # so that two teams are in play
            tank.lives = max(tank.lives, 1)
        if objective in MISSIONS:
            stakes.deal_foes(self, position)
        tallies = [(self.randint(0, 2), self.choice([0, 40, 80])) for _ in teams]
        for tank in position.tanks:
            tank.points, tank.team_damage = tallies[tank.team]
            self.make_room(position, tank)
        stakes.besiege(self, position)
        if objective == "flags":
            stakes.deal_flags(self, position)
        if objective in MISSIONS:
            stakes.threaten_foes(self, position)
        for tank in position.tanks:
            tank.hidden = is_hidden(position, tank)
        self.add_shells(position)
        position.shells.sort()
        self.add_bonuses(position)
        return position

    def actions(self, position):
        """Mostly keep going, as a player would."""
        return [
            self.choice([0, 1 + list(STEPS).index(tank.facing), self.randrange(5)])
            + self.choice([HOLD, HOLD, FIRE, FIRE, USE])
            for tank in position.tanks
        ]
