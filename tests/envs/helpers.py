import numpy as np

import tankarena
from tankarena.jit import typed
from tankarena.sim.state import Battle
from tankarena.sim.survey import survey
from tankarena.sim.visibility import look_around

SCENARIOS = list(tankarena.SCENARIOS)
MAPS = ["defense-1", "hide-and-seek-1", "islands-1", "open-1"]
KINDS_OF_OBSERVATION = ["features", "grid", "pixels"]


def random_actions(*shape, seed=0):
    return np.random.default_rng(seed).integers(15, size=shape)


def field_of(*marks, **keys):
    """An open map with glyphs at some squares, each given as (x, y, glyph)."""
    rows = [["."] * 16 for _ in range(16)]
    for x, y, glyph in marks:
        rows[y][x] = glyph
    spawns = {"red": [[x, 15] for x in (0, 5, 10)], "blue": [[x, 0] for x in (15, 10, 5)]}
    terrain = ["".join(row) for row in rows]
    return tankarena.Map.from_dict({"terrain": terrain, "spawns": spawns} | keys)


def battle_of(env, slot=0):
    return typed(env.unwrapped._episodes.battles(), Battle)[slot]


def place(env, seat, slot=0, **fields):
    """Stage a scene by setting a tank's fields."""
    battle = battle_of(env, slot)
    for name, value in fields.items():
        setattr(battle.tanks[seat], name, value)
    survey(battle)
    look_around(battle)


def in_range(env, dx, dy):
    return np.hypot(dx, dy) <= (env.rules.sight_radius or np.inf)


def sees(env, me, tank):
    """Whether one described tank sees another, as the rules put it."""
    in_sight = not tank["hidden"] and in_range(env, tank["x"] - me["x"], tank["y"] - me["y"])
    return tank["alive"] and (tank["team"] == me["team"] or in_sight)


def look(env):
    """What the caller sees of a staged scene."""
    return env.restore(env.snapshot())


def play_out(env, policy=None, seed=0):
    """Play every slot's first episode. Return red's results, and the caller's returns."""
    obs, _ = env.reset(seed=seed)
    running = np.ones(env.num_envs, bool)
    results, returns = np.zeros(env.num_envs, int), np.zeros(obs.shape[:2])
    while running.any():
        actions = policy(obs) if policy else np.zeros(obs.shape[:2], int)
        obs, rewards, terminated, _, _ = env.step(actions)
        returns[running] += rewards[running]
        if (ended := running & terminated).any():
            results[ended] = env._episodes.battles()["tanks"]["result"][ended, 0]
        running &= ~terminated
    return results, returns


def turret(layout):
    """A policy that stands, turns toward its enemy and fires."""

    def act(obs):
        def move_along(x, y):
            x, y = obs[..., layout[x]], obs[..., layout[y]]
            return np.where(abs(x) > abs(y), np.where(x > 0, 2, 4), np.where(y > 0, 3, 1))

        wanted = move_along("tanks.0.dx", "tanks.0.dy")
        turning = wanted != move_along("own.facing_x", "own.facing_y")
        return 5 + wanted * turning * (obs[..., layout["tanks.0.visible"]] > 0)

    return act


def lively(scenario, battles, **options):
    """Yield an env and all its seats' observations, as hunters play it."""
    bots = tankarena.BatchEnv(scenario, battles, seats={"all": "hunter"}, **options)
    viewer = tankarena.BatchEnv(scenario, battles, seats={"all": None}, **options)
    bots.reset(seed=0)
    for step in range(1400):
        ended = bots.step(np.empty((battles, 0), int))[2]
        if step % 11 == 0 or ended.any():
            yield viewer, viewer.restore(bots.snapshot())[0]
