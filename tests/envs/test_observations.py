import numpy as np
import pytest

import tankarena
from tankarena.jit import members
from tankarena.maps.terrain import KINDS
from tankarena.sim.terrain import standing_pieces
from tests.envs.helpers import (
    KINDS_OF_OBSERVATION,
    SCENARIOS,
    battle_of,
    field_of,
    in_range,
    lively,
    look,
    place,
    random_actions,
    sees,
)

UNITS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
CLASSES = {"repair": 0, "star": 0, "rebirth": 0, "experience": 2}
VARIED_RULES = [
    {},
    {"tanks": "legendary", "lives": 7, "spawn_shield": 60, "friendly_fire": True},
    {"reload": 0, "respawn_delay": 0, "spawn_shield": 0, "ranking": "damage", "duration": 40},
    {"reload": 10, "respawn_delay": 60, "points_to_win": 1},
]


def plain_features(env, seat):
    """What a seat should see of its surroundings, worked out slowly from the description."""
    state, battle = env.describe(), battle_of(env)
    standing = standing_pieces(battle.terrain).repeat(4, 0).repeat(4, 1)
    kinds = np.array(KINDS)[battle.terrain.kinds].repeat(8, 0).repeat(8, 1)
    kinds[np.isin(kinds, ["brick", "steel"]) & ~standing] = "ground"
    me = state["tanks"][seat]
    sign = -1 if me["team"] == "blue" else 1
    x, y = (me["x"], me["y"]) if sign > 0 else (240 - me["x"], 240 - me["y"])
    kinds = np.pad(kinds[::sign, ::sign], 48, constant_values="wall")

    def offset(thing, size=16):
        return [(thing[axis] + size // 2 - me[axis] - 8) * sign for axis in "xy"]

    def cells(left, top, width, height):
        return kinds[48 + top : 48 + top + height, 48 + left : 48 + left + width]

    seen = {"own.x": x / 256, "own.y": y / 256, "own.armor": me["armor"] / 250}
    seen["own.time_left"] = 1 - state["tick"] / state["duration"]
    for row, column in np.ndindex(5, 5):
        square = cells(((x + 8) // 16 + column - 2) * 16, ((y + 8) // 16 + row - 2) * 16, 16, 16)
        share = {kind: (square == kind).mean() for kind in KINDS}
        name = f"terrain.{row}.{column}"
        seen[f"{name}.brick"] = share["brick"]
        seen[f"{name}.barrier"] = share["steel"] + share["wall"] - share["water"]
        seen[f"{name}.surface"] = share["bush"] - share["sand"] / 2 - share["ice"]

    others = state["tanks"][seat + 1 :] + state["tanks"][:seat]
    in_sight = [tank for tank in others if sees(env, me, tank)]
    others.sort(key=lambda tank: np.abs(offset(tank)).sum() if tank in in_sight else np.inf)
    others.sort(key=lambda tank: tank["team"] == me["team"])
    seen["aim.dx"], seen["aim.dy"] = (
        np.clip(offset(others[0]), -24, 24) / 24 * (others[0] in in_sight)
    )
    for nth, tank in enumerate(others):
        shown, (dx, dy) = tank in in_sight, offset(tank)
        values = {"visible": 1, "dx": dx / 256, "dy": dy / 256, "armor": tank["armor"] / 250}
        values |= {"facing_x": UNITS[tank["facing"]][0] * sign, "stars": tank["stars"] / 3}
        values |= {"reload": tank["reload"] / 6, "shield": tank["shield"] / 150}
        seen |= {f"tanks.{nth}.{key}": value * shown for key, value in values.items()}

    for bonus in state["bonuses"]:
        name = ["automatic", "activated", "experience"][CLASSES.get(bonus["kind"], 1)]
        seen[f"bonuses.on_field.{bonus['kind']}"] = 1
        seen[f"bonuses.{name}.dx"], seen[f"bonuses.{name}.dy"] = np.divide(offset(bonus), 256)

    team_of = {tank["name"]: tank["team"] for tank in state["tanks"]}
    coming = []
    for row, shell in zip(members(battle.shells.live), state["shells"], strict=True):
        (dx, dy), (ux, uy) = offset(shell, 4), np.multiply(UNITS[shell["facing"]], sign)
        if (
            team_of[shell["owner"]] != me["team"]
            and dx * ux + dy * uy < 10
            and in_range(env, dx, dy)
        ):
            coming.append((dx, dy, ux, uy, battle.shells[row]))
    coming.sort(key=lambda shell: abs(shell[0]) + abs(shell[1]))
    seen |= {f"shells.{nth}.{key}": 0 for nth in range(3) for key in ("dx", "dy", "vx", "vy")}
    for nth, (dx, dy, ux, uy, shell) in enumerate(coming[:3]):
        seen |= {f"shells.{nth}.dx": dx / 256, f"shells.{nth}.dy": dy / 256}
        seen[f"shells.{nth}.vx"] = ux * shell.speed / 1500
        seen[f"shells.{nth}.vy"] = uy * shell.speed / 1500

    for facing, (ux, uy) in UNITS.items() if me["alive"] else ():

        def front(distance, width, ux=ux, uy=uy):
            """The line of cells that lies `distance` beyond the hull."""
            left = x + {-1: -1 - distance, 0: 8 - width // 2, 1: 16 + distance}[ux]
            top = y + {-1: -1 - distance, 0: 8 - width // 2, 1: 16 + distance}[uy]
            return set(cells(left, top, 1 if ux else width, 1 if uy else width).flat)

        solid = {"brick", "steel", "wall"}
        blocking = solid if me["flight"] else solid | {"water"}
        room = next(d for d in range(256) if front(d, 16) & blocking)
        reach = next(d for d in range(256) if front(d, 4) & solid)
        in_line = [
            (dx * ux + dy * uy - 16, dy if ux else dx, tank["team"] == me["team"])
            for tank in in_sight
            for dx, dy in [offset(tank)]
            if abs(dy if ux else dx) < 10 and 0 <= dx * ux + dy * uy - 16 <= reach
        ]
        gap, aside, ally = min(in_line, default=(reach, 0, None))
        gaps = [
            flight
            for dx, dy, sx, sy, shell in coming
            if (sx, sy) == (-ux, -uy) and abs(dy if ux else dx) < 10
            if (flight := max(dx * ux + dy * uy - 10, 0)) <= shell.room
        ]
        values = {"room": min(room / 32, 1), "range": gap / 256, "tank_aside": aside / 10}
        values |= {"enemy": ally is False, "ally": ally is True}
        values["brick"] = not in_line and front(reach, 4) & solid == {"brick"}
        values["danger"] = 1 - min([*gaps, 64]) / 64
        seen |= {f"rays.{facing}.{key}": value for key, value in values.items()}
    return seen


@pytest.mark.parametrize(
    ("scenario", "field", "radius"),
    [
        ("Teams", "hide-and-seek-1", None),
        ("Battle", "defense-1", None),
        ("Duel", "islands-1", None),
        ("Teams", "open-1", 60),
    ],
)
def test_features_match_a_plain_reading_of_the_state(scenario, field, radius):
    for step, (env, obs) in enumerate(
        lively(scenario, 1, maps=field, rules={"sight_radius": radius})
    ):
        seat = step % len(env.agents)
        expected = plain_features(env, seat)
        found = {name: obs[0, seat, env.feature_layout[name]] for name in expected}
        assert found == pytest.approx({k: float(v) for k, v in expected.items()}, abs=1e-6)


@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.parametrize("rules", VARIED_RULES)
def test_observations_and_states_stay_in_their_spaces(scenario, rules):
    for env, obs in lively(scenario, 8, rules=rules):
        for values, space in ((obs, env.single_observation_space), (env.state(), env.state_space)):
            assert values.dtype == space.dtype
            assert ((space.low <= values) & (values <= space.high)).all()


@pytest.mark.parametrize("observation", KINDS_OF_OBSERVATION)
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_every_step_is_in_the_space_dead_or_alive_and_to_the_end(scenario, observation):
    dead = final = 0
    for seed, rules in enumerate(VARIED_RULES):
        env = tankarena.BatchEnv(
            scenario, 2, opponent="veteran", observation=observation, rules=rules | {"duration": 20}
        )
        assert env.observation_space.contains(env.reset(seed=seed)[0])
        for actions in random_actions(320, *env.action_space.shape, seed=seed):
            obs, _, ended, _, info = env.step(actions)
            assert env.observation_space.contains(obs)
            assert all(map(env.state_space.contains, env.state()))
            dead, final = dead + (info["alive"] == 0).sum(), final + ended.sum()
    assert dead > 0
    assert final >= 2 * len(VARIED_RULES)


def test_every_feature_varies():
    rules = {"lives": 9, "tanks": {"red_0": "legendary"}}
    runs = lively("Teams", 64, rules=rules)
    env, _ = next(runs)
    spread = np.ptp(np.concatenate([obs.reshape(-1, obs.shape[-1]) for _, obs in runs]), axis=0)
    assert [name for name, index in env.feature_layout.items() if spread[index] == 0] == []


@pytest.mark.parametrize("observation", KINDS_OF_OBSERVATION)
@pytest.mark.parametrize("scenario", ["Teams", "Siege", "Flags"])
def test_blue_sees_and_acts_as_red_would_on_the_turned_field(scenario, observation):
    rules = {"bonuses": False, "lives": 1}
    env = tankarena.BatchEnv(scenario, maps="defense-1", rules=rules, observation=observation)
    env.reset(seed=0)
    for seat, red in enumerate(env.describe()["tanks"][:3]):
        place(env, 3 + seat, x=240 - red["x"], y=240 - red["y"])
    for actions in random_actions(150, 3).repeat(6, axis=0):
        obs, rewards, ended, *_ = env.step(np.tile(actions, 2)[None])
        assert (obs[0, :3] == obs[0, 3:]).all()
        assert (rewards[0, :3] == rewards[0, 3:]).all()
        if ended:
            break
    assert env.describe()["tick"] > 300


@pytest.mark.parametrize("observation", KINDS_OF_OBSERVATION)
@pytest.mark.parametrize("viewer_alive", [True, False])
def test_nothing_about_a_hidden_tank_reaches_its_enemies(viewer_alive, observation):
    def what_red_gets(**hidden_tank):
        thicket = field_of(*((x, y, "%") for x in range(4, 9) for y in range(4, 9)))
        seats = {"red_1": "hunter", "blue": "idle"}
        env = tankarena.BatchEnv("Teams", maps=thicket, seats=seats, observation=observation)
        env.reset(seed=0)
        place(env, 0, x=96, y=200, alive=viewer_alive, respawn=0 if viewer_alive else 40)
        place(env, 3, **hidden_tank)
        assert env.describe()["tanks"][3]["hidden"]
        steps = [env.step([[0, 0]]) for _ in range(20)]
        got = [(obs.tobytes(), str(rest)) for obs, *rest in steps]
        return got, env.action_masks().tobytes(), env.describe()["tanks"][1]

    elsewhere = {"x": 70, "y": 120, "facing": 1, "armor": 20, "stars": 2, "haste": 50, "held": 4}
    assert what_red_gets(x=96, y=96) == what_red_gets(**elsewhere)


def test_teammates_and_the_global_state_see_a_hidden_tank():
    env = tankarena.BatchEnv("Teams", maps=field_of((7, 7, "%")))
    env.reset(seed=0)
    place(env, 1, x=112, y=112)
    obs, _ = look(env)
    layout, state = env.feature_layout, env.state()[0]
    visible = obs[0, :, [layout[f"tanks.{nth}.visible"] for nth in range(5)]].T
    assert visible.tolist() == [[1, 1, 1, 1, 1]] * 3 + [[1, 1, 0, 1, 1]] * 3
    assert obs[0, 1, layout["own.hidden"]] == 1
    assert not obs[0, 3, layout["tanks.2"]].any()
    assert state[env.state_layout["red_1.x"]] == 112 / 256
    assert state[env.state_layout["terrain.7.7.surface"]] == 1


def test_the_global_state_is_in_field_coordinates():
    for env, _ in lively("Teams", 1):
        state, described = dict(zip(env.state_layout, env.state()[0], strict=True)), env.describe()
        for tank in described["tanks"]:
            name = tank["name"]
            assert (state[f"{name}.x"] * 256, state[f"{name}.y"] * 256) == (tank["x"], tank["y"])
            shells = [f"{name}.shells.{n}" for n in (0, 1)]
            shells = [shell for shell in shells if state[f"{shell}.vx"] or state[f"{shell}.vy"]]
            fired = [shell["x"] for shell in described["shells"] if shell["owner"] == name]
            assert [state[f"{shell}.dx"] * 256 + 6 for shell in shells] == fired


def test_masks_mark_the_actions_that_have_an_effect():
    env = tankarena.BatchEnv("Teams", maps=field_of())
    env.reset(seed=0)
    place(env, 1, held=4)
    place(env, 2, alive=False, respawn=9)
    env.step([[0, 0, 0, 5, 0, 0]])
    masks = env.action_masks()
    assert masks.dtype == np.int8
    assert masks[0, :4].tolist() == [
        [1] * 10 + [0] * 5,
        [1] * 15,
        [1] + [0] * 14,
        [1] * 5 + [0] * 10,
    ]


def test_the_layout_names_features_and_groups():
    layout = tankarena.BatchEnv("Duel").feature_layout
    names = list(layout)
    assert names[layout["own.armor"]] == "own.armor"
    assert names[layout["rays.up"]] == [name for name in names if name.startswith("rays.up.")]
    with pytest.raises(KeyError, match=r"Did you mean 'own\.armor'"):
        layout["own.armour"]
