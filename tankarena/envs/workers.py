"""Spreads a kernel's work over threads."""

import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_THREADS = 256
_LEAST_SHARE = 128  # battles; for fewer, waking a thread costs more than it saves


def share_out(
    kernel: Callable[..., None], slots: NDArray[np.int64], arguments: tuple[Any, ...], threads: int
) -> None:
    """Call `kernel(share, *arguments)` on shares of `slots` side by side, one in this thread."""
    count = min(threads, len(slots) // _LEAST_SHARE)
    if count <= 1:
        kernel(slots, *arguments)
        return
    own, *rest = (
        slots[i * len(slots) // count : (i + 1) * len(slots) // count] for i in range(count)
    )
    futures = [_pool(os.getpid()).submit(kernel, share, *arguments) for share in rest]
    try:
        kernel(own, *arguments)
    finally:
        wait(futures)
    for future in futures:
        future.result()


@functools.cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """Keyed by process, since threads don't survive a fork. They start only when needed."""
    return ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="tankarena")
