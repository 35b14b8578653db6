"""Spreads a kernel's work over threads."""

import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
from numpy.typing import NDArray

MAX_THREADS = 256
_LEAST_SHARE = 128  # battles; for fewer, waking a thread costs more than it saves


def share_out(
    job: Callable[[NDArray[np.int64]], None], slots: NDArray[np.int64], threads: int
) -> None:
    """Call `job` on shares of `slots` side by side, one of them in this thread."""
    own, *rest = np.array_split(slots, max(1, min(threads, len(slots) // _LEAST_SHARE)))
    futures = [_pool(os.getpid()).submit(job, share) for share in rest]
    try:
        job(own)
    finally:
        wait(futures)
    for future in futures:
        future.result()


@functools.cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """Keyed by process, since threads don't survive a fork. They start only when needed."""
    return ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="tankarena")
