"""Bradley–Terry ratings on Elo's scale, with bootstrap intervals."""

import math

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from tankarena.evaluation.intervals import CONFIDENCE
from tankarena.evaluation.tables import scores_of

PAR = 1000
RESAMPLES = 1000

_SCALE = 400 / math.log(10)  # a lead of 400 is odds of ten to one
_PRIOR = 0.5  # the wins that each side of each pairing starts with: one drawn match

Floats = NDArray[np.float64]


def ratings_of(matches: pd.DataFrame, seed: int, *, is_mission: bool) -> pd.DataFrame:
    """Return each agent's `rating`, `low` and `high`, best first.

    `PAR` is the agents' mean or, in a mission, the rating of the opponent that they all met.
    The bootstrap is Bayesian: it weights each seed at random, with all of its matches, and the
    prior's wins too, so that a clean sweep still has an interval.
    """
    scores = scores_of(matches).groupby([matches["agent"], matches["opponent"], matches["seed"]])
    won, played = (t.unstack(fill_value=0) for t in (scores.sum(), scores.size()))
    agents, opponents = (won.index.get_level_values(level) for level in (0, 1))
    names = (agents if is_mission else agents.append(opponents)).unique().sort_values()
    first = names.get_indexer(agents)
    second = np.full_like(first, len(names)) if is_mission else names.get_indexer(opponents)
    players = np.eye(len(names) + is_mission)
    pairings = (players[first] - players[second])[:, :-1]  # the last player is held at zero
    by_seed = np.array([won, played - won], float)  # [won or lost, pairing, seed]

    def on_scale(strengths: Floats) -> Floats:
        if not is_mission:
            strengths = np.append(strengths, 0)
            strengths -= strengths.mean()
        return PAR + _SCALE * strengths

    fitted = _fit(pairings, by_seed.sum(axis=2) + _PRIOR, np.zeros(pairings.shape[1]))
    rng = np.random.default_rng([seed, RESAMPLES])  # apart from the stream that drew the seeds
    tallies = (
        by_seed @ rng.exponential(size=by_seed.shape[2]) + rng.gamma(_PRIOR, size=by_seed.shape[:2])
        for _ in range(RESAMPLES)
    )
    resampled = [on_scale(_fit(pairings, tally, fitted)) for tally in tallies]
    low, high = np.quantile(resampled, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], axis=0)
    table = pd.DataFrame({"rating": on_scale(fitted), "low": low, "high": high}, names).round(2)
    return table.rename_axis("agent").sort_values("rating", ascending=False, kind="stable")


def _fit(pairings: Floats, tally: Floats, start: Floats) -> Floats:
    """Return the likeliest strengths, in log-odds. `pairings` has a +1 and a -1 in each row."""
    won, lost = tally

    def loss_and_slope(strengths: Floats) -> tuple[float, Floats]:
        lead = pairings @ strengths
        loss = -(won @ log_expit(lead) + lost @ log_expit(-lead))
        return loss, (lost * expit(lead) - won * expit(-lead)) @ pairings

    def curvature(strengths: Floats) -> Floats:
        lead = pairings @ strengths
        return np.asarray(pairings.T * ((won + lost) * expit(lead) * expit(-lead)) @ pairings)

    return np.asarray(
        minimize(loss_and_slope, start, jac=True, hess=curvature, method="trust-exact").x
    )
