"""Prints the tables of docs/baselines.md: `make baselines`. It takes about a quarter of an hour."""

import math

import numpy as np
from blind import best_constant, best_sequence

import tankarena

EPISODES = 1000
SEEDS = 20_000  # for each test of the sides
SCENARIOS = list(tankarena.SCENARIOS)
TWO_TEAMS = ["Duel", "Teams", "Siege", "Flags"]


def print_table(title: str, columns: list[str], rows: dict[str, list[str]]) -> None:
    """Print Markdown."""
    print(f"\n| {' | '.join([title, *columns])} |\n|{'---|' * (1 + len(columns))}")
    for name, cells in rows.items():
        print(f"| {' | '.join([name, *cells])} |", flush=True)


def wins_and_draws(agent: object, scenario: str, opponent: str | None = None) -> str:
    """Give percentages of wins and, in brackets, draws."""
    result = tankarena.evaluate(agent, scenario, opponent, episodes=EPISODES)
    return f"{100 * result.wins / EPISODES:.1f} ({100 * result.draws / EPISODES:.1f})"


def against_hunter() -> None:
    """Every bot, and the blind policies, against each scenario's default opponent."""
    rows = {f"`{bot}`": [wins_and_draws(bot, name) for name in SCENARIOS] for bot in tankarena.BOTS}
    for label, tune in (("best constant", best_constant), ("open loop", best_sequence)):
        rows[label] = [wins_and_draws(tune(name), name) for name in SCENARIOS]
    print_table("Wins (draws), %", SCENARIOS, rows)


def ratings() -> None:
    """A tournament of all bots in each scenario."""
    tables = [tankarena.tournament(list(tankarena.BOTS), name).ratings for name in SCENARIOS]
    rows = {f"`{bot}`": [f"{t.loc[bot, 'rating']:,.0f}" for t in tables] for bot in tankarena.BOTS}
    print_table("Rating", SCENARIOS, rows)


def ladder() -> None:
    """Each rung against the one below."""
    rungs = [("wanderer", "random"), ("hunter", "wanderer"), ("veteran", "hunter")]
    rows = {f"`{a}` against `{b}`": [wins_and_draws(a, s, b) for s in TWO_TEAMS] for a, b in rungs}
    print_table("Wins (draws), %", TWO_TEAMS, rows)


def skills() -> None:
    """The veteran at several skills, in Duels."""
    levels = [0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 1]
    rows = {
        f"against `{rival}`": [wins_and_draws(f"veteran@{s}", "Duel", rival) for s in levels]
        for rival in ("wanderer", "hunter")
    }
    print_table("`veteran`'s skill", [f"{level:g}" for level in levels], rows)


def red_results(env: tankarena.BatchEnv, seed: int) -> list[str]:
    """Play the first episode of every slot."""
    env.reset(seed=seed)
    results = {}
    while len(results) < env.num_envs:
        for slot in np.flatnonzero(env.step(np.empty((env.num_envs, 0), int))[2]).tolist():
            if slot not in results:
                results[slot] = env.describe(slot)["teams"][0]["result"]
    return list(results.values())


def red_share(bot: str, scenario: str) -> str:
    """Give red's percentage of the decided matches, and its standard errors from half."""
    env = tankarena.BatchEnv(scenario, 1000, maps="test", seats={"all": bot})
    results = np.concatenate([red_results(env, seed) for seed in range(0, SEEDS, env.num_envs)])
    wins = results[results != "draw"] == "win"
    return f"{100 * wins.mean():.1f} ({(wins.mean() - 0.5) * 2 * math.sqrt(len(wins)):+.1f})"


def sides() -> None:
    """One bot on both sides."""
    rows = {f"`{bot}`": [red_share(bot, name) for name in TWO_TEAMS] for bot in tankarena.BOTS[1:]}
    print_table("Red's share, % (standard errors)", TWO_TEAMS, rows)


if __name__ == "__main__":
    for measure in (against_hunter, ladder, ratings, skills, sides):
        measure()
