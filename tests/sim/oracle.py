"""One tick, written from docs/rules.md to be plainly right and with no care for speed.

It shares no logic and no numbers with the simulator. Whatever the rules leave to chance it asks of
`choose(question, options)`, so it does not care how or in what order the simulator draws.
"""

import itertools
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from fractions import Fraction

from tests.sim.position import (
    BONUS_CLASSES,
    BRICK,
    BUSH,
    FIRE,
    ICE,
    SAND,
    STEEL,
    STEPS,
    STOPS_SHELLS,
    USE,
    WALL,
    WATER,
    Bonus,
    Box,
    Shell,
    Tank,
)

SECOND = 15
SIDES = {
    "up": ("left", "right"),
    "down": ("left", "right"),
    "left": ("up", "down"),
    "right": ("up", "down"),
}
EFFECT_SECONDS = {"shield": 5, "flight": 8, "haste": 8, "freeze": 2}
EFFECTS = ("spawn_shield", "shield", "flight", "haste", "frozen")
BONUS_WAIT_SECONDS = {"automatic": (20, 30), "activated": (15, 20)}
BONUS_STAY_SECONDS = {"automatic": 10, "activated": 10, "experience": 30}


def ticks(seconds):
    return round(seconds * SECOND)


def take_stride(mover, pace):
    stride, mover.carry = divmod(mover.carry + pace, 100)
    return stride


def sweep(box, direction, limit, is_blocked):
    """Return how many cells, up to `limit`, a box can go before it would be blocked."""
    for cells in range(limit):
        if is_blocked(box.moved(direction, cells + 1)):
            return cells
    return limit


def bonus_kinds(bonus_class, rules):
    rebirth = ["rebirth"] if rules.rebirth and rules.lives else []
    return {
        "automatic": ["repair", "star", *rebirth],
        "activated": list(EFFECT_SECONDS),
        "experience": ["experience"],
    }[bonus_class]


def is_hidden(position, tank):
    return (
        tank.alive
        and position.area(tank.box, BUSH) == 16 * 16
        and not tank.exposed
        and all(
            tank.box.squared_distance(enemy.box) > 24**2 for enemy in position.living_enemies(tank)
        )
    )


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


class Tick:
    """Plays one tick on a copy of a position. `seen` counts the rules that came into play."""

    def __init__(self, position, actions, choose):
        self.position = position.copy()
        self.tanks, self.rules = self.position.tanks, position.rules
        self.choose = choose
        self.seen = Counter()
        self.orders = [
            (seat, tank, [None, *STEPS][action % 5], action - action % 5)
            for seat, (tank, action) in enumerate(zip(self.tanks, actions, strict=True))
            if tank.alive
        ]
        self.attackers = defaultdict(set)  # seats, by the `id` of the tank that they damaged

    def play(self):
        for tank in self.tanks:
            tank.events.clear()
        self.use_bonuses()
        self.move()
        self.fire()
        self.fly_shells()
        self.destroy()
        self.pick_up()
        self.count_down()
        self.spawn_tanks()
        self.spawn_bonuses()
        self.hide()
        self.judge()
        self.position.shells.sort()
        return self.position

    def note(self, rule, applies=True):
        if applies:
            self.seen[rule] += 1

    def happens(self, question, percent):
        return percent > 0 and self.choose(question, [False, True])

    def team(self, number):
        return [tank for tank in self.tanks if tank.team == number]

    def use_bonuses(self):
        for _, tank, _, trigger in self.orders:
            if trigger != USE or tank.held is None:
                continue
            kind, tank.held = tank.held, None
            time = ticks(EFFECT_SECONDS[kind]) + ticks(tank.model.bonus_time)
            self.note(f"use {kind}")
            if kind == "freeze":
                for enemy in self.position.living_enemies(tank):
                    self.note("longer freeze kept", enemy.frozen > time)
                    enemy.frozen = max(enemy.frozen, time)
            else:
                setattr(tank, kind, time)

    def move(self):
        movers = [tank for _, tank, _, _ in self.orders]
        goals = [self.steer(tank, direction) for _, tank, direction, _ in self.orders]
        for tank, goal in zip(movers, goals, strict=True):
            if sum(goal.overlaps(other) for other in goals) > 1:
                self.note("clash")
            else:
                tank.x, tank.y = goal.x, goal.y

    def steer(self, tank, direction):
        """Turn a tank, and return where it would end up if the others stood still."""
        tank.facing = direction or tank.facing
        if tank.frozen:
            self.note("frozen", direction)
            tank.glide = 0
            return tank.box
        if direction:
            tank.glide = 16
            stride = take_stride(tank, self.pace(tank))
            if sidestep := self.find_sidestep(tank):
                direction, shift = sidestep
                self.note("sidestep")
                self.note("widest sidestep", shift == 6)
                stride = min(stride, shift)
            return self.drive(tank, direction, stride)
        if tank.glide and self.is_on(tank, ICE):
            self.note("glide")
            stride = min(take_stride(tank, self.pace(tank)), tank.glide)
            tank.glide -= stride
            return self.drive(tank, tank.facing, stride)
        tank.glide = 0
        return tank.box

    def is_on(self, tank, glyph):
        return self.position.area(tank.box, glyph) > 16 * 16 / 2

    def pace(self, tank):
        pace = Fraction(3 * tank.model.speed)
        if tank.haste:
            self.note("haste")
            pace *= Fraction("1.4")
        if self.is_on(tank, SAND):
            self.note("flight over sand" if tank.flight else "sand")
            pace *= 1 if tank.flight else Fraction("0.8")
        return int(pace)

    def bars(self, tank, box):
        return self.position.touches(box, STOPS_SHELLS if tank.flight else STOPS_SHELLS + WATER)

    def find_sidestep(self, tank):
        if not self.bars(tank, tank.box.moved(tank.facing, 1)):
            return None
        for side in SIDES[tank.facing]:
            for shift in range(1, 7):
                shifted = tank.box.moved(side, shift)
                if self.bars(tank, shifted):
                    break
                if not self.bars(tank, shifted.moved(tank.facing, 1)):
                    return side, shift
        return None

    def drive(self, tank, direction, stride):
        others = [other.box for other in self.position.living() if other is not tank]
        room = sweep(tank.box, direction, stride, lambda box: self.bars(tank, box))
        cells = sweep(tank.box, direction, room, lambda box: any(map(box.overlaps, others)))
        self.note("stopped by terrain", room < stride)
        self.note("stopped by a tank", cells < room)
        return tank.box.moved(direction, cells)

    def fire(self):
        for seat, tank, _, trigger in self.orders:
            in_flight = sum(shell.owner == seat for shell in self.position.shells)
            if trigger != FIRE or tank.reload or in_flight >= (2 if tank.stars >= 2 else 1):
                continue
            lucky = self.happens(("luck", seat), tank.model.luck)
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
            self.position.shells.append(shell)
            self.note("luck", lucky)
            self.note("second shell", in_flight)
            tank.events["shots"] += 1
            tank.reload = ticks(self.rules.reload)
            tank.spawn_shield = 0
            tank.exposed = SECOND + 1  # this tick's countdown is still to come

    def fly_shells(self):
        flights = [self.aim(shell) for shell in self.position.shells]
        intercepted = self.intercept(flights)
        self.position.shells = []
        blasted = set()
        for flight in flights:
            if flight in intercepted:
                continue
            shell = flight.shell
            shell.x, shell.y, _ = shell.box.moved(shell.facing, flight.gap)
            if flight.gap == flight.stride:
                self.position.shells.append(shell)
            self.note("two tanks struck", len(flight.struck_tanks) > 1)
            self.note("tank and terrain struck", flight.struck_tanks and flight.strikes_terrain)
            for tank in flight.struck_tanks:
                self.strike(shell, tank)
            if flight.strikes_terrain and (pieces := self.blast(shell)):
                self.note("blasts overlap", pieces & blasted)
                self.tanks[shell.owner].events["pieces_destroyed"] += len(pieces)
                blasted |= pieces
        self.position.broken |= blasted

    def aim(self, shell):
        owner = self.tanks[shell.owner]
        stride = take_stride(shell, shell.speed)
        targets = [tank for tank in self.position.living() if tank is not owner]
        for gap in range(stride):
            here, ahead = shell.box.moved(shell.facing, gap), shell.box.moved(shell.facing, gap + 1)
            tanks = [t for t in targets if here.overlaps(t.box) or ahead.overlaps(t.box)]
            terrain = self.position.touches(ahead, STOPS_SHELLS)
            if tanks or terrain:
                self.note("shell inside a hull", any(here.overlaps(tank.box) for tank in tanks))
                return Flight(shell, owner.team, stride, gap, tanks, terrain)
        return Flight(shell, owner.team, stride, stride, [], False)

    def intercept(self, flights):
        meetings = defaultdict(list)
        for first, second in itertools.combinations(flights, 2):
            if (time := meeting_time(first, second)) is None:
                continue
            first_strike = min(first.ends_at, second.ends_at)
            self.note("teammates' shells cross", first.team == second.team)
            self.note("meeting ties with a strike", time == first_strike)
            if first.team != second.team and time < first_strike:
                meetings[time].append({first, second})
        destroyed = set()
        for time in sorted(meetings):
            pairs = [pair for pair in meetings[time] if not pair & destroyed]
            self.note("meeting forestalled", len(pairs) < len(meetings[time]))
            self.note("three-way meeting", len(set().union(*pairs)) < 2 * len(pairs))
            for first, second in pairs:
                parallel = SIDES[first.shell.facing] == SIDES[second.shell.facing]
                self.note("meeting in line" if parallel else "meeting at right angles")
                self.note("overtaking", first.shell.facing == second.shell.facing)
                destroyed |= {first, second}
        return destroyed

    def strike(self, shell, tank):
        owner = self.tanks[shell.owner]
        friendly = owner.team == tank.team
        if tank.shield or tank.spawn_shield:
            self.note("shielded")
        elif friendly and not self.rules.friendly_fire:
            self.note("teammate unharmed")
        elif self.happens(("ricochet", self.tanks.index(tank)), tank.model.ricochet):
            self.note("ricochet")
        else:
            self.note("friendly fire" if friendly else "hit")
            self.note("hit by a destroyed tank", not owner.alive)
            tank.armor -= shell.damage
            tank.events["damage_taken"] += shell.damage
            if not friendly:
                self.attackers[id(tank)].add(shell.owner)
                owner.events["damage_dealt"] += shell.damage
                for teammate in self.team(owner.team):
                    teammate.team_damage += shell.damage

    def blast(self, shell):
        """Return the pieces cleared by a shell that stands against terrain."""
        dx, dy = STEPS[shell.facing]
        nose = Box(shell.x + 3 * (dx > 0) + dx, shell.y + 3 * (dy > 0) + dy, 1)
        across = "right" if dy else "down"
        lanes = {piece for cell in range(-6, 10) for piece in nose.moved(across, cell).pieces()}
        breakable = BRICK + STEEL if shell.breaks_steel else BRICK
        cleared = set()
        for column, row in lanes:
            for depth in range(shell.damage // 20):
                piece = (column + depth * dx, row + depth * dy)
                glyph = self.position.glyph(piece)
                if glyph in breakable:
                    self.note("steel broken" if glyph == STEEL else "brick broken")
                    cleared.add(piece)
                elif glyph in STEEL + WALL:
                    self.note("blast ended by steel" if glyph == STEEL else "blast ended by wall")
                    break
        return cleared

    def destroy(self):
        for tank in self.position.living():
            if tank.armor > 0:
                continue
            killers = [self.tanks[seat] for seat in self.attackers[id(tank)]]
            teams = {killer.team for killer in killers}
            self.note("kill" if killers else "destroyed by a teammate")
            self.note("kill shared within a team", len(killers) > len(teams))
            self.note("kill shared between teams", len(teams) > 1)
            for killer in killers:
                killer.events["kills"] += 1
            for team in teams:
                self.score(team, at_the_cost_of=self.team(tank.team))
            tank.events["deaths"] += 1
            tank.alive, tank.armor, tank.stars, tank.held = False, 0, 0, None
            for name in (*EFFECTS, "carry", "glide", "reload", "exposed"):
                setattr(tank, name, 0)
            tank.lives -= 1 if self.rules.lives else 0
            if tank.lives:
                tank.respawn = ticks(self.rules.respawn_delay) + 1  # as for `exposed`

    def score(self, team, at_the_cost_of):
        for tank in self.team(team):
            tank.points += 1
            tank.events["points_won"] += 1
        for tank in at_the_cost_of:
            tank.events["points_lost"] += 1

    def pick_up(self):
        for bonus_class, bonus in list(self.position.bonuses.items()):
            touching = [tank for tank in self.position.living() if tank.box.overlaps(bonus.box)]
            able = [tank for tank in touching if not (bonus_class == "activated" and tank.held)]
            nearest = all_best(able, lambda tank, at=bonus.box: -tank.box.squared_distance(at))
            self.note("slot full", len(able) < len(touching))
            self.note("contested pick-up", len(able) > len(nearest))
            self.note("tied pick-up", len(nearest) > 1)
            if len(nearest) == 1:
                self.award(nearest[0], bonus.kind)
                del self.position.bonuses[bonus_class]

    def award(self, tank, kind):
        self.note(f"take {kind}")
        tank.events["bonuses_taken"] += 1
        if kind == "repair":
            tank.armor = tank.model.armor
        elif kind == "star":
            tank.stars = min(tank.stars + 1, 3)
        elif kind == "rebirth":
            tank.lives += 1
        elif kind == "experience":
            rivals = [other for other in self.tanks if other.team != tank.team]
            self.score(tank.team, at_the_cost_of=[] if self.position.free_for_all else rivals)
        else:
            tank.held = kind

    def count_down(self):
        self.position.tick += 1
        for tank in self.tanks:
            stays_aloft = tank.flight == 1 and self.position.touches(tank.box, WATER)
            for timer in (*EFFECTS, "reload", "respawn", "exposed"):
                setattr(tank, timer, max(getattr(tank, timer) - 1, 0))
            if stays_aloft:
                self.note("flight prolonged")
                tank.flight = 1
        for bonus_class, bonus in list(self.position.bonuses.items()):
            self.position.bonuses[bonus_class] = replace(bonus, stays=bonus.stays - 1)
            if bonus.stays == 1:
                self.note("bonus expired")
                del self.position.bonuses[bonus_class]

    def spawn_tanks(self):
        drawn = {}
        for seat, tank in enumerate(self.tanks):
            is_due = not tank.alive and tank.lives and not tank.respawn
            if is_due and (points := self.spawn_options(tank)):
                drawn[seat] = self.choose(("spawn point", seat), points)
        for seat, point in drawn.items():
            tank = self.tanks[seat]
            if sum(point.overlaps(other) for other in drawn.values()) > 1:
                self.note("spawn back-off")
                tank.respawn = self.choose(("back-off", seat), [1, 2])
                continue
            tank.x, tank.y, tank.alive, tank.armor = point.x, point.y, True, tank.model.armor
            tank.facing = self.choose(("facing", seat), first_facings(*tank.place))
            tank.spawn_shield = ticks(self.rules.spawn_shield)
            self.note("spawn on the middle line", tank.y == 120)

    def spawn_options(self, tank):
        red, blue = self.position.arena.spawns
        points = red + blue if self.position.free_for_all else (red, blue)[tank.team]
        hulls = [other.box for other in self.position.living()]
        free = [Box(x, y, 16) for x, y in points if not any(map(Box(x, y, 16).overlaps, hulls))]
        enemies = [enemy.box for enemy in self.position.living_enemies(tank)]
        safe = [box for box in free if all(box.squared_distance(e) >= 51.2**2 for e in enemies)]
        self.note("safe spawn" if safe else "unsafe spawn" if free else "no free spawn")
        return safe or all_best(free, lambda box: min(map(box.squared_distance, enemies)))

    def spawn_bonuses(self):
        position = self.position
        for bonus_class in BONUS_CLASSES:
            if bonus_class not in position.due or position.tick < position.due[bonus_class]:
                continue
            x, y = self.choose(("bonus point", bonus_class), position.arena.bonus_points)
            if any(Box(x, y, 16).overlaps(other.box) for other in position.bonuses.values()):
                self.note("bonus put off")
                position.due[bonus_class] = position.tick + 1
                continue
            self.note(f"{bonus_class} bonus appears")
            kind = self.choose(("bonus kind", bonus_class), bonus_kinds(bonus_class, self.rules))
            stays = ticks(BONUS_STAY_SECONDS[bonus_class])
            position.bonuses[bonus_class] = Bonus(kind, x, y, stays)
            del position.due[bonus_class]
            if bonus_class in BONUS_WAIT_SECONDS:
                first, last = (position.tick + ticks(s) for s in BONUS_WAIT_SECONDS[bonus_class])
                times = range(first, last + 1)
                position.due[bonus_class] = self.choose(("bonus time", bonus_class), times)

    def hide(self):
        for tank in self.tanks:
            tank.hidden = is_hidden(self.position, tank)
            if tank.alive and self.position.area(tank.box, BUSH) == 16 * 16:
                self.note("hidden" if tank.hidden else "exposed" if tank.exposed else "spotted")

    def judge(self):
        in_play = {tank.team for tank in self.tanks if tank.lives}
        target = self.rules.points_to_win
        endings = {
            "time is up": self.position.tick >= ticks(self.rules.duration),
            "points reached": target and any(tank.points >= target for tank in self.tanks),
            "one team left": len(in_play) == 1,
            "no team left": not in_play,
        }
        if not any(endings.values()):
            return
        self.position.over = True
        self.seen.update(ending for ending, applies in endings.items() if applies)
        tally = "points" if self.rules.ranking == "points" else "team_damage"
        made_it = {team for team in in_play if target and self.team(team)[0].points >= target}
        best = all_best(made_it or in_play, lambda team: getattr(self.team(team)[0], tally))
        top = best or {tank.team for tank in self.tanks if tank.events["deaths"]}
        for tank in self.tanks:
            outcome = "loss" if tank.team not in top else "win" if len(best) == 1 else "draw"
            self.note(outcome)
            tank.result = {"win": 1, "draw": 0, "loss": -1}[outcome]
            tank.events[outcome] = 1


def all_best(candidates, merit):
    best = max(map(merit, candidates), default=None)
    return [candidate for candidate in candidates if merit(candidate) == best]


def first_facings(x, y):
    """Return the ways that a new tank may face."""
    if y != 120:
        return ["down" if y < 120 else "up"]
    if x != 120:
        return ["right" if x < 120 else "left"]
    return list(STEPS)
