"""Our speed against its targets, as ratios to yardsticks that are timed in the same run."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from tankarena.bench import workloads
from tankarena.bench.timing import Table, rates, speed
from tankarena.envs.plan import Slot
from tankarena.envs.scenarios import SCENARIOS

ROUND_STEPS = 301  # so that the rounds cover a whole Teams episode, and its reset


class Row(NamedTuple):
    """One line of the report."""

    what: str
    measured: str
    ratio: str = ""
    target: str = ""
    met: bool | None = None


def time_targets(share: float) -> Table:
    """Time every row. `share` shortens the runs."""
    sections = (
        _batches, _scenarios, _large_batches, _picture_observations, _single_envs, _trainers,
        _pictures, _replays, _start_up,
    )  # fmt: skip
    verdicts = {True: "yes", False: "NO", None: ""}
    rows = [[*row[:-1], verdicts[row.met]] for section in sections for row in section(share)]
    return Table("Targets", ["What", "Measured", "Ratio", "Target", "Met"], rows)


def _rate_row(what: str, rate: float, yardstick: float, unit: str, target: float) -> Row:
    ratio = rate / yardstick
    return Row(what, speed(rate), f"{ratio:#.3g} {unit}", f"≥ {target:g}", ratio >= target)


def _batches(share: float) -> Iterator[Row]:
    steps = round(ROUND_STEPS * share)
    rate = rates(
        {
            "V": workloads.vector_env("CartPole-v1", 1024, 5 * steps),
            "teams": workloads.batch_env("Teams", 1024, steps),
            "recorded": workloads.batch_env("Teams", 1024, steps, recorded=True),
            "duel": workloads.vector_env("tankarena/Duel-v0", 1024, steps),
            "bots": workloads.batch_env("Teams", 1024, steps, seats={"all": "veteran"}),
        }
    )
    v = rate["V"]
    yield Row("V: CartPole, make_vec, 1,024", speed(v))
    yield _rate_row("BatchEnv Teams, 1,024: agent-steps", rate["teams"], v, "V", 0.8)
    yield _rate_row("The same, recorded", rate["recorded"], rate["teams"], "× unrecorded", 0.85)
    yield _rate_row("make_vec Duel against hunter, 1,024", rate["duel"], v, "V", 0.25)
    yield _rate_row("Teams, six veterans, 1,024: tank-steps", rate["bots"], v, "V", 0.25)


def _scenarios(share: float) -> Iterator[Row]:
    steps = round(ROUND_STEPS * share)
    rate = rates({name: workloads.batch_env(name, 1024, steps) for name in SCENARIOS})
    for name in SCENARIOS:
        if name != "Teams":
            cost = rate["Teams"] / rate[name]
            what = f"BatchEnv {name}, 1,024: tank-steps"
            yield Row(what, speed(rate[name]), f"{cost:#.3g} × Teams' cost", "≤ 1.3", cost <= 1.3)


def _large_batches(share: float) -> Iterator[Row]:
    steps = round(ROUND_STEPS * share)
    rate = rates(
        {
            "usual": workloads.batch_env("Teams", 1024, steps),
            "large": workloads.batch_env("Teams", 16_384, steps),
            "one": workloads.batch_env("Teams", 4096, steps),
            "two": workloads.batch_env("Teams", 4096, steps, threads=2),
        }
    )
    size = Slot.dtype.itemsize
    yield _rate_row("BatchEnv Teams, 16,384", rate["large"], rate["usual"], "× 1,024", 0.7)
    yield Row("State of one battle", f"{size:,} bytes", "", "≤ 8,192", size <= 8192)
    yield _rate_row("BatchEnv Teams, 4,096, threads=2", rate["two"], rate["one"], "× one", 1.5)


def _picture_observations(share: float) -> Iterator[Row]:
    steps = max(1, round(20 * share))
    for kind, scenario in itertools.product(("grid", "pixels"), ("Teams", "Duel")):
        rate = rates(workloads.observation_bytes(scenario, kind, 1024, steps))
        what, ratio = f'BatchEnv {scenario}, 1,024: "{kind}"', rate["step"] / rate["fill"]
        yield Row(
            what, f"{rate['step'] / 1e9:.1f} GB/s", f"{ratio:#.3g} × fill", "≥ 0.2", ratio >= 0.2
        )


def _single_envs(share: float) -> Iterator[Row]:
    steps = round(20_000 * share)
    rate = rates(
        {
            "S": workloads.single_env("CartPole-v1", steps),
            "duel": workloads.single_env("tankarena/Duel-v0", steps),
            "teams": workloads.parallel_env("Teams", steps),
        }
    )
    yield Row("S: CartPole, gym.make", speed(rate["S"]))
    yield _rate_row("gym.make Duel against hunter", rate["duel"], rate["S"], "S", 1.5)
    yield _rate_row("parallel_env Teams", rate["teams"], rate["S"], "S", 0.6)


def _trainers(share: float) -> Iterator[Row]:
    what = "SB3 TankVecEnv Duel, 256"
    if workloads.is_installed("stable_baselines3"):
        job = "tankarena/Duel-v0", 256, round(100 * share)
        rate = rates({"ours": workloads.sb3_env(*job), "dummy": workloads.sb3_dummy_env(*job)})
        yield _rate_row(what, rate["ours"], rate["dummy"], "× DummyVecEnv", 10)
    else:
        yield Row(what, "", "needs the sb3 extra", "≥ 10")


def _pictures(share: float) -> Iterator[Row]:
    what, frames = "render() Teams at 256×256", round(2700 * share)
    ours = workloads.frames_per_second(
        "tankarena/Teams-v0", 10 * frames, render_size=256, render_hud=False
    )
    if workloads.is_installed("minigrid"):
        peer = workloads.frames_per_second("minigrid:MiniGrid-Empty-8x8-v0", frames)
        yield _rate_row(what, ours, peer, "× Minigrid", 20)
    else:
        yield Row(what, speed(ours), "needs the bench extra", "≥ 20")
    filmed, encoded = workloads.video_frames_per_second(180 * share)
    yield _rate_row("A Teams match to 512×512 mp4", filmed, encoded, "× encoder", 0.7)


def _replays(share: float) -> Iterator[Row]:
    size, checking, tabling = workloads.replay_costs(matches := round(1000 * share))
    yield Row("A Teams replay, random actions", f"{size / 1e3:.0f} KB", "", "≤ 100", size <= 1e5)
    yield Row("Loading and verifying it", f"{checking * 1e3:.1f} ms", "", "≤ 50", checking <= 0.05)
    what, limit = f"Events of {matches:,} such files", matches / 100
    yield Row(what, f"{tabling:.1f} s", "", f"≤ {limit:g}", tabling <= limit)


def _start_up(share: float) -> Iterator[Row]:
    warm = workloads.seconds_to_first_step(cold=False)
    yield Row("Import to first step", f"{warm:.1f} s", "", "≤ 2", warm <= 2)
    if share == 1:
        cold = workloads.seconds_to_first_step(cold=True)
        yield Row("The same, the first time", f"{cold:.1f} s", "", "≤ 30", cold <= 30)
