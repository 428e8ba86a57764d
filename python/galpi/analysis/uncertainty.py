"""Credible intervals, from states that the model's chain goes on to visit."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.typing import NDArray

from galpi.analysis.beta_mixtures import BetaMixtures
from galpi.analysis.means import checked_level
from galpi.analysis.shares import Codes, as_seen_by, is_training_corpus
from galpi.analysis.tables import Tables, long_table, topic_table
from galpi.archive import Arrays
from galpi.corpus import Corpus
from galpi.evaluation.matching import match_topics
from galpi.models import checks
from galpi.models.base import TopicModel
from galpi.models.fit import Floats, topic_word_of
from galpi.models.words import rank_words

_MOST_COUNTS = 500_000_000  # 2 GB
_CELLS_PER_TASK = 20_000


@dataclass(frozen=True, eq=False, repr=False)
class CredibleIntervals(Tables):
    """What `credible_intervals` returns. The estimates are the model's own.

    Attributes:
        documents: document (the row number), topic, name, share, low, high. A reprint has its
            original's figures, and any other row that was not trained on has blanks.
        words: topic, name, word, probability, low, high.
    """

    documents: pd.DataFrame
    words: pd.DataFrame
    level: float
    n_states: int

    _displayed = ("documents", "words")

    def _summary(self) -> str:
        return f"{100 * self.level:g}% credible intervals (states sampled: {self.n_states:,})."


def credible_intervals(
    model: TopicModel,
    corpus: Corpus,
    level: float = 0.9,
    n_states: int = 40,
    *,
    spacing: int = 10,
    documents: Iterable[int] | None = None,
    n_words: int = 10,
) -> CredibleIntervals:
    """Equal-tailed intervals for documents' topic shares and topics' word probabilities.

    Each state of the chain gives a Dirichlet posterior, and the intervals are those of their
    mixture. A copy of the chain is run on, so the model does not change.

    Args:
        corpus: The one that the model was trained on.
        spacing: Sweeps from one state to the next.
        documents: Row numbers; by default, every row.
        n_words: How many of each topic's most probable words.
    """
    level, corpus = checked_level(level), as_seen_by(model, corpus)
    n_states = checks.whole_number("n_states", n_states, 1, 100_000)
    spacing = checks.whole_number("spacing", spacing, 1, 100_000)
    fit, topics = model._fitted(), np.array(model.shown_topics_)
    if not is_training_corpus(model, corpus):
        raise ValueError(
            "Credible intervals come from the model's chain, so they need the corpus that it was "
            "trained on (after partial_fit, the latest)."
        )
    rows = _chosen_rows(documents, len(corpus))
    ranked = rank_words(fit, checks.whole_number("n_words", n_words, 1, 2**31), "probability")
    words = np.array(ranked)[topics]
    if (size := (len(rows) * len(topics) + words.size) * n_states) > _MOST_COUNTS:
        raise ValueError(
            f"That is {size:,} counts to hold; the limit is {_MOST_COUNTS:,}. Choose some rows "
            "with documents=, or lower n_states or n_words."
        )
    known = corpus.trained[corpus.original[rows]]
    places = (np.cumsum(corpus.trained) - 1)[corpus.original[rows[known]]]

    by_document = _Dirichlets(n_states, len(places), len(topics))
    by_topic = _Dirichlets(n_states, *words.shape)
    for index, state in enumerate(model._later_states(corpus, n_states, spacing)):
        alpha, eta, now = state["alpha"], state["eta"], _numbers_in(state, model)
        counts, alive = state["doc_topic"].reshape(-1, len(alpha))[places], now >= 0
        by_document.put(index, counts[:, now] * alive, counts.sum(axis=1, dtype=float))
        by_document.add_prior(alpha[now] * alive, alpha.sum())
        counts, alive = state["word_topic"].reshape(-1, len(eta)), alive[:, None]
        totals = counts.sum(axis=0, dtype=float)[now] * alive[:, 0]
        by_topic.put(index, counts[words, now[:, None]] * alive, totals)
        by_topic.add_prior(eta[now, None], eta[now, None] * len(counts))

    n_threads = checks.thread_count(model.n_jobs)
    figures = np.full((3, len(rows), len(topics)), np.nan)
    figures[0, known] = fit.doc_topic[np.ix_(np.flatnonzero(fit.trained)[places], topics)]
    figures[1:, known] = by_document.intervals(level, n_threads)
    columns = dict(zip(("share", "low", "high"), figures, strict=True))
    low, high = by_topic.intervals(level, n_threads)
    word_table = topic_table(
        model,
        topics.repeat(words.shape[1]),
        word=[model.vocabulary_[word] for word in words.ravel()],
        probability=fit.topic_word[topics[:, None], words].ravel(),
        low=low.ravel(),
        high=high.ravel(),
    )
    return CredibleIntervals(
        long_table(model, "document", rows, columns), word_table, level, n_states
    )


class _Dirichlets:
    """Chosen counts of several Dirichlet posteriors, a row each, in every state."""

    def __init__(self, n_states: int, n_rows: int, n_columns: int) -> None:
        self._counts = np.empty((n_states, n_rows, n_columns), np.float32)
        self._totals = np.empty((n_states, n_rows, 1))
        # Learned priors barely move, and with their mean many states become one and the same.
        self._prior = np.zeros((n_rows, n_columns))
        self._prior_total = np.zeros((n_rows, 1))

    def put(self, state: int, counts: NDArray[Any], totals: Floats) -> None:
        self._counts[state], self._totals[state, :, 0] = counts, totals

    def add_prior(self, prior: Floats, total: Floats) -> None:
        self._prior += prior / len(self._counts)
        self._prior_total += total / len(self._counts)

    def intervals(self, level: float, n_threads: int) -> Floats:
        """(2, rows, columns) lower and upper bounds."""
        n_rows, n_columns = self._prior.shape
        tails, step = [(1 - level) / 2, (1 + level) / 2], _CELLS_PER_TASK // n_columns + 1
        parts = Parallel(n_threads, require="sharedmem")(
            delayed(self._quantiles)(slice(first, first + step), tails)
            for first in range(0, n_rows, step)
        )
        return np.concatenate([np.empty((2, 0, n_columns)), *parts], axis=1)

    def _quantiles(self, rows: slice, tails: list[float]) -> Floats:
        a = self._counts[:, rows] + self._prior[rows]
        totals = self._totals[:, rows] + self._prior_total[rows]
        if not self._prior_total.any():  # CTM's states hold draws of the shares themselves
            return np.quantile(a / totals, tails, axis=0, method="weibull")
        # The floor turns a share that must be 0 or 1 into a beta that all but is.
        a, b = (part.clip(1e-9).reshape(len(a), -1).T for part in (a, totals - a))
        mixtures = BetaMixtures(a, b)
        return np.reshape(
            [mixtures.quantile(tail) for tail in tails], (2, -1, self._prior.shape[1])
        )


def _chosen_rows(documents: Iterable[int] | None, n_rows: int) -> Codes:
    if documents is None:
        return np.arange(n_rows)
    if isinstance(documents, str) or not isinstance(documents, Iterable):
        raise TypeError(f"documents must be a list of row numbers, not {documents!r}.")
    rows = [checks.whole_number("A row in documents", row, 0, n_rows - 1) for row in documents]
    return np.array(rows, np.intp)


def _numbers_in(state: Arrays, model: TopicModel) -> Codes:
    """Where each shown topic is in a later state, or -1. Only HDP's topics come and go."""
    if "n_topics" in model.get_params():
        return np.array(model.shown_topics_)
    return match_topics(model.topic_word_[model.shown_topics_], topic_word_of(state))[0]
