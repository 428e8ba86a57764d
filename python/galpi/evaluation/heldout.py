"""One held-out measure for every model."""

import math
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Literal, overload

import numpy as np

from galpi.analysis.shares import checked_model
from galpi.corpus import Corpus
from galpi.models.base import DEFAULT_PARTICLES, TopicModel
from galpi.models.sentences import as_corpus


@dataclass(frozen=True)
class HeldOutScore:
    perplexity: float
    n_tokens: int  # that were scored
    unknown_share: float  # of all tokens: words outside the vocabulary are not scored


@overload
def perplexity(
    model: TopicModel, heldout: Any, n_particles: int = ..., *, details: Literal[False] = ...
) -> float: ...
@overload
def perplexity(
    model: TopicModel, heldout: Any, n_particles: int = ..., *, details: Literal[True]
) -> HeldOutScore: ...
def perplexity(
    model: TopicModel, heldout: Any, n_particles: int = DEFAULT_PARTICLES, *, details: bool = False
) -> float | HeldOutScore:
    """exp(-mean log p(word | the words before it)), with the topics frozen. Lower is better.

    `heldout` is a Corpus, raw texts or token lists. Reprints and flagged rows are left out. Models
    are comparable when they share a vocabulary.
    """
    corpus = as_corpus(heldout, checked_model(model).preparation_)
    n_tokens = int(corpus.arrays.lengths[corpus.trained].sum())
    if n_tokens == 0:
        raise ValueError("The held-out documents have no word that the model knows.")
    if not corpus.arrays.ordered:
        corpus = in_random_order(corpus)
    total = model.log_probability(corpus, n_particles)[corpus.trained].sum()
    value = math.exp(-total / n_tokens)
    if not details:
        return value
    n_unknown = int(corpus.arrays.n_unknown[corpus.trained | (corpus.arrays.lengths == 0)].sum())
    return HeldOutScore(value, n_tokens, n_unknown / (n_tokens + n_unknown))


def in_random_order(corpus: Corpus) -> Corpus:
    """Perplexity is estimated from left to right, and a bag of words is stored sorted, with each
    word's repeats side by side. The order given here owes nothing to the one stored."""
    arrays = corpus.arrays
    documents = np.repeat(np.arange(len(arrays)), arrays.lengths)
    words = arrays.words[np.lexsort((arrays.words, documents))]
    order = np.lexsort((np.random.default_rng(0).random(len(words)), documents))
    shuffled = copy(corpus)
    shuffled.arrays = replace(arrays, words=words[order])
    return shuffled
