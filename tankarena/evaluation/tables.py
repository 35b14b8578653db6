"""Matches as a DataFrame, and as CSV and Parquet files."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from tankarena.checks import import_extra
from tankarena.evaluation.matches import Match
from tankarena.files import atomic_path, checked_target
from tankarena.maps import Map

COLUMNS = ("scenario", *Match._fields[:5], "map", *Match._fields[5:])

_SCORES = {"win": 1.0, "draw": 0.5, "loss": 0.0}


def table_of(matches: Sequence[Match], maps: Sequence[Map], record: dict[str, Any]) -> pd.DataFrame:
    """Return a row for each match. The record goes in `attrs`, which Parquet keeps."""
    table = pd.DataFrame(matches)
    names = table["map_id"].map({field.id: field.name for field in maps})
    table = table.assign(scenario=record["scenario"], map=names)[list(COLUMNS)]
    table.attrs = {"record": record}
    return table


def scores_of(matches: pd.DataFrame) -> "pd.Series[float]":
    """Return 1 for each win, a half for each draw and 0 for each loss."""
    return matches["result"].map(_SCORES)


def checked_table_path(path: str | os.PathLike[str]) -> Path:
    """Refuse a path that cannot be written, for its format or its place."""
    if not isinstance(path, str | os.PathLike) or not (_is_csv(path) or _is_parquet(path)):
        raise ValueError(f"Matches are saved as .csv or .parquet, not as {str(path)!r:.200}.")
    if _is_parquet(path):
        import_extra("pyarrow", "parquet", "Parquet")
    checked_target(path)
    return Path(path)


def write_table(matches: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write matches atomically. In CSV, an apostrophe keeps a name from being a formula."""
    with atomic_path(checked_table_path(path)) as draft:
        if _is_parquet(path):
            matches.to_parquet(draft, index=False)
        else:
            columns = matches.columns.intersection(["agent", "teammate", "opponent", "map"])
            names = {column: matches[column].map(_as_text) for column in columns}
            matches.assign(**names).to_csv(draft, index=False)


def holds_matches(path: Path) -> bool:
    """Tell whether a file has just the columns that `write_table` gives it."""
    try:
        table = pd.read_parquet(path) if _is_parquet(path) else pd.read_csv(path, nrows=0)
    except ValueError:
        return False
    return tuple(table.columns) == COLUMNS


def _as_text(name: str) -> str:
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name


def _is_csv(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".csv"


def _is_parquet(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".parquet"
