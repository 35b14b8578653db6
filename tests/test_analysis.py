import matplotlib.pyplot as plt
import numpy as np
import pytest

import tankarena
from tankarena import EVENTS, analysis
from tests.envs.helpers import SCENARIOS, field_of
from tests.replay.helpers import WILD, reloaded, short_replay, watched

plt.switch_backend("agg")


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


@pytest.mark.parametrize("rules", [{"duration": 45}, WILD], ids=["usual", "wild"])
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_events_add_up_to_the_envs_counts_for_each_tank_and_tick(scenario, rules, tmp_path):
    replay, _, _, counts = watched(scenario, rules=rules)
    events, totals = analysis.events(reloaded(replay, tmp_path)), analysis.tanks(replay)
    seats = len(replay.players)
    assert events["tick"].is_monotonic_increasing
    for event in EVENTS:
        rows, found = events[events["event"] == event], np.zeros((replay.ticks, seats), int)
        np.add.at(found, (rows["tick"] - 1, rows["tank"].cat.codes), rows["amount"])
        assert (found == counts[event][:, :seats]).all()
        assert totals[event].tolist() == found.sum(axis=0).tolist()


def test_who_shot_whom_and_where():
    field = field_of((0, 14, "#"), spawns={"red": [[0, 15]], "blue": [[0, 12]]})
    replay = tankarena.play(
        "Duel",
        lambda obs: np.full(len(obs), 5),
        "idle",
        maps=field,
        rules={"spawn_shield": 0, "points_to_win": 1},
    )
    events = analysis.events(replay).query("event not in ('shots', 'points_won', 'points_lost')")
    columns = ["event", "tank", "player", "other", "x", "y", "amount"]
    hit = [
        ["damage_dealt", "red_0", "<lambda>", "blue_0", 8, 210, 40],
        ["damage_taken", "blue_0", "idle", "red_0", 8, 210, 40],
    ]
    assert events[columns].astype({"other": object}).fillna({"other": ""}).to_numpy().tolist() == [
        ["pieces_destroyed", "red_0", "<lambda>", "", 8, 242, 8],
        ["pieces_destroyed", "red_0", "<lambda>", "", 8, 234, 8],
        *hit * 3,
        ["kills", "red_0", "<lambda>", "blue_0", 8, 200, 1],
        ["deaths", "blue_0", "idle", "red_0", 8, 200, 1],
        ["win", "red_0", "<lambda>", "", 8, 248, 1],
        ["loss", "blue_0", "idle", "", 8, 200, 1],
    ]


def test_pick_ups_name_the_bonus_that_vanished():
    replay, states, *_ = watched("Teams", rules={"duration": 120})
    taken = analysis.events(replay).query("event == 'bonuses_taken'")
    assert taken["bonus"].nunique() > 3
    for row in taken.itertuples():
        before, after = (
            {(b["kind"], b["x"] + 8, b["y"] + 8) for b in states[t]["bonuses"]}
            for t in (row.tick - 1, row.tick)
        )
        assert (row.bonus, row.x, row.y) in before - after


def test_tracks_and_matches_agree_with_the_states_across_scenarios():
    replays = [short_replay(), tankarena.play("Blitz", "veteran", "idle", seed=2**64 - 1)]
    tracks, matches = analysis.tracks(replays), analysis.matches(replays)
    for row in tracks.iloc[::37].itertuples():
        state = replays[row.match].at(row.tick).describe()
        (tank,) = (tank for tank in state["tanks"] if tank["name"] == row.tank)
        assert (row.x - 8, row.y - 8, row.time) == (tank["x"], tank["y"], row.tick / 15)
        assert all(getattr(row, key) == tank[key] for key in ("team", "facing", "armor", "alive"))
    assert matches.loc[1, ["seed", "winner", "tank_0", "tank_1"]].tolist() == [
        2**64 - 1,
        "tank_0",
        "veteran",
        "idle",
    ]
    assert matches["ticks"].tolist() == tracks.groupby("match")["tick"].max().tolist()
    assert analysis.tanks(replays)["result"].tolist()[-3:] == ["win", "loss", "loss"]


def test_heatmaps_hold_the_mean_of_a_match_in_the_right_place():
    field = field_of((3, 14, "#"), spawns={"red": [[3, 15]], "blue": [[3, 12]]})
    options = {"maps": field, "rules": {"spawn_shield": 0, "points_to_win": 1}}
    replays = [tankarena.play("Duel", lambda obs: np.full(len(obs), 5), "idle", **options)] * 2
    _, axes = plt.subplots(1, 3)
    assert analysis.plot_presence(replays, "red", axes[0]) is axes[0]
    analysis.plot_deaths(replays, "idle", axes[1])
    analysis.plot_destruction(replays, axes[2])
    presence, deaths, fallen = (ax.images[-1].get_array() for ax in axes)
    assert presence[30:, 6:8].sum() == presence.sum() == pytest.approx((replays[0].ticks + 1) / 15)
    assert deaths[24:26, 6:8].sum() == deaths.sum() == 1
    assert fallen[56:60, 12:16].sum() == fallen.sum() == 1600


def test_paths_and_scores_draw_the_replays_numbers():
    replay = tankarena.play("Duel", seed=3)
    red = analysis.tracks(replay).query("tank == 'red_0'")
    path, _, deaths = analysis.plot_paths(replay, "red").lines
    assert np.array_equal(path.get_xdata(), red["x"].where(red["alive"]), equal_nan=True)
    assert len(deaths.get_xdata()) == analysis.tanks(replay)["deaths"][0] > 0
    assert analysis.plot_score(replay).lines[0].get_ydata().tolist() == red["points"].tolist()


def test_a_tournaments_plots_keep_names_as_text():
    table = tankarena.tournament({"$a^$": "hunter", "b": "idle"}, "Duel", episodes=2)
    for plot in (analysis.plot_win_matrix, analysis.plot_ratings):
        ax = plot(table)
        ax.figure.canvas.draw()
        assert [label.get_text() for label in ax.get_yticklabels()] == ["$a^$", "b"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda replay, _: analysis.events([]), "no replays"),
        (lambda replay, _: analysis.tracks([3]), "Expected a Replay"),
        (lambda replay, folder: analysis.matches(folder), "has no .replay files"),
        (lambda replay, _: analysis.plot_presence(replay, "rde"), "Did you mean 'red'"),
        (lambda replay, _: analysis.plot_paths(replay, "green"), "Unknown seat"),
        (lambda replay, _: analysis.plot_score([replay] * 2), "one replay"),
        (lambda replay, _: analysis.plot_deaths([replay, tankarena.play("Duel")]), "one map"),
    ],
)
def test_wrong_input_names_the_cause(call, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        call(short_replay(), tmp_path)
