"""Ranking a topic's words."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from galpi.models import checks
from galpi.models.fit import Fit, Floats

_DEFAULT_WEIGHTS = {"probability": 1.0, "relevance": 0.6, "frex": 0.5}
_LABEL_WORDS = 3
_labels: WeakKeyDictionary[Fit, list[str]] = WeakKeyDictionary()


def rank_words(fit: Fit, n: int, by: str, weight: float | None = None) -> list[NDArray[np.intp]]:
    """Each topic's first n words. Ties go to the word that is more frequent in the corpus."""
    if by not in _DEFAULT_WEIGHTS:
        raise ValueError(f"by must be 'probability', 'relevance' or 'frex', not {by!r}.")
    weight = _DEFAULT_WEIGHTS[by] if weight is None else checks.number("weight", weight, 0, 1)
    return [_highest(scores, n) for scores in _scores(fit, by, weight)]


def automatic_labels(fit: Fit) -> list[str]:
    if fit not in _labels:
        vocabulary = fit.preparation.vocabulary
        ranked = rank_words(fit, _LABEL_WORDS, "relevance")
        _labels[fit] = ["·".join(vocabulary[word] for word in words) for words in ranked]
    return _labels[fit]


def _scores(fit: Fit, by: str, weight: float) -> Iterator[Floats]:
    topics = fit.topic_word
    if by == "probability":
        yield from topics
    elif by == "relevance":  # Sievert and Shirley 2014
        log_overall = np.log(np.einsum("k,kv->v", fit.topic_shares, topics))
        for topic in topics:
            yield np.log(topic) - (1 - weight) * log_overall
    else:  # Bischof and Airoldi 2012
        overall = topics.sum(axis=0)
        for topic in topics:
            yield 1 / (weight / _quantiles(topic) + (1 - weight) / _quantiles(topic / overall))


def _quantiles(values: Floats) -> Floats:
    _, position, counts = np.unique(values, return_inverse=True, return_counts=True)
    quantiles: Floats = np.cumsum(counts)[position] / len(values)
    return quantiles


def _highest(scores: Floats, n: int) -> NDArray[np.intp]:
    n = min(n, len(scores))
    candidates = np.flatnonzero(scores >= np.partition(scores, -n)[-n])
    return candidates[np.argsort(-scores[candidates], kind="stable")[:n]]
