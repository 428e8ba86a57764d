"""Corpora drawn by the generative stories of the two sentence models."""

import numpy as np

from corpora.planted import Planted


def _planted(documents, topic_word, shares):
    vocabulary = [f"w{word:04}" for word in range(topic_word.shape[1])]
    named = [[[vocabulary[w] for w in words] for words in document] for document in documents]
    return Planted(named, vocabulary, topic_word, shares)


def _draw_each(rng, distributions, rows):
    """An outcome from each of the given rows, all in one search of their running sums."""
    found = np.searchsorted(np.cumsum(distributions), rows + rng.random(len(rows)))
    return found % distributions.shape[1]


def _cut(rng, distributions, rows, lengths):
    sentences = np.split(_draw_each(rng, distributions, rows), np.cumsum(lengths)[:-1])
    width = lengths.shape[1]
    return [sentences[first : first + width] for first in range(0, len(sentences), width)]


def plant_sentences(n_topics, n_documents, n_sentences=10, alpha=0.3, background=0.3, seed=0):
    """The corpus, whose last topic is the background, and each sentence's topic."""
    rng = np.random.default_rng(seed)
    topic_word = rng.dirichlet(np.full(500, 0.05), n_topics + 1)
    shares = rng.dirichlet(np.broadcast_to(alpha, n_topics), n_documents)
    topics = _draw_each(rng, shares, np.repeat(np.arange(n_documents), n_sentences))
    lengths = 3 + rng.poisson(5, (n_documents, n_sentences))
    rows = np.repeat(topics, lengths.ravel())
    rows[rng.random(len(rows)) < background] = n_topics
    return _planted(_cut(rng, topic_word, rows, lengths), topic_word, shares), topics


def plant_windows(n_global, n_local, n_documents, n_sentences=20, kind=(2, 2), gamma=0.5, seed=0):
    """Global topics come first. A window has three sentences, and both alphas are 0.1."""
    rng, n_windows = np.random.default_rng(seed), n_sentences + 2
    topic_word = rng.dirichlet(np.full(500, 0.05), n_global + n_local)
    shares = rng.dirichlet(np.full(n_global, 0.1), n_documents)
    lengths = 3 + rng.poisson(5, (n_documents, n_sentences))
    sentence = np.repeat(np.arange(lengths.size), lengths.ravel())
    document, place = np.divmod(sentence, n_sentences)
    offset = _draw_each(rng, rng.dirichlet(np.full(3, gamma), lengths.size), sentence)
    window = document * n_windows + place + offset
    is_local = _draw_each(rng, rng.dirichlet(kind, n_documents * n_windows), window)
    local = _draw_each(rng, rng.dirichlet(np.full(n_local, 0.1), n_documents * n_windows), window)
    rows = np.where(is_local, n_global + local, _draw_each(rng, shares, document))
    return _planted(_cut(rng, topic_word, rows, lengths), topic_word, shares)
