import numpy as np
import pytest

import tankarena
from tankarena.sim.describe import view_of
from tests.envs.helpers import KINDS_OF_OBSERVATION, battle_of, field_of, look, place

RULES = {"sight_radius": 50, "bonuses": False, "spawn_shield": 0}


def test_sight_is_each_tanks_own_and_ends_at_the_radius():
    env = tankarena.BatchEnv("Blitz", maps=field_of(), rules=RULES)
    env.reset(seed=0)
    for seat, (x, y) in enumerate([(100, 100), (130, 140), (100, 49)]):
        place(env, seat, x=x, y=y)
    visible = [env.feature_layout[f"tanks.{nth}.visible"] for nth in range(2)]
    assert look(env)[0][0][:, visible].sum(axis=1).tolist() == [1, 1, 0]


@pytest.mark.parametrize("observation", KINDS_OF_OBSERVATION)
@pytest.mark.parametrize(
    "teammate", ["wanderer", "sentry", "ambusher", "hunter", "veteran", "learned", "class"]
)
def test_nothing_out_of_sight_reaches_an_agent_or_a_bot(teammate, observation):
    def what_red_gets(action, **far_tank):
        views = []

        class Noter(tankarena.Agent):
            def act(self, view):
                views.append(view)
                return 0

        env = tankarena.BatchEnv(
            "Teams", team_sizes=(2, 1), maps=field_of(), rules=RULES, observation=observation,
            seats={"red_1": Noter if teammate == "class" else teammate},
        )  # fmt: skip
        env.reset(seed=0)
        place(env, 0, x=100, y=240)
        place(env, 1, x=140, y=240)
        place(env, 2, **far_tank)
        steps = [env.step([[0, action]]) for _ in range(12)]
        assert len(env.describe()["shells"]) >= (action == 5)
        return [obs[0, 0].tobytes() for obs, *_ in steps], env.describe()["tanks"][1], views

    assert what_red_gets(5, x=100, y=0, facing=2) == what_red_gets(
        0, x=230, y=30, armor=10, stars=2
    )


def test_a_view_has_no_wreck_that_is_out_of_sight():
    env = tankarena.BatchEnv("Blitz", maps=field_of(), rules=RULES)
    env.reset(seed=0)
    for seat, x in enumerate([0, 40, 60]):
        place(env, seat, x=x, y=0, alive=seat == 0)
    view = view_of(battle_of(env), env._episodes.lineup, 0)
    assert [tank["name"] for tank in view["tanks"]] == ["tank_0", "tank_1"]


def test_bots_still_find_each_other():
    result = tankarena.evaluate(
        "hunter", "Duel", "wanderer", episodes=100, rules={"sight_radius": 64}
    )
    assert result.wins > 80
    assert np.mean(result.matches["points"]) > 2
