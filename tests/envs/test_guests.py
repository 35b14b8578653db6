"""Users' own agents as Python classes, and bots' skills."""

import copy
import dataclasses
import functools
import json

import numpy as np
import pytest

import tankarena
from tests.envs.helpers import field_of, place, play_out

NO_ACTIONS = np.empty((1, 0), int)


class Charger(tankarena.Agent):
    def act(self, view):
        if not view["enemies"]:
            return tankarena.action()
        me, enemy = view["me"], view["enemies"][0]
        dx, dy = enemy["x"] - me["x"], enemy["y"] - me["y"]
        if abs(dx) > 6:
            return tankarena.action("right" if dx > 0 else "left")
        return tankarena.action("down" if dy > 0 else "up", "fire")


class Jitter(tankarena.Agent):
    def __init__(self):
        self.ticks = 0

    def act(self, view):
        self.ticks += 1
        return (self.rng.randrange(15) + self.ticks) % 15


def recorder(views):
    class Recorder(tankarena.Agent):
        def act(self, view):
            views.append((self, view))
            return 0

    return Recorder


@pytest.mark.parametrize(("side", "win"), [("red", 1), ("blue", -1)])
def test_one_class_plays_either_side_in_field_directions(side, win):
    env = tankarena.BatchEnv(
        "Duel", 3, maps=field_of(), rules={"points_to_win": 1}, seats={side: Charger, "all": "idle"}
    )
    assert (play_out(env)[0] == win).all()


def test_each_tank_gets_a_new_instance_for_each_episode():
    views = []
    env = tankarena.BatchEnv("Duel", 2, rules={"duration": 0.2}, seats={"all": recorder(views)})
    env.reset(seed=0)
    for _ in range(7):
        env.step(np.empty((2, 0), int))
    ticks = {}
    for agent, view in views:
        ticks.setdefault(agent, []).append(view["tick"])
    assert list(ticks.values()) == [[0, 1, 2]] * 8


def test_the_seed_settles_its_random_numbers_in_any_slot_and_a_copy_keeps_its_memory():
    one, three = (tankarena.BatchEnv("Duel", n, seats={"all": Jitter}) for n in (1, 3))
    one.reset(seed=2)
    three.reset(seed=0)
    for step in range(40):
        one = copy.deepcopy(one) if step == 20 else one
        one.step(NO_ACTIONS)
        three.step(np.empty((3, 0), int))
    assert one.describe() == three.describe(2) != three.describe(1)


def test_a_view_is_plain_data_without_what_is_hidden():
    def red_view(**hidden_tank):
        views, thicket = [], field_of((7, 7, "%"), (8, 7, "%"), (0, 12, "#"))
        env = tankarena.BatchEnv(
            "Teams", maps=thicket, seats={"all": "idle", "red_0": recorder(views)}
        )
        env.reset(seed=0)
        place(env, 0, x=0, y=224)
        place(env, 3, **hidden_tank)
        place(env, 4, held=hidden_tank.get("held", 0))
        env.step(NO_ACTIONS)
        return views[0][1]

    view = red_view(x=112, y=112)
    assert json.loads(json.dumps(view)) == red_view(x=125, y=112, armor=20, held=4)
    assert [tank["name"] for tank in view["allies"]] == ["red_1", "red_2"]
    assert [tank["name"] for tank in view["enemies"]] == ["blue_1", "blue_2"]
    assert (view["me"]["name"], view["me"]["room"]["up"]) == ("red_0", 16)
    assert view["terrain"][24].startswith("##.")


class Dice(tankarena.Agent):
    def __init__(self, sides, log):
        self.sides, self.log = sides, log

    def act(self, view):
        self.log.append(self.rng.random())
        return self.rng.randrange(self.sides)


def test_random_numbers_differ_for_each_seat_and_slot_and_repeat_after_a_restore():
    log = []
    env = tankarena.BatchEnv("Teams", 4, seats={"all": functools.partial(Dice, 10, log)})
    env.reset(seed=0)
    env.step(np.empty((4, 0), int))
    saved = env.snapshot()
    for _ in range(2):
        env.restore(saved)
        env.step(np.empty((4, 0), int))
    assert len(set(log)) == 2 * 24
    assert log[24:48] == log[48:]


def test_policies_that_compare_equal_keep_their_own_seats():
    @dataclasses.dataclass
    class Constant:
        weights: np.ndarray

        def __call__(self, obs):
            return np.full(len(obs), self.weights[0])

    seats = {"red": Constant(np.array([5, 5])), "blue": Constant(np.array([0, 0]))}
    env = tankarena.BatchEnv("Duel", maps=field_of(), seats=seats)
    env.reset(seed=0)
    env.step(NO_ACTIONS)
    assert [shell["owner"] for shell in env.describe()["shells"]] == ["red_0"]


class Crasher(tankarena.Agent):
    def act(self, view):
        return view["nothing"]


class Mumbler(tankarena.Agent):
    def act(self, view):
        return "up"


def crashing_policy(obs):
    return 1 / 0


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        (Crasher, "'Crasher' in blue_0 failed: KeyError: 'nothing'"),
        (Mumbler, "'Mumbler' in blue_0 failed: .* not 'up'"),
        (crashing_policy, "'crashing_policy' in blue_0 failed: ZeroDivisionError"),
    ],
)
def test_an_agent_that_fails_is_named_and_changes_nothing(agent, message):
    env = tankarena.BatchEnv("Duel", opponent=agent)
    env.reset(seed=0)
    before = env.snapshot()
    with pytest.raises(tankarena.AgentError, match=message):
        env.step([[1]])
    assert env.snapshot() == before


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        (Charger(), "Give the class Charger"),
        (dict, "must subclass tankarena.Agent"),
        (tankarena.Agent, "needs an act"),
        (3, "not 3"),
        ("hunter@2", "from 0 to 1, not 2"),
        ("hunter@nan", "from 0 to 1, not nan"),
        ("hunter@high", "hunter@0.5"),
    ],
)
def test_what_cannot_drive(agent, message):
    with pytest.raises(ValueError, match=message):
        tankarena.BatchEnv("Duel", opponent=agent)


def test_a_skill_can_be_changed_while_playing():
    def trace(env):
        env.reset(seed=0)
        for _ in range(200):
            env.step(NO_ACTIONS)
        return env.describe()

    env = tankarena.BatchEnv("Duel", seats={"all": "hunter"})
    usual = trace(env)
    env.set_skill({"blue": 0.3})
    weaker = tankarena.BatchEnv(
        "Duel", seats={"red": "hunter", "blue": tankarena.Bot("hunter", 0.3)}
    )
    assert trace(env) == trace(copy.deepcopy(env)) == trace(weaker) != usual
    env.set_skill(1)
    assert trace(env) == usual
    with pytest.raises(ValueError, match="No bot"):
        tankarena.BatchEnv("Duel").set_skill(0.5)
