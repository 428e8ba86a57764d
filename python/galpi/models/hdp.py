"""The hierarchical Dirichlet process."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from galpi import _core
from galpi.archive import Arrays
from galpi.corpus import Corpus
from galpi.models import checks
from galpi.models.base import TopicModel
from galpi.models.fit import Fit, Floats
from galpi.models.lda import LDA
from galpi.models.saving import plain

_SHOWN_SHARE = 0.005


class HDP(TopicModel):
    """A topic model that finds the number of topics. They are numbered from the largest.

    Args:
        initial_topics: Where the search starts. It is no limit.
        alpha: How closely documents follow the topics' global weights.
        gamma: How readily new topics open.
        eta: The prior on topics' words, per word.
        learn_priors: Learn all three, starting from the values given.

    The other parameters are as in `LDA`.
    """

    kind = "hdp"
    initial_topics: int
    alpha: float
    gamma: float
    eta: float

    def __init__(
        self,
        initial_topics: int = 50,
        *,
        n_sweeps: int | None = None,
        alpha: float = 5.0,
        gamma: float = 1.0,
        eta: float = 0.01,
        learn_priors: bool = True,
        schedule: str = "auto",
        random_state: int = 0,
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self._store(locals())

    @property
    def topic_weights_(self) -> Floats:
        """(K,) the global weights of the live topics, which sum to 1."""
        priors: Floats = self._fitted().estimate["alpha"]
        return priors / float(priors.sum())

    @property
    def alpha_(self) -> float:
        return float(self._fitted().state["concentration"][0])

    @property
    def gamma_(self) -> float:
        return float(self._fitted().state["gamma"][0])

    @property
    def n_topics_trace_(self) -> "pd.Series[int]":
        """The number of live topics after each sweep."""
        counts = self._fitted().state["n_topics_trace"].astype(np.int64)
        return pd.Series(counts, pd.RangeIndex(1, len(counts) + 1, name="sweep"), name="n_topics")

    @property
    def shown_topics_(self) -> list[int]:
        """The topics with 0.5% or more of the tokens, and in any case the largest."""
        shares = self.topic_shares_
        least = min(_SHOWN_SHARE, shares.max())
        return [int(topic) for topic in np.flatnonzero(shares >= least)]

    def to_lda(self) -> LDA:
        """A fitted LDA with the same topics. Its `resume` goes on with their number fixed."""
        fit = self._fitted()
        slots, averages = fit.estimate["slots"], ("doc_topic", "word_topic")
        numbers = np.zeros(len(fit.state["weights"]), np.uint16)
        numbers[slots] = np.arange(len(slots))
        shared = {name: it for name, it in fit.settings.items() if name in LDA._get_param_names()}
        shared |= {"alpha": fit.estimate["alpha"], "eta": self.eta_}
        lda = LDA(len(slots), **shared)
        lda._fit = replace(
            fit,
            settings=plain(lda.get_params()),
            estimate={name: fit.estimate[name] for name in (*averages, "alpha", "eta")},
            state={name: fit.estimate[name] for name in (*averages, "alpha")}
            | {name: fit.state[name] for name in ("eta", "position", "trace")}
            | {"topics": numbers[fit.state["topics"]]},
            freeze=LDA._freeze,
        )
        return lda

    def _start_chain(self, corpus: _core.Corpus, inherited: Arrays) -> _core.Chain:
        return _core.hdp_chain(
            corpus,
            self._sampler_options(),
            checks.topic_count("initial_topics", self.initial_topics),
            checks.prior("alpha", self.alpha),
            checks.prior("gamma", self.gamma),
            checks.prior("eta", self.eta),
        )

    @staticmethod
    def _freeze(estimate: Arrays) -> _core.Predictor:
        return _core.lda_predictor(estimate)

    def _check_loaded(self) -> None:
        fit = self._fitted()
        n_slots, ids = len(fit.state["weights"]), fit.estimate["topic_ids"]
        slots, topics = fit.estimate["slots"], fit.state["topics"]
        if not (
            slots.dtype == topics.dtype == fit.state["n_topics_trace"].dtype == np.uint16
            and len(slots) == len(ids) == fit.n_topics
            and max(slots.max(), topics.max()) < n_slots
            and all(len(fit.state[name]) == 1 for name in ("concentration", "gamma", "eta"))
        ):
            raise ValueError("its topics do not fit their slots")

    def _follow_names(self, earlier: Fit, estimate: Arrays) -> dict[int, str]:
        later = _later_numbers(earlier.estimate, estimate)
        return {
            int(later[topic]): name for topic, name in earlier.names.items() if later[topic] >= 0
        }

    def _later_states(self, corpus: Corpus, n_states: int, spacing: int) -> Iterator[Arrays]:
        """In this model's numbering: a topic that has died is empty, and a newborn is left out."""
        own = self._fitted().estimate
        for state in super()._later_states(corpus, n_states, spacing):
            later, width = _later_numbers(own, state), len(state["alpha"])
            yield {
                "alpha": np.where(later >= 0, state["alpha"][later], _core.MIN_PRIOR),
                "eta": state["eta"][later],
            } | {
                name: (state[name].reshape(-1, width)[:, later] * (later >= 0)).ravel()
                for name in ("doc_topic", "word_topic")
            }


def _later_numbers(earlier: Arrays, later: Arrays) -> NDArray[np.intp]:
    """Each earlier topic's number in a later estimate, or -1 if it has died."""
    numbers = {topic_id: topic for topic, topic_id in enumerate(later["topic_ids"].tolist())}
    return np.array([numbers.get(it, -1) for it in earlier["topic_ids"].tolist()], np.intp)
