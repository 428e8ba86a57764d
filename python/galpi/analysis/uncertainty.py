"""Credible intervals, from states that the model's chain goes on to visit."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from galpi.analysis.means import checked_level
from galpi.analysis.posteriors import sample_posteriors
from galpi.analysis.shares import Codes, as_seen_by, is_grouped, is_training_corpus
from galpi.analysis.tables import Tables, long_table, topic_rows
from galpi.corpus import Corpus
from galpi.models import checks
from galpi.models.base import TopicModel
from galpi.models.words import rank_words

_MOST_COUNTS = 500_000_000  # 2 GB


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
    # A reprint's sentences are not its original's one for one.
    sources = rows if is_grouped(corpus) else corpus.original[rows]
    known = corpus.trained[sources]
    places = (np.cumsum(corpus.trained) - 1)[sources[known]]

    by_document, by_topic = sample_posteriors(model, corpus, places, words, n_states, spacing)
    n_threads = checks.thread_count(model.n_jobs)
    figures = np.full((3, len(rows), len(topics)), np.nan)
    figures[0, known] = fit.doc_topic[np.ix_(np.flatnonzero(fit.trained)[places], topics)]
    figures[1:, known] = by_document.intervals(level, n_threads)
    columns = dict(zip(("share", "low", "high"), figures, strict=True))
    low, high = by_topic.intervals(level, n_threads)
    word_table = topic_rows(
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


def _chosen_rows(documents: Iterable[int] | None, n_rows: int) -> Codes:
    if documents is None:
        return np.arange(n_rows)
    if isinstance(documents, str) or not isinstance(documents, Iterable):
        raise TypeError(f"documents must be a list of row numbers, not {documents!r}.")
    rows = [checks.whole_number("A row in documents", row, 0, n_rows - 1) for row in documents]
    return np.array(rows, np.intp)
