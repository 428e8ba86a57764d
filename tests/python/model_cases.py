"""The rows of the contract suite: every model, in each of its forms."""

from functools import partial

import numpy as np

import galpi
from corpora.planted import plant

CASES = {
    "lda": partial(galpi.LDA, n_topics=5),
    "lda-wide": partial(galpi.LDA, n_topics=150),
    "bigram": partial(galpi.BigramTopicModel, n_topics=5),
    "bigram-plain": partial(galpi.BigramTopicModel, n_topics=5, backoff=False),
    "tng": partial(galpi.TopicalNGram, n_topics=5),
    "tng-plain": partial(galpi.TopicalNGram, n_topics=5, backoff=False),
    "hdp": partial(galpi.HDP, initial_topics=10),
    "ctm": partial(galpi.CTM, n_topics=5),
    "mglda": partial(galpi.MGLDA, n_topics=5, n_local_topics=3),
    "slda": partial(galpi.SentenceLDA, n_topics=5),
}


def in_sentences(documents, seed=0):
    """Cuts each document into sentences of 1 to 11 words."""
    random = np.random.default_rng(seed)
    result = []
    for words in documents:
        cuts = np.cumsum(random.integers(1, 12, len(words)))
        result.append([part.tolist() for part in np.split(words, cuts[cuts < len(words)])])
    return result


def small_documents(n_documents=150, seed=0):
    planted = plant(5, n_documents=n_documents, n_words=300, mean_length=40, seed=seed)
    return in_sentences(planted.documents)


def assert_same_fit(first, second):
    for group in ("state", "estimate"):
        mine, theirs = getattr(first._fit, group), getattr(second._fit, group)
        assert mine.keys() == theirs.keys()
        for name in mine:
            np.testing.assert_array_equal(mine[name], theirs[name], err_msg=f"{group} {name}")
    np.testing.assert_array_equal(first.topic_word_, second.topic_word_)
    np.testing.assert_array_equal(first.doc_topic_, second.doc_topic_)
    assert first.log_likelihood_ == second.log_likelihood_
