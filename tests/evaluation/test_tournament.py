import io
import math
import sys
import types

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import tankarena
from tankarena import AgentError
from tankarena.evaluation.ratings import PAR, ratings_of
from tests.envs.helpers import field_of
from tests.evaluation.helpers import BOTS, SHORT, by_sight, small_tournament
from tests.evaluation.test_evaluate import replayed


def matches_of(*records):
    """Make a table from (agent, opponent, wins, draws, losses), with a seed for each match."""
    rows = [
        (agent, opponent, seed, result)
        for agent, opponent, *counts in records
        for seed, result in enumerate(np.repeat(["win", "draw", "loss"], counts).tolist())
    ]
    return pd.DataFrame(rows, columns=["agent", "opponent", "seed", "result"])


@pytest.fixture(scope="module")
def duels():
    return tankarena.tournament(BOTS, "Duel", episodes=40)


def test_the_matrix_holds_what_evaluate_gives(duels):
    score = tankarena.evaluate("wanderer", "Duel", "random", episodes=40).score.value
    assert duels.matrix.loc["wanderer", "random"] == pytest.approx(score)
    expected = np.where(np.eye(4), np.nan, 1)
    np.testing.assert_allclose(duels.matrix.to_numpy() + duels.matrix.to_numpy().T, expected)


def test_ratings_put_the_best_first_and_lie_in_their_intervals(duels):
    ratings = duels.ratings
    assert ratings.index[0] == "hunter"
    assert ratings["rating"].mean() == pytest.approx(PAR, abs=0.01)
    assert ((ratings["low"] < ratings["rating"]) & (ratings["rating"] < ratings["high"])).all()
    assert ratings[["wins", "draws", "losses"]].sum(axis=1).tolist() == [120] * 4


def test_neither_the_order_of_agents_nor_that_of_matches_matters(duels):
    reordered = tankarena.tournament(BOTS[::-1], "Duel", episodes=40)
    pd.testing.assert_frame_equal(reordered.matches, duels.matches)
    shuffled = ratings_of(duels.matches.sample(frac=1, random_state=0), 0, is_mission=False)
    pd.testing.assert_frame_equal(shuffled, duels.ratings[["rating", "low", "high"]])


@pytest.mark.parametrize("is_mission", [False, True])
def test_a_lead_is_the_odds_with_draws_as_halves_and_one_more_draw(is_mission):
    ratings = ratings_of(matches_of(("a", "b", 60, 20, 20)), 0, is_mission=is_mission)["rating"]
    lead = ratings["a"] - (PAR if is_mission else ratings["b"])
    assert lead == pytest.approx(400 * math.log10(70.5 / 30.5), abs=0.01)


def test_an_interval_is_as_wide_as_theory_says_and_matches_of_one_seed_count_once():
    once = matches_of(("a", "b", 200, 0, 200))
    expected = 2 * 1.96 * 400 / math.log(10) / math.sqrt(400 / 4)
    for matches in (once, pd.concat([once] * 4, ignore_index=True)):
        _, low, high = ratings_of(matches, 0, is_mission=True).loc["a"]
        assert high - low == pytest.approx(expected, rel=0.1)


def test_clean_sweeps_give_finite_ratings_with_wide_intervals():
    names = "abcdef"
    sweeps = [(a, b, 2000, 0, 0) for a in names for b in names if a < b]
    ratings = ratings_of(matches_of(*sweeps), 0, is_mission=False)
    assert "".join(ratings.index) == names
    assert np.isfinite(ratings.to_numpy()).all()
    assert (ratings["high"] - ratings["low"] > 100).all()


def test_in_a_free_for_all_a_pair_take_alternate_seats():
    matches = small_tournament(["hunter", "wanderer"], "Blitz", rules={}).matches
    assert matches["side"].tolist() == ["tank_0+tank_2", "tank_1"] * 5
    for row in matches.itertuples():
        own = row.side.split("+")
        state = replayed(row, {"all": row.opponent} | dict.fromkeys(own, row.agent), maps="test")
        leaders = {team["name"] in own for team in state["teams"] if team["result"] != "loss"}
        assert row.result == ("draw" if len(leaders) == 2 else "win" if True in leaders else "loss")


def test_in_a_mission_each_agent_meets_the_scenarios_opponent():
    result = small_tournament(["idle", "hunter"], "Targets", rules={})
    wins = tankarena.evaluate("hunter", "Targets", episodes=10).wins
    assert result.matrix.to_dict() == {"idle": {"hunter": wins / 10, "idle": 0}}
    assert result.ratings["wins"].to_dict() == {"hunter": wins, "idle": 0}
    assert "v idle" in repr(result)


def test_repeats_and_lambdas_are_numbered():
    agents = ["idle", "idle@1", lambda obs: by_sight(obs), lambda obs: by_sight(obs)]
    names = small_tournament(agents, episodes=1).record["agents"]
    assert set(names) == {"idle", "idle #2", "<lambda>", "<lambda> #2"}


@pytest.mark.parametrize(
    ("agents", "options", "message"),
    [
        ("hunter", {}, "must be a list"),
        (["hunter"], {}, "2 to 64 agents"),
        (["idle"] * 65, {}, "2 to 64 agents"),
        ({"a": "idle", "": "idle"}, {}, "printable"),
        ({"a": "idle", "b\x1b[0m": "idle"}, {}, "printable"),
        ({"a": "idle", 1: "idle"}, {}, "printable"),
        (BOTS, {"episodes": 2_000_000}, "limit of 10,000,000"),
        (BOTS, {"output": "out.xlsx"}, ".csv or .parquet"),
        (BOTS, {"output": "missing/out.csv"}, "folder does not exist"),
    ],
)
def test_bad_input_is_refused_with_its_cause(agents, options, message):
    with pytest.raises((ValueError, OSError), match=message):
        small_tournament(agents, **options)


def test_a_wrong_answer_names_the_agent_as_the_tournament_does():
    with pytest.raises(AgentError, match=r"'run 7' in blue_0 failed.*shape"):
        small_tournament({"good": by_sight, "run 7": lambda obs: [0]})


def test_names_stay_text_everywhere(tmp_path):
    names = ["=1+1", "<b>[red]", r"$\nonsense$", 'é, "x"']
    options = {"maps": field_of(name="@SUM(A1)"), "output": tmp_path / "out.csv"}
    result = small_tournament(dict.fromkeys(names, "idle"), **options)
    saved = pd.read_csv(tmp_path / "out.csv")
    assert {*saved["agent"], *saved["opponent"]} == {"'=1+1", *names[1:]}
    assert set(saved["map"]) == {"'@SUM(A1)"}
    assert all(name in repr(result) for name in names)
    assert "&lt;b&gt;[red]" in result._repr_html_()
    figure = Figure()
    ratings, _ = result.plot(figure.add_subplot()).child_axes
    figure.savefig(io.BytesIO())  # which fails on bad mathtext
    assert {label.get_text() for label in ratings.get_yticklabels()} == set(names)
    resumed = small_tournament(dict.fromkeys(names, "idle"), **options)
    pd.testing.assert_frame_equal(resumed.matches, result.matches)


def test_parquet_keeps_the_matches_and_the_record(duels, tmp_path):
    duels.save(tmp_path / "out.parquet")
    loaded = pd.read_parquet(tmp_path / "out.parquet")
    pd.testing.assert_frame_equal(loaded, duels.matches)
    assert loaded.attrs["record"] == duels.record


def test_progress_shows_in_a_notebook_but_not_in_a_log(capsys, monkeypatch):
    def shown(**options):
        tankarena.tournament(BOTS, "Duel", episodes=2, rules=SHORT, **options)
        return capsys.readouterr().err

    assert "matches" not in shown()
    monkeypatch.setitem(sys.modules, "ipykernel", types.ModuleType("ipykernel"))
    assert "12/12" in shown()
    assert shown(progress=False) == ""
