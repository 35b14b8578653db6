"""Draws a tournament's ratings and matrix."""

from pathlib import Path
from typing import Any, cast

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_RATINGS_WIDTH, _CELL_SIDE, _LETTER_WIDTH = 3.2, 0.5, 0.085  # inches
_LEAST_MATRIX_WIDTH = 1.8
_GAP = 0.03  # of the whole width
_MOST_LABELLED = 20  # columns; with more, the cells have no figures


def plot_standings(
    ratings: pd.DataFrame, matrix: pd.DataFrame, title: str, ax: Axes | None
) -> Axes:
    """Draw the two side by side, with a row for each agent."""
    rows, columns = np.minimum(matrix.shape, _MOST_LABELLED)
    width = _RATINGS_WIDTH + max(_CELL_SIDE * columns, _LEAST_MATRIX_WIDTH)
    if ax is None:
        names = _LETTER_WIDTH * max(map(len, ratings.index))
        size = width + names + 0.5, _CELL_SIDE * rows + 0.7 * names + 1.2
        ax = plt.figure(figsize=size, layout="constrained").add_subplot()
    ax.set_axis_off()
    ax.set_title(title, parse_math=False)
    split = _RATINGS_WIDTH / width
    draw_ratings(ax.inset_axes((0, 0, split - _GAP, 1)), ratings)
    draw_matrix(ax.inset_axes((split, 0, 1 - split, 1)), matrix)
    return ax


def save_plot(ax: Axes, path: Path) -> None:
    """Write the figure that `plot_standings` made, and close it."""
    figure = cast(Figure, ax.figure)
    figure.savefig(path, dpi=150)
    plt.close(figure)


def draw_ratings(ax: Axes, ratings: pd.DataFrame) -> None:
    """Draw each agent's rating and interval."""
    rows = range(len(ratings))
    ax.hlines(rows, ratings["low"], ratings["high"], linewidth=2)
    ax.plot(ratings["rating"], rows, "o", markersize=4, color="black")
    ax.set_yticks(rows, ratings.index, parse_math=False)
    ax.set(xlabel="rating, with its 95% interval", ylim=(len(rows) - 0.5, -0.5))
    ax.grid(alpha=0.3)


def draw_matrix(ax: Axes, matrix: pd.DataFrame) -> None:
    """Draw the scores, with the rows left unnamed."""
    scores = matrix.to_numpy(float)
    ax.imshow(scores, cmap="RdBu", vmin=0, vmax=1, aspect="auto")
    slanted: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(range(matrix.shape[1]), matrix.columns, parse_math=False, **slanted)
    ax.set(xlabel="score against, in %", yticks=[])
    if max(matrix.shape) <= _MOST_LABELLED:
        for row, column in np.argwhere(~np.isnan(scores)):
            score = scores[row, column]
            colour = "white" if abs(score - 0.5) > 0.3 else "black"
            ax.text(column, row, f"{100 * score:.0f}", ha="center", va="center", color=colour)
