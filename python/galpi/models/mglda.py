"""Multi-grain LDA."""

from numpy.typing import ArrayLike

from galpi import _core
from galpi.archive import Arrays
from galpi.models import checks
from galpi.models.base import TopicModel
from galpi.models.fit import Floats

_MAX_WINDOW = 16


class MGLDA(TopicModel):
    """Global topics for the whole document, and local topics for sliding windows of sentences.

    Arrays list the global topics, then the local ones. The other arguments are LDA's.

    Args:
        n_topics: Global topics.
        n_local_topics: Local topics.
        window: The sentences in a window.
        alpha: The prior on a document's global topics: one number, or one for each.
        local_alpha: The prior on a window's local topics: one number, or one for each.
        kind_prior: The prior on a window's global and local words: one number, or those two.
        window_prior: The prior on the windows that a sentence draws from.
        learn_priors: Learn those four and `eta`, starting from the values given.
    """

    kind = "mglda"
    needs_sentences = True
    n_topics: int
    n_local_topics: int
    window: int
    alpha: ArrayLike
    local_alpha: ArrayLike
    kind_prior: ArrayLike
    window_prior: float
    eta: float

    def __init__(
        self,
        n_topics: int = 20,
        n_local_topics: int = 10,
        window: int = 3,
        *,
        n_sweeps: int | None = None,
        alpha: ArrayLike = 0.1,
        local_alpha: ArrayLike = 0.1,
        kind_prior: ArrayLike = 1.0,
        window_prior: float = 1.0,
        eta: float = 0.01,
        learn_priors: bool = True,
        schedule: str = "auto",
        random_state: int = 0,
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self._store(locals())

    @property
    def topic_kind_(self) -> list[str]:
        """Whether each topic is "global" or "local"."""
        return ["global"] * len(self.alpha_) + ["local"] * len(self.local_alpha_)

    @property
    def alpha_(self) -> Floats:
        """The prior on a document's global topics, as learned or given."""
        return self._fitted().estimate["global_alpha"]

    @property
    def local_alpha_(self) -> Floats:
        """The prior on a window's local topics, as learned or given."""
        return self._fitted().estimate["local_alpha"]

    @property
    def kind_prior_(self) -> Floats:
        """The prior on a window's global and local words, as learned or given."""
        return self._fitted().estimate["kind_prior"]

    @property
    def window_prior_(self) -> float:
        """The prior on the windows that a sentence draws from, as learned or given."""
        return float(self._fitted().estimate["window_prior"][0])

    def _start_chain(self, corpus: _core.Corpus, inherited: Arrays) -> _core.Chain:
        n_global = checks.whole_number("n_topics", self.n_topics, 1, _core.MAX_TOPICS - 1)
        n_local = checks.whole_number(
            "n_local_topics", self.n_local_topics, 1, _core.MAX_TOPICS - n_global
        )
        return _core.mglda_chain(
            corpus,
            self._sampler_options(),
            checks.whole_number("window", self.window, 1, _MAX_WINDOW),
            checks.prior_per_topic("alpha", self.alpha, n_global),
            checks.prior_per_topic("local_alpha", self.local_alpha, n_local),
            checks.prior_per_topic("kind_prior", self.kind_prior, 2),
            checks.prior("window_prior", self.window_prior),
            checks.prior("eta", self.eta),
        )

    @staticmethod
    def _freeze(estimate: Arrays) -> _core.Predictor:
        return _core.mglda_predictor(estimate)
