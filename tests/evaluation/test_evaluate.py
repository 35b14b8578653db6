import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import tankarena
from tankarena import AgentError, evaluate
from tankarena.envs import loop
from tankarena.evaluation.intervals import rate_of
from tests.envs.helpers import SCENARIOS, field_of
from tests.evaluation.helpers import SHORT, Dicer, broken, by_sight


def replayed(row, seats, **options):
    env = tankarena.BatchEnv(row.scenario, seats=seats, **options)
    env.reset(seed=row.seed)
    while not env.step(np.empty((1, 0), int))[2][0]:
        pass
    return env.describe()


def assert_row_tells_of(row, state):
    own = next(team for team in state["teams"] if team["name"] == row.side)
    others = [team for team in state["teams"] if team is not own]
    assert (row.map, row.map_id, row.ticks) == (state["map"], state["map_id"], state["tick"])
    assert (row.result, row.points, row.damage) == (
        own["result"],
        own["points"],
        own["damage_dealt"],
    )
    assert row.opponent_points == max(team["points"] for team in others)
    assert row.opponent_damage == max(team["damage_dealt"] for team in others)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_each_row_replays_on_its_own_map(scenario):
    result = evaluate("hunter", scenario, "wanderer", episodes=7, rules={"duration": 25})
    assert result.wins + result.draws + result.losses == len(result.matches) == 7
    by_name = {field.name: field for field in tankarena.find_maps("test")}
    for row in result.matches.itertuples():
        seats = {"all": row.opponent, row.side: row.agent}
        state = replayed(row, seats, maps=by_name[row.map], rules={"duration": 25})
        assert_row_tells_of(row, state)


@pytest.mark.parametrize("agent", [by_sight, Dicer])
def test_a_teammate_takes_all_but_the_first_seat(agent):
    options = {"rules": SHORT, "team_sizes": (2, 3)}
    result = evaluate(agent, "Teams", "wanderer", teammate="hunter", episodes=4, **options)
    for row in result.matches.itertuples():
        seats = {"all": "wanderer", row.side: "hunter", f"{row.side}_0": agent}
        assert_row_tells_of(row, replayed(row, seats, maps="test", **options))


@pytest.mark.parametrize(
    ("scenario", "sides", "opponent"),
    [
        ("Duel", ["red", "blue"], "hunter"),
        ("Blitz", ["tank_0", "tank_1", "tank_2"], "hunter"),
        ("Targets", ["red"], "idle"),
        ("Arcade", ["red"], "wanderer"),
    ],
)
def test_each_seed_is_played_from_every_side(scenario, sides, opponent):
    matches = evaluate("idle", scenario, episodes=12, rules={"duration": 1}).matches
    assert matches.groupby("seed")["side"].agg(list).tolist() == [sides] * (12 // len(sides))
    assert set(matches["opponent"]) == {opponent}


def test_a_bot_against_itself_wins_as_often_as_it_loses():
    result = evaluate("hunter", "Duel", "hunter", episodes=100)
    assert result.wins == result.losses > 0
    assert result.score.low < result.score.value == 0.5 < result.score.high


@pytest.mark.parametrize("agent", ["hunter", by_sight])
@pytest.mark.parametrize("options", [{"batch_size": 37}, {"threads": 2}])
def test_the_result_does_not_depend_on_how_it_is_played(agent, options):
    game = {"episodes": 601, "rules": SHORT | {"points_to_win": 1}}
    usual, other = (evaluate(agent, "Duel", **game, **more) for more in ({}, options))
    pd.testing.assert_frame_equal(usual.matches, other.matches)
    assert usual.record == other.record


def test_more_episodes_extend_the_list_and_another_seed_shares_none_of_it():
    def matches(episodes, seed):
        return evaluate("hunter", "Duel", episodes=episodes, seed=seed, rules=SHORT).matches

    longer = matches(200, 0)
    pd.testing.assert_frame_equal(matches(51, 0), longer[:51])
    assert longer["seed"].nunique() == 100
    assert set(longer["seed"]).isdisjoint(matches(200, 1)["seed"])


def test_a_policy_gets_its_whole_batch_and_finished_battles_are_not_stepped(monkeypatch):
    rows, stepped, advance = [], [], loop.advance

    def counting_policy(obs):
        rows.append(len(obs))
        return np.zeros(len(obs), int)

    def counting_advance(chosen, *rest):
        stepped.append(len(chosen))
        advance(chosen, *rest)

    monkeypatch.setattr(loop, "advance", counting_advance)
    matches = evaluate(counting_policy, "Duel", episodes=40).matches
    assert rows == [20] * matches.groupby("side")["ticks"].max().sum()
    assert sum(stepped) == (matches["ticks"] + 1).sum() < sum(rows)


def test_the_record_tells_what_was_played():
    def record(**options):
        return evaluate(by_sight, "Duel", "idle@0.5", episodes=1, rules=SHORT, **options).record

    usual = record()
    assert json.loads(json.dumps(usual)) == usual
    assert (usual["tankarena"], usual["scenario"]) == (tankarena.__version__, "tankarena/Duel-v0")
    assert (usual["rules"]["duration"], usual["rules"]["points_to_win"]) == (10, 3)
    assert usual["agents"] == {"agent": f"{by_sight.__module__}:by_sight", "opponent": "idle@0.5"}
    pool = tankarena.find_maps("test")
    assert usual["maps"] == record(maps=pool)["maps"] != record(maps=pool[::-1])["maps"]


def test_the_repr_gives_counts_and_intervals():
    result = evaluate("hunter", "Duel", "random", episodes=20)
    assert repr(result).startswith("hunter against random in tankarena/Duel-v0: 20 matches")
    assert f"{result.wins}  {result.win_rate}" in repr(result)
    assert result.win_rate.value + result.draw_rate.value + result.loss_rate.value == pytest.approx(
        1
    )


@pytest.mark.parametrize("alike", [0, 0.5, 1])
@pytest.mark.parametrize("truth", [0.5, 0.9])
def test_intervals_cover_the_truth_however_alike_a_seeds_matches_are(alike, truth):
    rng, seeds, covered = np.random.default_rng(0), np.arange(100).repeat(2), []
    for _ in range(1000):
        wins = rng.random((100, 2)) < truth
        copied = rng.random(100) < alike
        wins[copied, 1] = wins[copied, 0]
        _, low, high = rate_of(wins.ravel(), seeds)
        covered.append(low <= truth <= high)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.03)  # counts are coarse, and 1,000 few


def test_with_one_match_a_seed_the_interval_is_wilsons():
    from scipy.stats import binomtest

    for wins in (0, 7, 20):
        expected = binomtest(wins, 20).proportion_ci(method="wilson")
        assert rate_of(np.arange(20) < wins, range(20))[1:] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"agent": "huntr"}, "Did you mean 'hunter'"),
        ({"agent": None}, "An agent is"),
        ({"scenario": "Dual"}, "Did you mean 'Duel'"),
        ({"episodes": 0}, "episodes must be"),
        ({"episodes": 2.5}, "episodes must be"),
        ({"seed": -1}, "seed must be"),
        ({"batch_size": 0}, "batch_size must be"),
        ({"threads": 0}, "threads must be"),
        ({"executor": 4}, "executor must be"),
        ({"progress": "no"}, "progress must be"),
        ({"episode": 5}, "Did you mean 'episodes'"),
        ({"teammate": "idle"}, "teammate has no seat"),
        ({"rules": {"duration": 0}}, "duration"),
        ({"scenario": "Siege", "maps": field_of()}, "no red base"),
    ],
)
def test_bad_input_is_refused_with_its_cause(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        evaluate(**{"agent": broken, "scenario": "Duel"} | options)


def test_a_failing_agent_is_named_and_its_error_is_the_cause():
    with pytest.raises(AgentError, match=r"'broken' in blue_0 failed.*no weights") as caught:
        evaluate(by_sight, "Duel", broken)
    assert isinstance(caught.value.__cause__, RuntimeError)


def test_the_libraries_for_tables_load_only_when_needed():
    heavy = "{'pandas', 'scipy.optimize', 'matplotlib', 'tqdm'}"
    program = f"import sys, tankarena.cli; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)
    assert set(tankarena.__all__) <= set(dir(tankarena))
