"""The Dirichlet posteriors of several states of a chain, and the quantiles of their mixture."""

from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray

from galpi.analysis.beta_mixtures import BetaMixtures
from galpi.analysis.shares import Codes
from galpi.corpus import Corpus
from galpi.models.base import TopicModel
from galpi.models.fit import Floats

_CELLS_PER_TASK = 20_000


class Dirichlets:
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


def sample_posteriors(
    model: TopicModel, corpus: Corpus, places: Codes, words: Codes, n_states: int, spacing: int
) -> tuple[Dirichlets, Dirichlets]:
    """Those of the trained documents at `places`, and of each shown topic's row of `words`."""
    by_document = Dirichlets(n_states, len(places), len(words))
    by_topic = Dirichlets(n_states, *words.shape)
    topics = np.array(model.shown_topics_)
    for index, state in enumerate(model._later_states(corpus, n_states, spacing)):
        alpha, eta = state["alpha"], state["eta"]
        counts = state["doc_topic"].reshape(-1, len(alpha))[places]
        by_document.put(index, counts[:, topics], counts.sum(axis=1, dtype=float))
        by_document.add_prior(alpha[topics], alpha.sum())
        counts = state["word_topic"].reshape(-1, len(eta))
        by_topic.put(index, counts[words, topics[:, None]], counts.sum(axis=0, dtype=float)[topics])
        by_topic.add_prior(eta[topics, None], eta[topics, None] * len(counts))
    return by_document, by_topic
