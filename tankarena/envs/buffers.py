"""Fresh arrays that don't cost a page fault for each 4 KB."""

import collections
import math
import weakref
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

_WORTH_REUSING = 1 << 16  # numbers


def array_maker(*shape: int) -> Callable[[], NDArray[np.float32]]:
    """Return a function that makes uninitialized float32 arrays, each wholly its caller's own.

    A large array's memory is used again, but only once that array and every view of it are gone.
    """
    if math.prod(shape) < _WORTH_REUSING:
        return lambda: np.empty(shape, np.float32)
    spare: collections.deque[NDArray[np.float32]] = collections.deque(maxlen=2)

    def make() -> NDArray[np.float32]:
        memory = spare.pop() if spare else np.empty(shape, np.float32)
        # NumPy makes this the base of all views, as its own base is no array.
        owner = np.frombuffer(memory.data, np.float32)
        weakref.finalize(owner, spare.append, memory)
        return owner.reshape(shape)

    return make
