"""Quantiles of many mixtures of beta distributions at once."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, betaln, expit, log_expit, logit

from galpi.models.fit import Floats
from galpi.token_arrays import gather_ranges

_MAX_STEPS = 100
_SETTLED = 1e-3  # of a Newton step in logits; the error that it leaves is about its square
_LOGIT_RANGE = (-700.0, 36.0)  # beyond it, a double is 0 or 1


class BetaMixtures:
    """Row i is the even mixture of Beta(a[i, s], b[i, s]) over s."""

    def __init__(self, a: Floats, b: Floats) -> None:
        # Most states give a cell the same few counts, so equal parts are merged.
        order = np.argsort(a, axis=1)
        a, b = np.take_along_axis(a, order, 1), np.take_along_axis(b, order, 1)
        new = np.ones(a.shape, np.bool_)
        new[:, 1:] = (np.diff(a) != 0) | (np.diff(b) != 0)
        self._starts = np.append(0, np.cumsum(new.sum(axis=1)))
        self._a, self._b = a[new], b[new]
        self._weights = np.diff(np.flatnonzero(new), append=new.size) / a.shape[1]
        self._log_norms = betaln(self._a, self._b)
        self._centres = np.log(a.mean(axis=1) / b.mean(axis=1)).clip(*_LOGIT_RANGE)

    def quantile(self, probability: float) -> Floats:
        """By Newton's method on logits, where both tails are straight, kept inside a bracket."""
        found = self._centres.copy()
        low, high = (np.full(len(found), bound) for bound in _LOGIT_RANGE)
        rows = np.arange(len(found))
        for _ in range(_MAX_STEPS):
            at = found[rows]
            mass, density = self._mass_and_density(rows, at)
            low[rows] = np.where(mass < probability, at, low[rows])
            high[rows] = np.where(mass < probability, high[rows], at)
            with np.errstate(all="ignore"):  # a step that is not a number falls to bisection
                step = (logit(probability) - logit(mass)) * mass * (1 - mass) / density
            target = (at + step).clip(*_LOGIT_RANGE)
            settled = np.abs(target - at) < _SETTLED
            inside = (low[rows] <= target) & (target <= high[rows]) & (density > 0)
            inside &= settled | (np.abs(target - at) < 0.99 * (high[rows] - low[rows]))
            found[rows] = np.where(inside, target, (low[rows] + high[rows]) / 2)
            rows = rows[~(inside & settled) & (high[rows] - low[rows] > _SETTLED**2)]
            if len(rows) == 0:
                break
        return np.where(found > _LOGIT_RANGE[0] + 1, expit(found), 0)

    def _mass_and_density(self, rows: NDArray[np.intp], logits: Floats) -> tuple[Floats, Floats]:
        parts, starts = gather_ranges(self._starts, rows)
        a, b, weights = self._a[parts], self._b[parts], self._weights[parts]
        x, log_x, log_rest = (
            np.repeat(values, np.diff(starts))
            for values in (expit(logits), log_expit(logits), log_expit(-logits))
        )
        density = np.exp(a * log_x + b * log_rest - self._log_norms[parts])
        return (
            np.add.reduceat(weights * betainc(a, b, x), starts[:-1]),
            np.add.reduceat(weights * density, starts[:-1]),
        )
