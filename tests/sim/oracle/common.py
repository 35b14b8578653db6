"""What every stage uses."""

from collections import Counter, defaultdict

from tests.sim.position import STEPS

SECOND = 15
SIDES = {
    "up": ("left", "right"),
    "down": ("left", "right"),
    "left": ("up", "down"),
    "right": ("up", "down"),
}
EFFECTS = ("spawn_shield", "shield", "flight", "haste", "frozen")


def ticks(seconds):
    return round(seconds * SECOND)


def take_stride(mover, pace):
    stride, mover.carry = divmod(mover.carry + pace, 100)
    return stride


def all_best(candidates, merit):
    best = max(map(merit, candidates), default=None)
    return [candidate for candidate in candidates if merit(candidate) == best]


class Tick:
    """What the stages of one tick share. `seen` counts the rules that came into play."""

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

    def note(self, rule, applies=True):
        if applies:
            self.seen[rule] += 1

    def happens(self, question, percent):
        return percent > 0 and self.choose(question, [False, True])

    def team(self, number):
        return [tank for tank in self.tanks if tank.team == number]

    def rivals(self, team):
        return [tank for tank in self.tanks if tank.team != team]

    def score(self, team, at_the_cost_of, points=1):
        for tank in self.team(team):
            tank.points += points
            tank.events["points_won"] += points
        for tank in at_the_cost_of:
            tank.events["points_lost"] += points
