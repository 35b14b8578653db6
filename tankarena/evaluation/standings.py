"""A tournament's result: its matrix, ratings and table."""

import functools
import html
import shutil
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from tankarena.evaluation.ratings import ratings_of
from tankarena.evaluation.results import Results
from tankarena.evaluation.tables import scores_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MIRRORED = {"win": "loss", "draw": "draw", "loss": "win"}


@dataclass(frozen=True, eq=False, repr=False)
class Tournament(Results):
    """What `tournament` returns. In its matches, `agent` is the one whose name sorts first.

    Attributes:
        is_mission: Whether the agents met only the scenario's opponent, as in Targets and Arcade.
    """

    is_mission: bool

    @functools.cached_property
    def ratings(self) -> pd.DataFrame:
        """By agent, best first: `rating`, its 95% `low` and `high`, `wins`, `draws`, `losses`."""
        results = self._from_both_sides()
        counts = pd.crosstab(results["agent"], results["result"])
        counts = counts.reindex(columns=list(_MIRRORED), fill_value=0)
        ratings = ratings_of(self.matches, self.record["seed"], is_mission=self.is_mission)
        return ratings.join(counts.set_axis(["wins", "draws", "losses"], axis="columns"))

    @functools.cached_property
    def matrix(self) -> pd.DataFrame:
        """Each row's score against each column, from 0 to 1, with a draw as half a win."""
        results, order = self._from_both_sides(), self.ratings.index
        scores = scores_of(results).groupby([results["agent"], results["opponent"]]).mean()
        matrix = scores.unstack().reindex(order)
        return matrix if self.is_mission else matrix.reindex(columns=order.rename("opponent"))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the ratings beside the matrix, in the room of `ax` or in a new figure."""
        from tankarena.evaluation.plots import plot_standings

        return plot_standings(self.ratings, self.matrix, self._title(), ax)

    def _from_both_sides(self) -> pd.DataFrame:
        results = self.matches[["agent", "opponent", "result"]]
        if self.is_mission:
            return results
        mirrored = results.rename(columns={"agent": "opponent", "opponent": "agent"})
        mirrored["result"] = mirrored["result"].map(_MIRRORED)
        return pd.concat([results, mirrored], ignore_index=True)

    def _title(self) -> str:
        return "{scenario}: {episodes:,} matches a pairing, seed {seed}".format_map(self.record)

    def _table(self) -> pd.DataFrame:
        """Return the ratings and the matrix as text. Opponents go by their ranks, to save room."""
        ratings, ranks = self.ratings, range(1, len(self.ratings) + 1)
        spans = [f"{low:.0f} to {high:.0f}" for low, high in ratings[["low", "high"]].to_numpy()]
        summary = ratings.assign(rating=ratings["rating"].round().astype(int), low=spans)
        summary = summary.rename(columns={"low": "95% interval"}).drop(columns="high")
        scores = self.matrix.map("{:.0%}".format, na_action="ignore").fillna("-")
        scores.columns = pd.Index(
            [f"v {n}" for n in (scores.columns if self.is_mission else ranks)]
        )
        return summary.join(scores).reset_index().set_axis(list(ranks))

    def __repr__(self) -> str:
        width = shutil.get_terminal_size(fallback=(120, 24)).columns
        return f"{self._title()}\n{self._table().to_string(line_width=width)}"

    def _repr_html_(self) -> str:
        with pd.option_context("display.max_colwidth", None):
            table = self._table().to_html(classes="tex2jax_ignore mathjax_ignore")
        return f"<p>{html.escape(self._title())}</p>{table}"
