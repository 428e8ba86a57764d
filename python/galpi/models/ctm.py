"""The correlated topic model."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from galpi import _core
from galpi.archive import Arrays
from galpi.models import checks
from galpi.models.base import TopicModel
from galpi.models.fit import Floats

if TYPE_CHECKING:
    import networkx


class CTM(TopicModel):
    """A topic model in which topics rise and fall together: shares are logistic-normal.

    Args:
        mean: The mean of the logits, one per topic; by default 0.
        covariance: Their covariance; by default the identity.
        eta: The prior on topics' words, per word.
        learn_priors: Learn all three, starting from the values given.

    The other parameters are as in `LDA`.
    """

    kind = "ctm"
    n_topics: int
    mean: ArrayLike | None
    covariance: ArrayLike | None
    eta: float

    def __init__(
        self,
        n_topics: int = 20,
        *,
        n_sweeps: int | None = None,
        mean: ArrayLike | None = None,
        covariance: ArrayLike | None = None,
        eta: float = 0.01,
        learn_priors: bool = True,
        schedule: str = "auto",
        random_state: int = 0,
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self._store(locals())

    @property
    def mean_(self) -> Floats:
        """(K,) the mean of the logits."""
        return self._fitted().estimate["mean"]

    @property
    def covariance_(self) -> Floats:
        """(K, K) the covariance of the logits."""
        fit = self._fitted()
        return fit.estimate["covariance"].reshape(fit.n_topics, fit.n_topics)

    @property
    def correlations_(self) -> Floats:
        """(K, K) the correlations of the centred logits.

        Shares do not change when all logits move together, so only these can be learned.
        Independent topics show -1 / (K - 1).
        """
        covariance = self.covariance_
        if len(covariance) == 1:
            return np.ones((1, 1))
        means = covariance.mean(axis=0)
        centred = covariance - (means + means[:, None]) + means.mean()
        deviations = np.sqrt(np.diag(centred))
        correlations: Floats = np.clip(centred / np.outer(deviations, deviations), -1, 1)
        np.fill_diagonal(correlations, 1)
        return correlations

    def correlation_graph(self, threshold: float = 0.33) -> "networkx.Graph":
        """Topics as nodes, with `name` and `share`, and an edge where the correlation is at least
        `threshold`. An edge has the correlation as both `correlation` and `weight`."""
        import networkx

        threshold = checks.number("threshold", threshold, -1, 1)
        correlations = self.correlations_
        graph = networkx.Graph()
        for topic, name in enumerate(self.topic_names_):
            graph.add_node(topic, name=name, share=float(self.topic_shares_[topic]))
        for a, b in np.argwhere(np.triu(correlations >= threshold, 1)).tolist():
            value = float(correlations[a, b])
            graph.add_edge(a, b, correlation=value, weight=value)
        return graph

    def _start_chain(self, corpus: _core.Corpus, inherited: Arrays) -> _core.Chain:
        n_topics = checks.whole_number("n_topics", self.n_topics, 1, _core.MAX_CORRELATED_TOPICS)
        return _core.ctm_chain(
            corpus,
            self._sampler_options(),
            n_topics,
            _given("mean", self.mean, (n_topics,)),
            _given("covariance", self.covariance, (n_topics, n_topics)),
            checks.prior("eta", self.eta),
        )

    @staticmethod
    def _freeze(estimate: Arrays) -> _core.Predictor:
        return _core.ctm_predictor(estimate)


def _given(name: str, value: Any, shape: tuple[int, ...]) -> Floats:
    if value is None:
        return np.empty(0)
    array = np.asarray(value)
    if array.dtype.kind not in "iuf" or array.shape != shape or not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite numbers of the shape {shape}.")
    return array.astype(np.float64).ravel()
