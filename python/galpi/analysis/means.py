"""Mean topic shares by period or by group, with confidence intervals."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from galpi.analysis.shares import Stories, sum_by
from galpi.analysis.tables import long_table
from galpi.corpus import Corpus
from galpi.models import checks
from galpi.models.base import TopicModel
from galpi.models.fit import Floats

# A class's own spread weighs as much as all classes' once it holds five stories' worth of a topic.
_BORROWED = 5.0
# With nothing to go by, shares spread as widely as shares can: one story at one half says so.
_WIDEST = 0.25
_ENOUGH_ARTICLES = 10


@dataclass(frozen=True, eq=False)
class Means:
    """A row per class and a column per shown topic; the counts have one column."""

    share: Floats
    n_articles: Floats
    n_effective: Floats  # independent articles that would say as much (Kish)
    squares: Floats  # squared distances from `share`, summed as if over `n_effective` articles
    constant: NDArray[np.bool_]  # per topic: no story differs, as when there is one topic

    @classmethod
    def of(cls, stories: Stories) -> "Means":
        label, weights = stories.label, stories.n_articles
        n_articles = sum_by(label, weights, np.ones((len(label), 1)))
        n_effective = n_articles**2 / sum_by(label, weights, weights[:, None])
        share = np.clip(sum_by(label, weights, stories.shares) / n_articles, 0, 1)
        distances = share[label]
        distances -= stories.shares
        squares = sum_by(label, weights, np.square(distances, out=distances))
        squares *= n_effective / n_articles
        constant = np.ptp(stories.shares, axis=0) < 1e-12
        return cls(share, n_articles, n_effective, squares, constant)

    def interval(self, level: float) -> tuple[Floats, Floats]:
        """Wilson's interval, with the variance a fitted multiple of share × (1 − share).

        Most articles have almost none of a topic and a few have much, so a small class's own
        variance is usually far too low. The multiple therefore leans on that of all classes.
        """
        from statsmodels.stats.proportion import proportion_confint

        binomial = self.share * (1 - self.share) * (self.n_effective - 1)
        pooled = (self.squares.sum(axis=0) + _WIDEST) / (binomial.sum(axis=0) + _WIDEST)
        dispersion = (self.squares + _BORROWED * pooled) / (binomial + _BORROWED)
        size = self.n_effective / dispersion
        low, high = proportion_confint(self.share * size, size, 1 - level, "wilson")
        certain = self.constant & (self.share > 1 - 1e-12)
        return np.where(certain, self.share, low), np.where(certain, self.share, high)

    def table(self, model: TopicModel, key: str, labels: Any, level: float) -> pd.DataFrame:
        low, high = self.interval(level)
        counts = self.n_articles.astype(np.int64)
        columns = {"share": self.share, "low": low, "high": high, "n_articles": counts}
        return long_table(model, key, labels, columns)


def highest(shares: pd.DataFrame) -> pd.DataFrame:
    """Each topic's row with the highest lower bound, among the classes that are not strays."""
    sizes = shares["n_articles"]
    usual = np.quantile(sizes, 0.5, weights=sizes, method="inverted_cdf")
    bounds = shares[sizes >= min(usual, _ENOUGH_ARTICLES)].groupby("topic", sort=False)["low"]
    return shares.loc[bounds.idxmax()].reset_index(drop=True)


def corrected(p: Floats) -> Floats:
    """The Holm-Šidák correction, over the topics that were tested."""
    from statsmodels.stats.multitest import multipletests

    result, tested = p.copy(), ~np.isnan(p)
    if tested.any():
        with np.errstate(divide="ignore"):  # it takes the logarithm of 1 - p
            result[tested] = multipletests(p[tested], method="holm-sidak")[1]
    return result


def checked_level(level: object) -> float:
    return checks.number("level", level, 0.01, 0.9999)


def column_of(corpus: Corpus, name: Any, purpose: str) -> "pd.Series[Any]":
    if not isinstance(name, str | int):
        raise TypeError(
            f"Give the name of one metadata column {purpose}, not {type(name).__name__}."
        )
    if name not in corpus.metadata:
        raise ValueError(
            f"The corpus has no column {name!r} {purpose}. Its columns are "
            f"{corpus.metadata.columns.tolist()}."
        )
    return corpus.metadata[name]
