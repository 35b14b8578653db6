"""Rates with confidence intervals, over matches that share seeds."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

CONFIDENCE = 0.95

_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Rate(NamedTuple):
    """A share from 0 to 1, and its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1%} ({self.low:.1%} to {self.high:.1%})"


def rate_of(outcomes: ArrayLike, seeds: ArrayLike) -> Rate:
    """Return the mean of outcomes from 0 to 1, with Wilson's interval at their effective number.

    That is the number of independent matches that would vary as much as the seeds' totals do. It
    is kept between the number of seeds and the number of matches.
    """
    values = np.asarray(outcomes, float)
    mean = float(values.mean())
    residuals = np.bincount(np.unique(seeds, return_inverse=True)[1], values - mean)
    effective = float(len(residuals))
    if 0 < mean < 1 and len(residuals) > 1:
        variance = len(residuals) * float(residuals.var(ddof=1)) / len(values) ** 2
        apparent = mean * (1 - mean) / variance if variance else math.inf
        effective = min(max(apparent, effective), len(values))
    return _wilson(mean, effective)


def _wilson(mean: float, count: float) -> Rate:
    centre = (count * mean + _Z**2 / 2) / (count + _Z**2)
    reach = _Z * math.sqrt(count * mean * (1 - mean) + _Z**2 / 4) / (count + _Z**2)
    return Rate(mean, centre - reach if mean > 0 else 0.0, centre + reach if mean < 1 else 1.0)
