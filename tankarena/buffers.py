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


class _Recycler:
    def __init__(self, shape: tuple[int, ...], dtype: type[np.generic]) -> None:
        self._shape, self._dtype = shape, dtype
        self._spare: collections.deque[NDArray[Any]] = collections.deque(maxlen=2)

    def __call__(self) -> NDArray[Any]:
        memory = self._spare.pop() if self._spare else np.empty(self._shape, self._dtype)
        # NumPy makes this the base of all views, as its own base is no array.
        owner = np.frombuffer(memory.data, self._dtype)
        weakref.finalize(owner, self._spare.append, memory)
        return owner.reshape(self._shape)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Recycler, (self._shape, self._dtype)
