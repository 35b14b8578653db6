"""A user's choice of some slots of a batch."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tankarena.checks import whole_number


def checked_slots(slots: ArrayLike | None, count: int) -> NDArray[np.int64]:
    """Turn an index, a list of them or a mask into indices. None is all."""
    if slots is None:
        return np.arange(count, dtype=np.int64)
    array = np.asarray(slots)
    if array.dtype == bool and array.shape == (count,):
        return np.flatnonzero(array)
    if array.ndim > 1 or array.dtype == bool:
        raise ValueError(f"slots must be indices or {count} booleans, not {slots!r:.60}.")
    indices = [whole_number("A slot", i, 0, count - 1) for i in array.ravel().tolist()]
    if len(set(indices)) < len(indices):
        raise ValueError("slots lists a slot twice. If it is meant as a mask, give booleans.")
    return np.array(indices, np.int64)
