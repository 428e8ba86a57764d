"""Whether a topic's share rises or falls."""

from math import isqrt

import numpy as np
from scipy import stats

from galpi.analysis.means import Means
from galpi.analysis.shares import Stories, sum_by
from galpi.models.fit import Floats

FEWEST_PERIODS = 3


def main_stretch(n_articles: Floats) -> tuple[int, int]:
    """The range of periods without the thin ones at either end, up to 5% of the articles each.

    A few articles dated decades before the rest would otherwise decide the slope.
    """
    sizes = np.sort(n_articles)
    usual = sizes[np.searchsorted(np.cumsum(sizes), sizes.sum() / 2)]

    def n_thin(counts: Floats) -> int:
        return int(np.argmin((counts < usual / 10) & (np.cumsum(counts) <= counts.sum() / 20)))

    first, last = n_thin(n_articles), len(n_articles) - n_thin(n_articles[::-1])
    return (first, last) if last - first >= FEWEST_PERIODS else (0, len(n_articles))


def fit_slopes(stories: Stories, means: Means, times: Floats) -> tuple[Floats, Floats, Floats]:
    """Each topic's slope per unit of `times`, its standard error, and a two-sided p.

    Each way to estimate the error is too small somewhere, Newey and West's when periods are few,
    so the largest is taken.
    """
    slope, error, p = np.full((3, means.share.shape[1]), np.nan)
    n_periods, weights = len(times), means.n_articles[:, 0]
    if n_periods < 2:
        return slope, error, p
    times = times - np.average(times, weights=weights)
    influence = times / np.sum(weights * times**2)  # of one article on the slope
    slope = np.where(means.constant, 0, (weights * influence) @ means.share)
    if n_periods < FEWEST_PERIODS:
        return slope, error, p

    error = np.maximum(
        _between_stories(stories, times, influence, slope),
        [_between_periods(series, times, weights) for series in means.share.T],
    )
    error[means.constant] = 0
    statistic = np.divide(slope, error, out=np.zeros_like(slope), where=error > 0)
    return slope, error, 2 * stats.t.sf(np.abs(statistic), n_periods - 2)


def _between_periods(series: Floats, times: Floats, weights: Floats) -> float:
    """The larger of Newey and West's error and the plain one, widened as for AR(1) residuals."""
    from statsmodels.regression.linear_model import WLS
    from statsmodels.stats.sandwich_covariance import cov_hac

    line = WLS(series, np.column_stack([np.ones(len(times)), times]), weights).fit()
    lagged = line.wresid[1:] @ line.wresid[:-1]
    correlation = lagged / line.ssr if lagged > 0 else 0
    widened = line.cov_params()[1, 1] * (1 + correlation) / (1 - correlation)
    return float(np.sqrt(max(widened, cov_hac(line, isqrt(len(times)) - 1)[1, 1])))


def _between_stories(stories: Stories, times: Floats, influence: Floats, slope: Floats) -> Floats:
    """The larger of two errors clustered on stories: one from each story's own residual, corrected
    for leverage so that a stray date makes no trend, and one from the variance of all."""
    weights, times, influence = stories.n_articles, times[stories.label], influence[stories.label]
    # The table has a row per story, so it is made once and changed in place.
    residuals = np.outer(times, -slope)
    residuals += stories.shares
    residuals -= stories.mean
    _, story = np.unique(stories.story, return_inverse=True)
    leverage = np.bincount(story, weights * (1 / weights.sum() + times * influence))
    scores = sum_by(story, weights * influence / np.maximum(1 - leverage, 1e-9)[story], residuals)
    own = np.sqrt(np.einsum("ik,ik->k", scores, scores))
    spread = np.sqrt(np.einsum("i,ik,ik->k", weights / weights.sum(), residuals, residuals))
    error: Floats = np.maximum(
        own, spread * np.linalg.norm(np.bincount(story, weights * influence))
    )
    return error
