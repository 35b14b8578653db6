"""Plots. Each draws on `ax`, or else on a new figure, and returns the axes."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from numpy.typing import NDArray

from tankarena.analysis.incidents import events
from tankarena.art.palette import LIVERIES
from tankarena.checks import choose
from tankarena.evaluation.plots import draw_matrix, draw_ratings
from tankarena.maps import Map
from tankarena.maps.heat import heat_of
from tankarena.maps.picture import draw_map
from tankarena.maps.terrain import FIELD
from tankarena.replay import Replay, Replays, each_replay
from tankarena.sim.constants import HULL, TICKS_PER_SECOND

if TYPE_CHECKING:
    from tankarena.evaluation.standings import Tournament

_EXTENT = 0, FIELD, FIELD, 0
_TEAMMATES = ("solid", "dashed", "dotted", "dashdot")


def plot_presence(replays: Replays, who: str = "all", ax: Axes | None = None) -> Axes:
    """Show where living tanks spend their time, on one map. `who` is a seat, a team or a player."""

    def seconds(replay: Replay) -> Any:
        timeline, seats = replay.timeline, _seats_of(replay, who)
        alive = timeline["tanks.alive"][seats] > 0
        x, y = (timeline[f"tanks.{axis}"][seats][alive] + HULL // 2 for axis in "xy")
        return heat_of(x, y) / TICKS_PER_SECOND

    return _heatmap(replays, who, seconds, f"Presence: {who}", "seconds a match", ax)


def plot_deaths(replays: Replays, who: str = "all", ax: Axes | None = None) -> Axes:
    """Show where tanks are destroyed, on one map. `who` is a seat, a team or a player."""

    def deaths(replay: Replay) -> Any:
        rows, names = events(replay), np.array(list(replay.players))[_seats_of(replay, who)]
        rows = rows[(rows["event"] == "deaths") & rows["tank"].isin(names)]
        return heat_of(rows["x"], rows["y"])

    return _heatmap(replays, who, deaths, f"Deaths: {who}", "deaths a match", ax)


def plot_destruction(replays: Replays, ax: Axes | None = None) -> Axes:
    """Show how often each piece of brick or steel falls, on one map."""

    def fallen(replay: Replay) -> NDArray[Any]:
        return 100.0 * (replay.timeline.fallen_at > 0)

    return _heatmap(replays, "all", fallen, "Terrain destroyed", "% of matches", ax)


def plot_paths(
    replay: Replays,
    who: str = "all",
    ax: Axes | None = None,
    *,
    start: int = 0,
    stop: int | None = None,
) -> Axes:
    """Draw where tanks drove between two ticks: a dot where each life began, a cross at a death."""
    replay = _only(replay)
    first, last = replay.at(start).tick, replay.at(-1 if stop is None else stop).tick
    if first > last:
        raise ValueError(f"start, at tick {first}, is after stop, at tick {last}.")
    seats, ax = _seats_of(replay, who, must_exist=True), _axes(ax, 5.2, 5.8)
    timeline, ticks = replay.timeline, slice(first, last + 1)
    _draw_terrain(
        ax, replay.map, f"Paths, {first / TICKS_PER_SECOND:.0f}–{last / TICKS_PER_SECOND:.0f} s"
    )
    for index in seats:
        seat = replay.game.lineup.seats[index]
        x, y = (timeline[f"tanks.{axis}"][index, ticks] + HULL // 2 for axis in "xy")
        died = timeline["events.deaths"][index, ticks] > 0
        alive = (timeline["tanks.alive"][index, ticks] > 0) & ~died
        began, ended = alive & ~np.r_[False, alive[:-1]], np.r_[died[1:], False]
        style: dict[str, Any] = {"color": _colour(seat.team), "markeredgecolor": "white"}
        nth = sum(other.team == seat.team for other in replay.game.lineup.seats[:index])
        dashes = _TEAMMATES[nth % len(_TEAMMATES)]
        ax.plot(np.where(alive, x, np.nan), y, linestyle=dashes, label=seat.name, **style)
        ax.plot(x[began], y[began], "o", **style)
        ax.plot(x[ended], y[ended], "X", markersize=9, **style)
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, frameon=False)
    return ax


def plot_score(replay: Replays, ax: Axes | None = None) -> Axes:
    """Draw each team's points over time."""
    replay, ax = _only(replay), _axes(ax, 6.4, 3.6)
    seats, times = replay.game.lineup.seats, np.arange(replay.ticks + 1) / TICKS_PER_SECOND
    for team, index in {seat.team: index for index, seat in enumerate(seats)}.items():
        points, name = replay.timeline["tanks.points"][index], seats[index].team_name
        ax.step(times, points, where="post", color=_colour(team), label=name)
    ax.set(xlabel="seconds", ylabel="points")
    ax.locator_params(axis="y", integer=True)
    ax.grid(alpha=0.3)
    ax.legend(frameon=False)
    return ax


def plot_win_matrix(tournament: "Tournament", ax: Axes | None = None) -> Axes:
    """Draw each agent's score against each other."""
    matrix, ax = tournament.matrix, _axes(ax, 5.2, 4.6)
    draw_matrix(ax, matrix)
    ax.set_yticks(range(len(matrix)), matrix.index, parse_math=False)
    return ax


def plot_ratings(tournament: "Tournament", ax: Axes | None = None) -> Axes:
    """Draw each agent's rating, with its interval."""
    draw_ratings(ax := _axes(ax, 5.2, 3.6), tournament.ratings)
    return ax


def _axes(ax: Axes | None, width: float, height: float) -> Axes:
    if ax is not None:
        return ax
    return plt.figure(figsize=(width, height), layout="constrained").add_subplot()


def _colour(team: int) -> str:
    """White and yellow would not show on white paper."""
    livery = LIVERIES[team]
    return livery.dark if livery.name in ("white", "yellow") else livery.main


def _only(given: Replays) -> Replay:
    replays = each_replay(given)
    first, second = next(replays, None), next(replays, None)
    if first is None or second is not None:
        raise ValueError("This plot is of one replay.")
    return first


def _names_in(replay: Replay) -> list[tuple[str, ...]]:
    """Return the names that each seat goes by."""
    seats = replay.game.lineup.seats
    return [("all", seat.team_name, seat.name, replay.players[seat.name]) for seat in seats]


def _seats_of(replay: Replay, who: str, must_exist: bool = False) -> list[int]:
    if must_exist:
        choose("seat, team or player", who, {n: None for names in _names_in(replay) for n in names})
    return [seat for seat, names in enumerate(_names_in(replay)) if who in names]


def _draw_terrain(ax: Axes, field: Map, title: str) -> None:
    faded = 0.45 * draw_map(field.terrain, size=512) / 255 + 0.55
    ax.imshow(faded, extent=_EXTENT)
    ax.set(xticks=[], yticks=[])
    ax.set_title(title, parse_math=False)


def _heatmap(
    replays: Replays,
    who: str,
    measure: Callable[[Replay], NDArray[Any]],
    title: str,
    unit: str,
    ax: Axes | None,
) -> Axes:
    """Average over the replays that `who` is in."""
    field, total, count = None, np.zeros(()), 0
    known: dict[str, None] = {}
    for replay in each_replay(replays):
        if replay.map != (field := field or replay.map):
            raise ValueError(
                f"A heatmap is of one map, but these replays are on {field.name!r} and "
                f"{replay.map.name!r}. Choose those of one, or play with maps= one map."
            )
        known |= {name: None for names in _names_in(replay) for name in names}
        if _seats_of(replay, who):
            total, count = total + measure(replay), count + 1
    if field is None:
        raise ValueError("There are no replays.")
    choose("seat, team or player", who, known)
    mean, ax = total / count, _axes(ax, 6.2, 5.2)
    _draw_terrain(ax, field, f"{title}, in {count:,} match{'es' * (count > 1)}")
    norm = PowerNorm(0.5, 0, mean.max() or 1)
    opacity = np.where(mean > 0, np.clip(0.25 + 1.5 * np.asarray(norm(mean)), 0, 1), 0)
    image = ax.imshow(mean, "magma_r", norm, alpha=opacity, extent=_EXTENT, interpolation="nearest")
    ax.figure.colorbar(image, ax.inset_axes((1.03, 0, 0.04, 1)), label=unit)
    return ax
