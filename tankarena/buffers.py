"""Fresh arrays that don't cost a page fault for each 4 KB."""

import collections
import functools
import math
import weakref
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Scalar = TypeVar("Scalar", bound=np.generic)

_WORTH_REUSING = 1 << 18  # bytes


def array_maker(shape: tuple[int, ...], dtype: type[Scalar]) -> Callable[[], NDArray[Scalar]]:
    """Return a function that makes uninitialized arrays, each wholly its caller's own.

    A large array's memory is used again, but only once that array and every view of it are gone.
    """
    if math.prod(shape) * np.dtype(dtype).itemsize < _WORTH_REUSING:
        return cast(Callable[[], NDArray[Scalar]], functools.partial(np.empty, shape, dtype))
    return _Recycler(shape, dtype)


def checked_buffer(out: object, shape: tuple[int, ...], dtype: type[Scalar]) -> NDArray[Scalar]:
    """Return a caller's own array, provided that a kernel can write into it."""
    if not isinstance(out, np.ndarray):
        raise ValueError(
            f"out must be a NumPy array, not a {type(out).__name__}. Of a tensor, give .numpy()."
        )
    if (out.shape, out.dtype) != (shape, dtype):
        raise ValueError(f"out must be {np.dtype(dtype)} {shape}, not {out.dtype} {out.shape}.")
    if not out.flags.carray:
        raise ValueError("out must be writable, aligned and contiguous in C order.")
    return np.asarray(out)


class _Recycler:
    def __init__(self, shape: tuple[int, ...], dtype: type[np.generic]) -> None:
        self._shape, self._dtype = shape, dtype
        # The last few blocks of memory, each with the array that it was last lent to.
        self._loans: collections.deque[tuple[Any, weakref.ref[Any]]] = collections.deque(maxlen=3)

    def __call__(self) -> NDArray[Any]:
        memory = self._take_back() or np.empty(self._shape, self._dtype).data
        # NumPy makes this the base of all views, as its own base is no array.
        borrower = np.frombuffer(memory, self._dtype)
        self._loans.appendleft((memory, weakref.ref(borrower)))
        return borrower.reshape(self._shape)

    def _take_back(self) -> Any:
        for index, (memory, borrower) in enumerate(self._loans):
            if borrower() is None:
                del self._loans[index]
                return memory
        return None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Recycler, (self._shape, self._dtype)
