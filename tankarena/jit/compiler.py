"""The three kernel decorators, and the cache of compiled code."""

import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

from tankarena.jit.watcher import WATCHER

F = TypeVar("F", bound=Callable[..., Any])

# Without numba's runtime a kernel cannot allocate, and pays for no reference counts.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
# The layers above `envs`, on which no kernel can depend.
_PLAIN_PYTHON = ("analysis", "bench", "cli", "evaluation", "integrations", "web")


def kernel(function: F) -> F:
    """Let compiled code call `function`. Called from Python, it stays plain Python."""
    return cast(F, register_jitable(forceinline=False, **_OPTIONS)(function))


def inline(function: F) -> F:
    """Like `kernel`, for a small or hot function that should melt into its callers."""
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(function))


def entry_point(function: F) -> F:
    """Compile `function` for calls from Python: on first use, cached, and free of the GIL."""
    if numba.config.DISABLE_JIT:
        return np.errstate(over="ignore")(function)  # the random generator wraps on purpose
    # numba notices edits to the function's own file only, but it files the cache under this name.
    function.__qualname__ += f"_{_source_digest()}"
    try:
        compiled = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:  # no writable folder
        compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    WATCHER.entry_points.add(compiled)
    return cast(F, compiled)


@functools.cache
def _source_digest() -> str:
    digest = hashlib.sha256(f"bounds checks: {numba.config.BOUNDSCHECK}".encode())
    package = Path(__file__).parent.parent
    for path in sorted(package.rglob("*.py")):
        if path.relative_to(package).parts[0] not in _PLAIN_PYTHON:
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
