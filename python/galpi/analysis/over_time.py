"""Topic shares over time."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from galpi.analysis.means import Means, checked_level, column_of, corrected, highest
from galpi.analysis.periods import dates_of, default_frequency, periods_of
from galpi.analysis.shares import articles_of, as_seen_by, stories_by
from galpi.analysis.slopes import FEWEST_PERIODS, fit_slopes, main_stretch
from galpi.analysis.tables import Tables, topic_rows
from galpi.corpus import Corpus
from galpi.models.base import TopicModel


@dataclass(frozen=True, eq=False, repr=False)
class Trends(Tables):
    """What `trends` returns.

    Attributes:
        shares: period (its first day), topic, name, share, low, high, n_articles. A period
            without articles has no rows.
        peaks: For each topic, the row of `shares` whose `low` is highest. Periods of fewer than
            ten articles are passed over, unless most articles are in such periods.
        slopes: topic, name, share, slope (per period), error, p, p_corrected, and trend: "hot",
            "cold" or "". With fewer than three periods nothing is tested, and p is missing.
        n_undated: Articles that were left out for want of a date.
        n_stray: Articles in thin periods at either end, which the slopes leave out.
    """

    shares: pd.DataFrame
    peaks: pd.DataFrame
    slopes: pd.DataFrame
    freq: str
    level: float
    n_undated: int
    n_stray: int

    _displayed = ("slopes",)

    def _summary(self) -> str:
        n_periods = self.shares["period"].nunique()
        hot, cold = ((self.slopes["trend"] == trend).sum() for trend in ("hot", "cold"))
        found = f"{hot} hot and {cold} cold, at a corrected p below {1 - self.level:.2g}"
        if n_periods < FEWEST_PERIODS:
            found = f"no test, which needs {FEWEST_PERIODS} periods"
        undated = f" Articles left out for want of a date: {self.n_undated:,}."
        return (
            f"Topics over {n_periods:,} {self.freq}{'s' * (n_periods > 1)}: {found}."
            + undated * (self.n_undated > 0)
            + f" Stray early or late articles, not tested: {self.n_stray:,}." * (self.n_stray > 0)
        )


def trends(
    model: TopicModel,
    corpus: Corpus,
    freq: str | None = None,
    *,
    date: str = "date",
    level: float = 0.95,
) -> Trends:
    """Each topic's mean share of the articles in each period, its peak, and whether it rises.

    Args:
        freq: "day", "week" (from Monday), "month" or "year"; by default, chosen from the dates.
        date: The metadata column that holds the dates.
        level: Of the intervals. The chance of any false trend is at most 1 - level.
    """
    level, corpus = checked_level(level), as_seen_by(model, corpus)
    column = column_of(corpus, date, "to take dates from")
    dates = dates_of(column)
    dated = corpus.counted & dates.notna()
    if not dated.any():
        given = column[corpus.counted].dropna()
        cause = f"holds values such as {str(given.iloc[0])[:40]!r}" if len(given) else "is blank"
        raise ValueError(
            f"No article has a date: the column {date!r} {cause}. Trends need whole dates, such "
            "as 2024-03-01; galpi.compare takes any column."
        )
    articles = articles_of(corpus)
    if freq is None:
        freq = default_frequency(dates[dated][np.unique(articles[dated], return_index=True)[1]])
    labels = np.full(len(corpus), -1)
    labels[dated], periods = periods_of(dates[dated], freq).factorize(sort=True)
    periods = pd.PeriodIndex(periods)

    stories = stories_by(model, corpus, labels)
    means = Means.of(stories)
    shares = means.table(model, "period", periods.start_time, level)
    first, last = main_stretch(means.n_articles[:, 0])
    n_stray = int(means.n_articles[:first].sum() + means.n_articles[last:].sum())
    tested = stories
    if n_stray:
        tested = stories_by(model, corpus, np.where(labels < last, labels - first, -1))
        means = Means.of(tested)
    times = periods[first:last].astype(np.int64).to_numpy(float)
    slope, error, p = fit_slopes(tested, means, times)
    p_corrected = corrected(p)
    slopes = topic_rows(
        model,
        model.shown_topics_,
        share=stories.mean,
        slope=slope,
        error=error,
        p=p,
        p_corrected=p_corrected,
        trend=np.where(p_corrected < 1 - level, np.where(slope > 0, "hot", "cold"), ""),
    )
    n_undated = len(np.unique(articles[corpus.counted & ~dated]))
    return Trends(shares, highest(shares), slopes, freq, level, n_undated, n_stray)
