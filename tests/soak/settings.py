"""Draws an env's options from all that is allowed, with the ends of each range made likely."""

import tankarena
from tankarena.maps import STYLES, builtin_names
from tankarena.sim.rules import TANK_CLASSES
from tests.sim.battles import BUILT_IN, YARD

CLASS_RANGES = {
    "speed": (80, 130), "armor": (80, 250), "damage": (30, 80), "shell_speed": (90, 120),
    "ricochet": (0, 30), "luck": (0, 30), "bonus_time": (0, 5),
}  # fmt: skip
RULE_CHOICES = {
    "duration": [0.1, 20, 60, 300],
    "points_to_win": [None, 1, 10, 10_000],
    "lives": [None, 1, 3, 99],
    "ranking": ["points", "damage"],
    "reload": [0, 0.1, 10],
    "respawn_delay": [0, 0.1, 20],
    "spawn_shield": [0, 60],
    "sight_radius": [32, 100, 400],
    "friendly_fire": [True],
    "bonuses": [False, True],
    "experience": [False, True],
    "rebirth": [False, True],
}
PICTURES = [
    "grid",
    "pixels",
    {"kind": "grid", "size": 17, "span": 33},
    {"kind": "pixels", "size": 84, "span": 512, "centred": True},
]


def draw_options(rng, number):
    """Return a scenario's name and `BatchEnv`'s options. The scenarios take turns."""
    name = list(BUILT_IN)[number % len(BUILT_IN)]
    options = {
        "team_sizes": _team_sizes(rng, name),
        "rules": _rules(rng, name),
        "maps": [YARD, *rng.sample(builtin_names(), 3), *(_generated(rng) for _ in STYLES)],
        "autoreset_mode": rng.choice(["next_step", "same_step"]),
    }
    rare = {
        "opponent": rng.sample(tankarena.BOTS, 3),
        "teammate": rng.choice(["veteran", "hunter@0.5", "ambusher"]),
        "observation": rng.choice(PICTURES),
        "frame_skip": rng.choice([2, 4]),
        "sticky_actions": 0.25,
        "max_episode_steps": 100,
        "threads": 2,
    }
    return name, options | {key: value for key, value in rare.items() if rng.random() < 0.2}


def _generated(rng):
    return tankarena.generate_map(rng.choice(STYLES), rng.getrandbits(63))


def _team_sizes(rng, name):
    if name in ("Battle", "Blitz"):
        return [1] * rng.randint(3, 8)
    red = rng.randint(1, 4)
    return red, rng.randint(1, 8 - red if name in ("Targets", "Arcade") else 4)


def _rules(rng, name):
    rules = {key: rng.choice(values) for key, values in RULE_CHOICES.items() if rng.random() < 0.3}
    if name in ("Siege", "Arcade"):
        rules["base_armor"] = rng.choice([1, 600, 10_000])
    if name == "Arcade":
        rules["wave"] = rng.choices(list(TANK_CLASSES), k=rng.choice([1, 20, 64]))
    own = {key: rng.choice([*ends, rng.randint(*ends)]) for key, ends in CLASS_RANGES.items()}
    who = "all" if name in ("Battle", "Blitz") else rng.choice(["all", "red", "red_0"])
    return rules | {"tanks": {who: rng.choice([own, *TANK_CLASSES])}}
