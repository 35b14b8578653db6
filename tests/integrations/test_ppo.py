"""examples/ppo.py, on runs of a few seconds."""

import argparse
import itertools
import sys
import types

import av
import numpy as np
import pandas as pd
import pytest

import tankarena
from tests.integrations.helpers import example

torch = pytest.importorskip("torch", reason='needs the train extra: pip install ".[train]"')

ppo = example("ppo")
torch.set_num_threads(1)  # other tests run beside these


@pytest.fixture(autouse=True)
def _steady_clock(monkeypatch):
    """Time passes as it is read, so that a run's length does not depend on the machine."""
    clock = itertools.count(step=0.001)
    monkeypatch.setattr(ppo, "time", types.SimpleNamespace(perf_counter=lambda: next(clock)))


def run_of(folder, scenario, *opponents, **changes):
    settings = {"minutes": 0.01, "seed": 0, "hidden": [32], "tanks": 24} | changes
    return ppo.Run(
        argparse.Namespace(scenario=scenario, opponent=opponents, out=folder, **settings)
    )


def test_the_command_trains_resumes_scores_and_films(tmp_path, monkeypatch, capsys):
    def command(*words):
        small = ["--tanks", "8", "--hidden", "16", "--episodes", "4", "--out", str(tmp_path)]
        monkeypatch.setattr(sys, "argv", ["ppo.py", *words, *small])
        ppo.main()
        return torch.load(tmp_path / "checkpoint.pt")["progress"], capsys.readouterr().out

    monkeypatch.setattr(tankarena.Replay, "video", lambda self: tankarena.Video(self, stop=2))
    first, printed = command("Targets", "--minutes", "0.04")
    assert "policy against idle in tankarena/Targets-v0: 4 matches" in printed
    second, printed = command("Targets", "--minutes", "0.08")
    assert "Resuming" in printed
    assert second["steps"] > first["steps"] > 0
    assert second["curve"][: len(first["curve"])] == first["curve"] != []
    assert len(pd.read_csv(tmp_path / "curve.csv")) == len(second["curve"])
    assert (tmp_path / "curve.png").stat().st_size > 5000
    with av.open(tmp_path / "match.mp4") as video:
        assert video.streams.video[0].frames == 5
    with pytest.raises(SystemExit, match="holds a run of"):
        command("Duel")


@pytest.mark.parametrize("scenario", tankarena.SCENARIOS)
def test_every_scenario_trains_against_a_mixed_pool(tmp_path, monkeypatch, scenario):
    monkeypatch.setattr(ppo, "FREEZE_EVERY", 1)
    mission = scenario in ("Targets", "Arcade")
    run = run_of(tmp_path, scenario, "wanderer", "learned", *["self"] * (not mission))
    before = run.model.frozen("before").id
    run.train()
    assert run.model.frozen("after").id != before
    assert sum(name.startswith("self") for name in run.env.pool_names) >= 2 * (not mission)


def test_a_checkpoint_restores_the_model_and_both_optimizers(tmp_path):
    run = run_of(tmp_path, "Duel", "idle")
    run.train()
    run.save("policy")
    resumed = run_of(tmp_path, "Duel", "idle")
    torch.testing.assert_close(resumed.model.state_dict(), run.model.state_dict())
    for ours, theirs in zip(run.optimizers, resumed.optimizers, strict=True):
        torch.testing.assert_close(theirs.state_dict()["state"], ours.state_dict()["state"])


def test_advantages_bootstrap_a_cut_but_not_an_ending():
    rollout = ppo.Rollout(tankarena.BatchEnv("Targets", 2), seed=0)
    rollout.values[:] = 1
    rollout.ended[1], rollout.terminated[1] = True, [True, False]
    assert rollout.advantages()[:2].tolist() == [
        pytest.approx([-1, ppo.DISCOUNT - 1], abs=1e-6),
        [0, 0],
    ]


@pytest.mark.slow
def test_it_learns_targets_in_a_fixed_number_of_steps(tmp_path):
    run, rollouts = run_of(tmp_path, "Targets", "idle", hidden=[128, 128], tanks=512), 300
    rollout = ppo.Rollout(run.env, seed=0)
    for time_left in np.linspace(1, 0, rollouts, endpoint=False):
        rollout.collect(run.model, run.progress)
        ppo.update(run.model, run.optimizers, rollout, time_left)
    assert tankarena.evaluate(run.model.frozen("mine"), "Targets", episodes=200).wins > 140
