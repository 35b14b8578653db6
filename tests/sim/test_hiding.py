import pytest

from tests.sim.position import FIRE, HOLD
from tests.sim.scenes import blue, history, play, red, scene

THICKET = ["%%"] * 2


@pytest.mark.parametrize(
    ("tanks", "hidden"),
    [
        pytest.param([red(0, 0), blue()], True, id="wholly under bush"),
        pytest.param([red(1, 0), blue()], False, id="one cell out"),
        pytest.param([red(0, 0), blue(24, 0)], False, id="enemy at 24 cells"),
        pytest.param([red(0, 0), blue(24, 1)], True, id="enemy just beyond"),
        pytest.param([red(0, 0), red(16, 0), blue()], True, id="teammate close by"),
    ],
)
def test_who_is_hidden(tanks, hidden):
    assert play(scene(*tanks, terrain=THICKET)).tanks[0].hidden == hidden


def test_a_shot_gives_a_tank_away_for_a_second():
    fired = play(scene(red(0, 0), blue(), terrain=THICKET), FIRE)
    ticks = [fired, *history(fired, HOLD, ticks=15)]
    assert [after.tanks[0].hidden for after in ticks] == [False] * 15 + [True]
