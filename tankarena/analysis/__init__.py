"""Replays as tidy tables, and as plots.

Wherever `replays` is asked for, give a `Replay`, a file, a folder of files, or a list of those.
"""

from tankarena.analysis.incidents import events
from tankarena.analysis.plots import (
    plot_deaths,
    plot_destruction,
    plot_paths,
    plot_presence,
    plot_ratings,
    plot_score,
    plot_win_matrix,
)
from tankarena.analysis.tables import matches, tanks, tracks

__all__ = [
    "events",
    "matches",
    "plot_deaths",
    "plot_destruction",
    "plot_paths",
    "plot_presence",
    "plot_ratings",
    "plot_score",
    "plot_win_matrix",
    "tanks",
    "tracks",
]
