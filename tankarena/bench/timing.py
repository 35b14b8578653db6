"""Timing, and the tables that report it."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

Key = TypeVar("Key")
Workload = Callable[[], float]  # it does one round's work, and returns how much

ROUNDS = 9


class Table(NamedTuple):
    """A part of the report."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def rates(jobs: Mapping[Key, Workload]) -> dict[Key, float]:
    """Return each job's work a second. They take turns, so that all meet the same conditions."""
    work, seconds = dict.fromkeys(jobs, 0.0), dict.fromkeys(jobs, 0.0)
    for _ in range(ROUNDS):
        for name, job in jobs.items():
            start = time.perf_counter()
            work[name] += job()
            seconds[name] += time.perf_counter() - start
    return {name: work[name] / seconds[name] for name in jobs}


def rate_for(seconds: float, job: Workload) -> float:
    """Return a job's work a second, over as many rounds as fit, after one that is not timed."""
    job()
    start, work = time.perf_counter(), job()
    while (spent := time.perf_counter() - start) < seconds:
        work += job()
    return work / spent


def seconds_a_call(seconds: float, call: Callable[[], object]) -> float:
    """Return how long one call takes, timed as by `rate_for`."""

    def once() -> int:
        call()
        return 1

    return 1 / rate_for(seconds, once)


def speed(rate: float) -> str:
    """Write a rate with about three figures."""
    rate = _rounded(rate)
    if rate >= 1e6:
        return f"{rate / 1e6:#.3g}".rstrip(".") + "M/s"
    return f"{rate:,g}/s"


def duration(seconds: float) -> str:
    """Write a time with about three figures."""
    seconds = _rounded(seconds)
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{seconds * scale:,g} {unit}"


def _rounded(value: float) -> float:
    """Round before a unit is chosen, as rounding may carry into the next."""
    return float(f"{value:.3g}")
