"""What training leaves behind."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from galpi import _core
from galpi.archive import Arrays
from galpi.models.fingerprints import fingerprint_from, sums_of
from galpi.text.preparation import Preparation
from galpi.token_arrays import TokenArrays

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Fit:
    """A model replaces its Fit whole and never changes it, so threads may share a model."""

    settings: dict[str, Any]  # the model's parameters when it was trained
    preparation: Preparation
    fingerprint: str  # of the tokens trained on
    estimate: Arrays  # see Sampler::estimate
    state: Arrays  # of the chain
    inherited: Arrays  # what the chain was given besides the settings, such as prior counts
    log_likelihood: float
    converged: bool
    n_tokens: int
    n_sentences: int
    trained: NDArray[np.bool_]  # per row of the corpus
    untrained_topics: Floats  # a row of shares for each of the other rows
    topic_shares: Floats
    names: dict[int, str]  # those given by the user
    freeze: Callable[[Arrays], _core.Predictor]

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def n_topics(self) -> int:
        return len(self.estimate["alpha"])

    @cached_property
    def predictor(self) -> _core.Predictor:
        return self.freeze(self.estimate)

    @cached_property
    def topic_word(self) -> Floats:
        return read_only(topic_word_of(self.estimate))

    @cached_property
    def doc_topic(self) -> Floats:
        shares = doc_topic_of(self.estimate)
        if not self.trained.all():
            trained, shares = shares, np.empty((len(self.trained), self.n_topics))
            shares[self.trained] = trained
            shares[~self.trained] = self.untrained_topics
        return read_only(shares)

    def core_corpus(self, arrays: TokenArrays) -> _core.Corpus:
        return core_corpus(arrays, len(self.preparation.vocabulary))


def topic_word_of(estimate: Arrays) -> Floats:
    """(K, V) word probabilities."""
    eta = estimate["eta"]
    weights: Floats = np.add(
        estimate["word_topic"].reshape(-1, len(eta)).T, eta[:, None], order="C"
    )
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def doc_topic_of(estimate: Arrays) -> Floats:
    """(D, K) topic shares of the documents trained on."""
    alpha = estimate["alpha"]
    weights: Floats = estimate["doc_topic"].reshape(-1, len(alpha)) + alpha
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def topic_shares_of(estimate: Arrays, lengths: NDArray[np.int64]) -> Floats:
    """(K,) the share of the tokens that each topic holds, without the prior."""
    counts = estimate["doc_topic"].reshape(len(lengths), -1)
    totals = counts.sum(axis=1, dtype=np.float64)
    tokens: Floats = np.einsum("d,dk->k", lengths / np.where(totals > 0, totals, 1), counts)
    return read_only(tokens / tokens.sum())


def core_corpus(arrays: TokenArrays, n_words: int) -> _core.Corpus:
    return _core.Corpus(
        n_words, arrays.words, arrays.links, arrays.sentence_starts, arrays.document_starts
    )


def fingerprint_of(arrays: TokenArrays, vocabulary: list[str]) -> str:
    return fingerprint_from([sums_of(arrays)], vocabulary)


def infer_shares(predictor: _core.Predictor, arrays: TokenArrays, n_threads: int) -> Floats:
    shares, _ = predictor.infer(core_corpus(arrays, predictor.n_words()), False, n_threads)
    return shares.reshape(-1, predictor.n_topics())


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array
