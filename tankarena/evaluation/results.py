"""What the results of `evaluate` and `tournament` share."""

import dataclasses
import os
from typing import Any

import pandas as pd

from tankarena.checks import whole_number
from tankarena.evaluation.matches import Match
from tankarena.evaluation.rematches import Rematches
from tankarena.evaluation.tables import write_table
from tankarena.replay import Replay


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Results:
    """A table of matches, and the way to their replays.

    Attributes:
        matches: A row for each match.
        record: The versions and settings that it was played with, as JSON-ready data.
    """

    matches: pd.DataFrame
    record: dict[str, Any]
    _rematches: Rematches

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the matches to a .csv or .parquet file, in place of any that is there."""
        write_table(self.matches, path)

    def replay(self, row: "int | pd.Series[Any]") -> Replay:
        """Return the replay of a row of `matches`, given as the row or as its index."""
        if isinstance(row, pd.Series):
            return self.replays(row.to_frame().T)[0]
        index = whole_number("row", row, 0, self.matches.index.max())
        return self.replays(self.matches.loc[[index]])[0]

    def replays(self, rows: pd.DataFrame | None = None) -> list[Replay]:
        """Return the replays of some rows of `matches`, or of all."""
        rows = self.matches if rows is None else rows
        if not isinstance(rows, pd.DataFrame) or not set(Match._fields) <= set(rows.columns):
            raise ValueError("Give rows of this result's matches, with all their columns.")
        wanted, ours = (
            [Match(*row) for row in table[list(Match._fields)].itertuples(index=False)]
            for table in (rows, self.matches[self.matches["seed"].isin(rows["seed"])])
        )
        if foreign := set(wanted) - set(ours):
            raise ValueError(f"Episode {foreign.pop().episode} is not as this result has it.")
        return self._rematches.find(wanted)
