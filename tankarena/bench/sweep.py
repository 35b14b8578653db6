"""Every interface, scenario, observation and batch size, on maps that are new in each run."""

import functools
import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tankarena.bench import workloads
from tankarena.bench.timing import Table, Workload, rate_for, speed
from tankarena.envs.scenarios import SCENARIOS
from tankarena.files import atomic_path
from tankarena.maps import STYLES, generate_map

SIZES = [4**power for power in range(9)]
_PICTURE_SIZES = SIZES[:7]  # the next would take 3 GB a step
_MAPS = 64
_SECONDS = 0.5  # for each figure
_STEPS = 50  # in a round; the first, in which spawn shields run out, is not timed

Curves = dict[str, dict[int, float]]  # by label and batch size


class Sweep:
    """Times things on the maps, and from the seed, that one number settles."""

    def __init__(self, seed: int, share: float) -> None:
        seeds = range(seed, seed + _MAPS)
        maps = [generate_map(style, each) for style, each in zip(itertools.cycle(STYLES), seeds)]
        self._options: dict[str, Any] = {"maps": maps, "seed": seed}
        self._share, self._steps = share, max(1, round(_STEPS * share))

    def sizes(self) -> Curves:
        """Return steps of a tank that acts, a second, for each batch size."""
        teams = functools.partial(workloads.batch_env, "Teams", **self._options)
        duel = functools.partial(workloads.vector_env, "tankarena/Duel-v0", **self._options)
        makers: dict[str, tuple[Callable[..., Workload], list[int]]] = {
            "Teams": (teams, SIZES),
            "Teams, veterans": (functools.partial(teams, seats={"all": "veteran"}), SIZES),
            "Teams, grid": (functools.partial(teams, observation="grid"), _PICTURE_SIZES),
            "Teams, pixels": (functools.partial(teams, observation="pixels"), _PICTURE_SIZES),
            "Duel v hunter": (duel, SIZES),
            "Duel v veteran": (functools.partial(duel, opponent="veteran"), SIZES),
            "CartPole": (functools.partial(workloads.vector_env, "CartPole-v1"), SIZES),
        }
        most = self._share * SIZES[-1]
        return {
            label: {size: self._rate(make(size, self._steps)) for size in sizes if size <= most}
            for label, (make, sizes) in makers.items()
        }

    def scenarios(self) -> Table:
        """Time each scenario in a batch, with each observation, and with each kind of player."""
        choices: dict[str, dict[str, Any]] = {
            "features": {},
            "grid": {"observation": "grid"},
            "pixels": {"observation": "pixels"},
            "against veteran": {"opponent": "veteran"},
            "all are veterans": {"seats": {"all": "veteran"}},
            "against learned": {"opponent": "learned"},
        }
        batch = functools.partial(workloads.batch_env, battles=1024, steps=self._steps)
        makers = {label: functools.partial(batch, **each) for label, each in choices.items()}
        return self._by_scenario("BatchEnv of 1,024: tank-steps", makers)

    def interfaces(self) -> Table:
        """Time each scenario through each of the other interfaces."""
        steps, many = self._steps, 20 * self._steps

        def by_id(make: Callable[..., Workload], *numbers: int) -> Callable[..., Workload]:
            return lambda name, **options: make(SCENARIOS[name].env_id, *numbers, **options)

        makers = {
            "gym.make": by_id(workloads.single_env, many),
            "parallel_env": by_id(workloads.parallel_env, many),
            "AEC env": by_id(workloads.aec_env, many),
            "make_vec, 1,024": by_id(workloads.vector_env, 1024, steps),
        }
        if workloads.is_installed("stable_baselines3"):
            makers["SB3, 256"] = by_id(workloads.sb3_env, 256, steps)
        return self._by_scenario("Other interfaces: steps of one battle", makers)

    def _by_scenario(self, title: str, makers: dict[str, Any]) -> Table:
        rows = [
            [name, *(speed(self._rate(make(name, **self._options))) for make in makers.values())]
            for name in SCENARIOS
        ]
        return Table(title, ["Scenario", *makers], rows)

    def _rate(self, job: Workload) -> float:
        return rate_for(_SECONDS * self._share, job)


def table_of(curves: Curves) -> Table:
    """Give a row to each batch size."""
    rows = [
        [f"{size:,}", *(speed(curve[size]) if size in curve else "" for curve in curves.values())]
        for size in curves["Teams"]
    ]
    title = "Batch sizes: agent-steps, through BatchEnv for Teams and make_vec for the rest"
    return Table(title, ["Battles", *curves], rows)


def plot(curves: Curves, path: Path) -> None:
    """Draw speed against batch size."""
    from matplotlib.figure import Figure  # slow to import
    from matplotlib.ticker import EngFormatter

    figure = Figure((8, 4.2), layout="constrained")
    ax = figure.add_subplot(xscale="log", yscale="log")
    for label, curve in curves.items():
        style: dict[str, Any] = {"color": "grey", "linestyle": "--"} if label == "CartPole" else {}
        ax.plot(list(curve), list(curve.values()), marker="o", markersize=3, label=label, **style)
    ax.set(xlabel="battles in the batch", ylabel="agent-steps a second, on one core")
    ax.set_xticks(SIZES, [f"{size:,}" for size in SIZES])
    ax.yaxis.set_major_formatter(EngFormatter(sep=""))
    ax.tick_params("x", which="minor", bottom=False)
    ax.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False)
    with atomic_path(path) as draft:
        figure.savefig(draft, dpi=110)
