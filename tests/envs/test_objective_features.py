"""What seats are shown of bases and flags."""

import numpy as np
import pytest

import tankarena
from tests.envs.helpers import battle_of, field_of, lively, look, place

BASES = {"red": [7, 15], "blue": [3, 0]}


def plain_objectives(state, seat, full_armor):
    """What a seat should see, worked out from the description."""
    me, tanks = state["tanks"][seat], {tank["name"]: tank for tank in state["tanks"]}
    sign = -1 if me["team"] == "blue" else 1

    def offset(thing):
        return [(thing[axis] - me[axis]) * sign / 256 for axis in "xy"]

    seen = {f"bases.{side}.{key}": 0 for side in ("own", "enemy") for key in ("armor", "dx", "dy")}
    for base in state["bases"]:
        name = "bases.own" if base["team"] == me["team"] else "bases.enemy"
        seen[f"{name}.armor"] = (base["armor"] or 0) / full_armor
        seen[f"{name}.dx"], seen[f"{name}.dy"] = offset(base)
    flags = sorted(state["flags"], key=lambda flag: (sum(map(abs, offset(flag))), *offset(flag)))
    for nth in range(3 if flags else 0):
        seen[f"flags.{nth}.present"] = nth < len(flags)
    for nth, flag in enumerate(flags[:3]):
        carrier, taker = tanks.get(flag["carrier"]), tanks.get(flag["taker"], me)
        side = 1 if taker["team"] == me["team"] else 0 if taker["hidden"] else -1
        values = dict(zip(("dx", "dy"), offset(flag), strict=True))
        values |= {"waited": side * flag["waited"] / 30, "returns": flag["returns"] / 150}
        values["with_self"] = carrier is me
        values["with_ally"] = carrier not in (None, me) and carrier["team"] == me["team"]
        values["with_enemy"] = carrier is not None and carrier["team"] != me["team"]
        seen |= {f"flags.{nth}.{key}": value for key, value in values.items()}
    return seen


FIVE_FLAGS = field_of(bases=BASES, flags=[[1, 7], [4, 9], [7.5, 7.5], [11, 6], [14, 8]])


@pytest.mark.parametrize(
    ("scenario", "maps"),
    [("Siege", "train"), ("Arcade", "train"), ("Flags", "train"), ("Flags", FIVE_FLAGS)],
)
def test_features_and_state_match_the_description(scenario, maps):
    for env, obs in lively(scenario, 1, maps=maps):
        described = env.describe()
        for seat in range(len(env.agents)):
            expected = plain_objectives(described, seat, env.rules.base_armor)
            found = {name: obs[0, seat, env.feature_layout[name]] for name in expected}
            assert found == pytest.approx({k: float(v) for k, v in expected.items()}, abs=1e-6)
        state = dict(zip(env.state_layout, env.state()[0] * 256, strict=True))
        things = {f"bases.{base['team']}": base for base in described["bases"]}
        things |= {f"flags.{nth}": flag for nth, flag in enumerate(described["flags"])}
        things |= {tank["name"]: tank for tank in described["tanks"]}
        for name, thing in things.items():
            assert state.get(f"{name}.dy", state.get(f"{name}.y")) == thing["y"]


def test_every_objective_feature_varies():
    varied, names = set(), set()
    for scenario, maps in (("Siege", "train"), ("Flags", ["train", *[FIVE_FLAGS] * 500])):
        runs = list(lively(scenario, 64, maps=maps))
        spread = np.ptp(np.concatenate([obs for _, obs in runs]), axis=(0, 1))
        layout = runs[0][0].feature_layout
        names |= {name for name in layout if name.startswith(("bases", "flags"))}
        varied |= {name for name, index in layout.items() if spread[index]}
    # There is always a flag, and a carrier's own is the nearest.
    assert names - varied == {"flags.0.present", "flags.1.with_self", "flags.2.with_self"}


@pytest.mark.parametrize("seat", [0, 3])
@pytest.mark.parametrize(
    ("x", "y", "facing", "hits"),
    [(48, 40, 0, True), (57, 16, 0, True), (58, 16, 0, False), (48, 40, 2, False),
     (90, 5, 3, True), (48, 120, 0, False)],
)  # fmt: skip
def test_a_base_is_in_sights_when_a_shot_would_hit_it(seat, x, y, facing, hits):
    spawns = {"red": [[0, 15], [5, 15], [10, 15]], "blue": [[15, 2], [13, 2], [11, 2]]}
    field = field_of((3, 5, "#"), bases=BASES, spawns=spawns)
    env = tankarena.BatchEnv("Siege", maps=field, rules={"friendly_fire": True})
    env.reset(seed=0)
    place(env, seat, x=x, y=y, facing=facing)
    name = "bases.enemy.in_sights" if seat == 0 else "bases.own.in_sights"
    assert look(env)[0][0, seat, env.feature_layout[name]] == hits
    for step in range(15):
        env.step(np.eye(6, dtype=int)[None, seat] * 5 * (step == 0))
    assert (env.describe()["bases"][1]["armor"] < 600) == hits


def test_a_wait_does_not_give_a_hidden_tank_away():
    env = tankarena.BatchEnv("Flags", maps=field_of((7, 7, "%"), bases=BASES, flags=[[7, 7]]))
    env.reset(seed=0)
    place(env, 3, x=112, y=112)
    for _ in range(15):
        obs = env.step(np.zeros((1, 6), int))[0]
    assert battle_of(env).tanks[3].hidden
    assert obs[0, :, env.feature_layout["flags.0.waited"]].tolist() == [0] * 3 + [0.5] * 3
    assert env.state()[0, env.state_layout["flags.0.waited"]] == -0.5
