"""Progress bars, shown only where someone is watching."""

import sys
from collections.abc import Iterable
from typing import Any


def progress_bar(items: Iterable[Any] | None, unit: str, wanted: bool, **options: Any) -> Any:
    """Return a tqdm bar that is silent outside a terminal or a notebook."""
    from tqdm import tqdm  # slow to import

    is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    return tqdm(items, unit=f" {unit}", disable=not (wanted and is_watched), **options)
