"""Sentence-LDA."""

import numpy as np
from numpy.typing import ArrayLike

from galpi import _core
from galpi.archive import Arrays
from galpi.models import checks
from galpi.models.base import TopicModel
from galpi.models.fit import Floats, read_only

_MAX_UNIT = 1_000_000


class SentenceLDA(TopicModel):
    """Each sentence has one topic, whatever the order of its words; common words have a background.

    A document's shares are shares of its sentences. The other arguments are LDA's.

    Args:
        unit: This many consecutive sentences share a topic.
    """

    kind = "slda"
    needs_sentences = True
    n_topics: int
    unit: int
    alpha: ArrayLike
    eta: float

    def __init__(
        self,
        n_topics: int = 20,
        unit: int = 1,
        *,
        n_sweeps: int | None = None,
        alpha: ArrayLike = 0.1,
        eta: float = 0.01,
        learn_priors: bool = True,
        schedule: str = "auto",
        random_state: int = 0,
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self._store(locals())

    @property
    def alpha_(self) -> Floats:
        """(K,) the prior on documents' shares, as learned or given."""
        return self._fitted().estimate["alpha"]

    @property
    def background_(self) -> Floats:
        """(V,) the background's word probabilities."""
        weights = self._fitted().estimate["background"].astype(np.float64) + self.eta_
        return read_only(weights / weights.sum())

    @property
    def background_share_(self) -> float:
        """The chance that a token comes from the background, under a uniform prior."""
        fit = self._fitted()
        return float(fit.estimate["background"].sum(dtype=np.float64) + 1) / (fit.n_tokens + 2)

    def _start_chain(self, corpus: _core.Corpus, inherited: Arrays) -> _core.Chain:
        n_topics = checks.topic_count("n_topics", self.n_topics)
        return _core.sentence_lda_chain(
            corpus,
            self._sampler_options(),
            checks.whole_number("unit (a number of sentences)", self.unit, 1, _MAX_UNIT),
            checks.prior_per_topic("alpha", self.alpha, n_topics),
            checks.prior("eta", self.eta),
        )

    @staticmethod
    def _freeze(estimate: Arrays) -> _core.Predictor:
        return _core.sentence_lda_predictor(estimate)
