"""Coherence: whether a topic's top words occur together (Röder, Both and Hinneburg 2015)."""

from collections.abc import Callable
from typing import Literal, overload

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from galpi import _core
from galpi.analysis.shares import as_seen_by
from galpi.analysis.tables import topic_rows
from galpi.corpus import Corpus
from galpi.models import checks
from galpi.models.base import TopicModel
from galpi.models.fit import Floats, core_corpus
from galpi.models.words import rank_words

_EPSILON = 1e-12  # the paper's, so that a pair that never meets has a logarithm
_WHOLE_DOCUMENT = 2**31
_MOST_WORDS = 1000
_TOKENS_PER_CALL = 1 << 20  # Ctrl-C is heard between calls


@overload
def coherence(
    model: TopicModel,
    corpus: Corpus,
    measure: str = ...,
    n_words: int = ...,
    window: int | None = ...,
    per_topic: Literal[False] = ...,
) -> float: ...
@overload
def coherence(
    model: TopicModel,
    corpus: Corpus,
    measure: str = ...,
    n_words: int = ...,
    window: int | None = ...,
    *,
    per_topic: Literal[True],
) -> pd.DataFrame: ...
def coherence(
    model: TopicModel,
    corpus: Corpus,
    measure: str = "npmi",
    n_words: int = 10,
    window: int | None = None,
    per_topic: bool = False,
) -> float | pd.DataFrame:
    """How much each topic's top words occur together in `corpus`. Higher is better.

    Reprints and flagged rows are left out, and so is a top word that the corpus lacks.

    Args:
        measure: "npmi", "umass" or "c_v".
        window: Tokens in the sliding window: by default 10 for NPMI, 110 for C_v and the whole
            document for UMass. Without word order, it is always the document.
        per_topic: Return a table (topic, name and the measure) instead of the mean.
    """
    if not isinstance(measure, str) or measure not in _MEASURES:
        raise ValueError(f"measure must be 'npmi', 'umass' or 'c_v', not {measure!r}.")
    score, width = _MEASURES[measure]
    if window is not None:
        width = checks.whole_number("window", window, 2, _WHOLE_DOCUMENT)
    n_words = checks.whole_number("n_words", n_words, 2, _MOST_WORDS)
    corpus, topics = as_seen_by(model, corpus), model.shown_topics_
    words = np.array(rank_words(model._fitted(), n_words, "probability"), np.uint32)[topics]
    width = width if corpus.arrays.ordered else _WHOLE_DOCUMENT
    n_windows, counts = count_windows(corpus, words, width, checks.thread_count(model.n_jobs))
    values = np.full(len(topics), np.nan)
    for topic, together in enumerate(counts):
        if len(seen := np.flatnonzero(together.diagonal())) > 1:
            values[topic] = score(together[np.ix_(seen, seen)] / n_windows)
    table = topic_rows(model, topics, **{measure: values})
    return table if checks.flag("per_topic", per_topic) else float(table[measure].mean())


def count_windows(
    corpus: Corpus, words: NDArray[np.uint32], window: int, n_threads: int
) -> tuple[int, NDArray[np.int64]]:
    """The number of windows, and for each list of `words` the windows that hold each pair."""
    rows, size = np.flatnonzero(corpus.trained), words.shape[1]
    tokens = core_corpus(corpus.arrays, len(corpus.vocabulary))
    calls = np.cumsum(corpus.arrays.lengths[rows]) // _TOKENS_PER_CALL
    n_windows, counts = 0, np.zeros(words.size * size, np.int64)
    for part in np.split(rows, np.flatnonzero(np.diff(calls)) + 1):
        more, pairs = _core.count_cooccurrence(tokens, part, words, size, window, n_threads)
        n_windows += more
        counts += pairs
    return n_windows, counts.reshape(-1, size, size)


def _pairwise_npmi(joint: Floats) -> Floats:
    single, smoothed = joint.diagonal(), joint + _EPSILON
    # Words that are in every window would give 0 / 0.
    return np.where(joint < 1, np.log(smoothed / np.outer(single, single)) / -np.log(smoothed), 1)


def _npmi(joint: Floats) -> float:
    return float(_pairwise_npmi(joint)[np.tril_indices(len(joint), -1)].mean())


def _umass(joint: Floats) -> float:
    """log p(word | a word ranked above it)."""
    given = np.log((joint + _EPSILON) / joint.diagonal())
    return float(given[np.tril_indices(len(joint), -1)].mean())


def _c_v(joint: Floats) -> float:
    """The cosine between each word's NPMI with the top words and the sum of all of those."""
    vectors = _pairwise_npmi(joint)
    total = vectors.sum(axis=0)
    return float(np.mean(vectors @ total / np.linalg.norm(vectors, axis=1)) / np.linalg.norm(total))


_MEASURES: dict[str, tuple[Callable[[Floats], float], int]] = {
    "npmi": (_npmi, 10),
    "umass": (_umass, _WHOLE_DOCUMENT),
    "c_v": (_c_v, 110),
}
COHERENCE_MEASURES = tuple(_MEASURES)
