"""Topics as points on a plane, here and in pyLDAvis."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import entr

from galpi.analysis.shares import as_seen_by, checked_model, document_shares
from galpi.analysis.tables import topic_rows
from galpi.corpus import Corpus
from galpi.models.base import TopicModel
from galpi.models.fit import Floats

# A word this close to a topic's lowest probability has the prior's weight and next to no count.
_NEAR_FLOOR = 1.05


def topic_map(model: TopicModel) -> pd.DataFrame:
    """topic, name, x, y and share: classical scaling of the Jensen-Shannon distances, in bits."""
    topics = checked_model(model).shown_topics_
    squared = _divergences(model.topic_word_[topics])
    centred = squared - squared.mean(axis=0) - squared.mean(axis=1, keepdims=True) + squared.mean()
    values, vectors = np.linalg.eigh(-centred / 2)
    axes = np.zeros((2, len(topics)))
    for axis, value, vector in zip(axes, values[::-1], vectors.T[::-1], strict=False):
        if value > 1e-12:
            # An eigenvector's sign is arbitrary: the first topic that is off the axis decides it.
            axis[:] = np.sqrt(value) * vector * np.sign(vector[np.abs(vector) > 1e-6][0])
    return topic_rows(model, topics, x=axes[0], y=axes[1], share=model.topic_shares_[topics])


def pyldavis_data(model: TopicModel, corpus: Corpus) -> dict[str, Any]:
    """The keyword arguments of `pyLDAvis.prepare`. Topics keep their numbers."""
    corpus = as_seen_by(model, corpus)
    rows = np.flatnonzero(corpus.counted)
    arrays = corpus.arrays.take(rows)
    n_topics = max(model.shown_topics_) + 1  # pyLDAvis numbers topics by their place
    shares = document_shares(model, corpus)[rows, :n_topics]
    return {
        "topic_term_dists": model.topic_word_[:n_topics].copy(),
        "doc_topic_dists": shares / shares.sum(axis=1, keepdims=True),
        "doc_lengths": arrays.lengths,
        "vocab": list(model.vocabulary_),
        "term_frequency": np.bincount(arrays.words, minlength=len(model.vocabulary_)),
        "sort_topics": False,
        "start_index": 0,
    }


def _divergences(topics: Floats) -> Floats:
    """Jensen-Shannon divergences. Most words are at a topic's floor, and are summed at once."""
    floors = topics.min(axis=1)
    raised = topics > _NEAR_FLOOR * floors[:, None]
    halves, n_both = np.empty((2, len(topics), len(topics)))
    for topic, words in enumerate(map(np.flatnonzero, raised)):
        both = raised[:, words]  # these words come up again from the other topic's side
        terms = _terms(topics[topic, words], topics[:, words])
        halves[topic] = np.where(both, terms / 2, terms).sum(axis=1)
        n_both[topic] = both.sum(axis=1)
    n_raised = raised.sum(axis=1)
    n_neither = topics.shape[1] - n_raised - n_raised[:, None] + n_both
    total: Floats = halves + halves.T + n_neither * _terms(floors, floors[:, None])
    return total


def _terms(p: Floats, q: Floats) -> Floats:
    terms: Floats = (entr((p + q) / 2) - (entr(p) + entr(q)) / 2) / np.log(2)
    return terms
