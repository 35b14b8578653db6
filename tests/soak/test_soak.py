import gc
import tracemalloc

import pytest

import tankarena
from tests.soak.inspector import FAULTS, Inspector
from tests.soak.stints import play_stint


def test_a_short_soak_of_every_scenario_under_random_options():
    stints = [play_stint(0, number, battles=32, steps=500) for number in range(32)]
    assert sum(stint["episodes"] for stint in stints) > 1000


def test_memory_stays_flat_over_many_episodes():
    env = tankarena.BatchEnv("Duel", 64, opponent=["hunter", "learned"], rules={"duration": 1})
    env.record(last=8)
    env.reset(seed=0)
    actions, used = env.action_space.sample(), []
    tracemalloc.start()
    for _ in range(2):
        for _ in range(800):
            env.step(actions)
        gc.collect()
        used.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert used[1] - used[0] < 20_000  # bytes, over 3,200 episodes


@pytest.mark.parametrize(
    ("table", "column", "change", "fault"),
    [
        ("tanks", "x", 300, 1),
        ("terrain", "solid", 2**64 - 1, 2),
        ("tanks", "armor", 500, 4),
        ("tanks", "shells", 1, 5),
        ("tanks", "points", 1, 7),
        ("events", "win", 1, 8),
        ("tanks", "carrying", 1, 9),
    ],
)
def test_the_inspector_notices(table, column, change, fault):
    env = tankarena.BatchEnv("Flags", 2)
    env.reset(seed=0)
    inspector = Inspector(env)
    inspector.check()
    env._episodes.battles()[table][column][1] = change
    with pytest.raises(AssertionError, match=f"slot 1.*{FAULTS[fault]}"):
        inspector.check()
