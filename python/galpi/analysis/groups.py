"""Topic shares by outlet, section or any other column."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from galpi.analysis.means import Means, checked_level, column_of, corrected, highest
from galpi.analysis.shares import Codes, articles_of, as_seen_by, stories_by
from galpi.analysis.tables import Tables, topic_rows
from galpi.corpus import Corpus
from galpi.models.base import TopicModel
from galpi.models.fit import Floats

_FEWEST_STORIES = 5


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Tables):
    """What `compare` returns.

    Attributes:
        shares: group, topic, name, share, low, high, n_articles; the largest group first.
        tests: topic, name, statistic (Welch's F), p, p_corrected, differs, and highest: the group
            whose `low` is highest. With fewer than two groups to test, p is missing.
        n_tested: The groups that entered the tests: those of at least five stories.
        n_ungrouped: Articles that were left out because their cell is blank.
    """

    shares: pd.DataFrame
    tests: pd.DataFrame
    by: str
    level: float
    n_tested: int
    n_ungrouped: int

    _displayed = ("tests",)

    def _summary(self) -> str:
        n_groups = self.shares["group"].nunique()
        found = (
            f"{self.tests['differs'].sum()} differ among the {self.n_tested:,} groups large enough "
            f"to test, at a corrected p below {1 - self.level:.2g}"
        )
        if self.n_tested < 2:
            found = f"no test, which needs two groups of {_FEWEST_STORIES} stories"
        blank = f" Articles left out for a blank cell: {self.n_ungrouped:,}."
        return (
            f"Topics by {self.by!r}, in {n_groups:,} group{'s' * (n_groups > 1)}: {found}."
            + blank * (self.n_ungrouped > 0)
        )


def compare(
    model: TopicModel, corpus: Corpus, by: str = "press", *, level: float = 0.95
) -> Comparison:
    """Each topic's mean share of each group's articles, and whether the groups differ.

    Args:
        by: A metadata column.
        level: Of the intervals. The chance of any false difference is at most 1 - level.
    """
    level, corpus = checked_level(level), as_seen_by(model, corpus)
    labels, groups = _groups(column_of(corpus, by, "to compare by"), corpus, by)
    means = Means.of(stories_by(model, corpus, labels))
    shares = means.table(model, "group", groups, level)
    tested = means.n_effective[:, 0] >= _FEWEST_STORIES
    statistic, p = _welch_tests(means, np.flatnonzero(tested))
    p_corrected = corrected(p)
    tests = topic_rows(
        model,
        model.shown_topics_,
        statistic=statistic,
        p=p,
        p_corrected=p_corrected,
        differs=p_corrected < 1 - level,
        highest=highest(shares)["group"],
    )
    n_ungrouped = len(np.unique(articles_of(corpus)[corpus.counted & (labels < 0)]))
    return Comparison(shares, tests, by, level, int(tested.sum()), n_ungrouped)


def _groups(column: "pd.Series[Any]", corpus: Corpus, by: str) -> tuple[Codes, Any]:
    """Each row's group, or -1, and the groups by falling size. Stray spaces make no new group."""
    cells = [(cell.strip() or None) if isinstance(cell, str) else cell for cell in column.tolist()]
    rows = np.flatnonzero(corpus.counted & pd.notna(pd.Series(cells, dtype=object)).to_numpy())
    if len(rows) == 0:
        raise ValueError(f"The column {by!r} is blank for every article. Compare by another.")
    try:
        codes, groups = pd.factorize(pd.Series([cells[row] for row in rows]))
    except TypeError:
        raise TypeError(f"The column {by!r} must hold one label per article, not lists.") from None
    _, first = np.unique(articles_of(corpus)[rows] * len(groups) + codes, return_index=True)
    order = np.argsort(-np.bincount(codes[first]), kind="stable")
    labels = np.full(len(corpus), -1)
    labels[rows] = np.argsort(order)[codes]
    return labels, groups[order]


def _welch_tests(means: Means, groups: Codes) -> tuple[Floats, Floats]:
    """A group that happens to lack a topic shows almost no variance, and would look certain.
    So no group's variance is taken to be below the pooled one."""
    from statsmodels.stats.oneway import anova_generic

    statistic, p = np.full((2, means.share.shape[1]), np.nan)
    if len(groups) < 2:
        return statistic, p
    squares, freedom = means.squares[groups], means.n_effective[groups] - 1
    variances = np.maximum(squares / freedom, squares.sum(axis=0) / freedom.sum()).clip(1e-12)
    for topic, variance in enumerate(variances.T):
        result = anova_generic(means.share[groups, topic], variance, means.n_effective[groups, 0])
        statistic[topic], p[topic] = result.statistic, result.pvalue
    return statistic, p
