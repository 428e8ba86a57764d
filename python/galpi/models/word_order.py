"""What the models of word order have in common."""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar, cast

import pandas as pd
from numpy.typing import ArrayLike

from galpi import _core
from galpi.archive import Arrays
from galpi.models import checks
from galpi.models.base import TopicModel
from galpi.models.fit import Floats
from galpi.token_arrays import Link


class WordOrderModel(TopicModel):
    """A model in which a word may depend on the one before it."""

    needs_order = True
    _make_chain: ClassVar[Callable[..., _core.Chain]]
    _mean_concentration: ClassVar[float] = 100.0  # of the exponential prior on `concentration_`

    n_topics: int
    backoff: bool
    alpha: ArrayLike
    eta: float

    def __init__(
        self,
        n_topics: int = 20,
        *,
        backoff: bool = True,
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

    def next_word(self, context: str | Iterable[Any]) -> "pd.Series[float]":
        """The probability of each word of the vocabulary after a text, or a list of tokens.

        The whole context sets the topics. Its last word counts as the previous word, unless that
        is unknown or a break follows it.
        """
        fit = self._fitted()
        if isinstance(context, bytes) or not isinstance(context, Iterable):
            raise TypeError(f"context must be a text or a list of tokens, not {context!r}.")
        context = context if isinstance(context, str) else list(context)
        arrays = self._encode(fit, [context])
        # Only a word after the context shows what would stand between the two.
        longer = self._encode(fit, [_followed(context, fit.preparation.vocabulary[0])])
        linked = Link.BREAK not in longer.links[len(arrays.words) :][:1].tolist()
        predictor = cast("_core.WordOrderPredictor", fit.predictor)
        probabilities = predictor.next_word(fit.core_corpus(arrays), linked)
        words = pd.Index(fit.preparation.vocabulary, name="word")
        return pd.Series(probabilities, words, name="probability")

    def _start_chain(self, corpus: _core.Corpus, inherited: Arrays) -> _core.Chain:
        n_topics = checks.topic_count("n_topics", self.n_topics)
        return type(self)._make_chain(
            corpus,
            self._sampler_options(),
            n_topics,
            checks.prior_per_topic("alpha", self.alpha, n_topics),
            checks.prior("eta", self.eta),
            checks.flag("backoff", self.backoff),
            self._mean_concentration,
        )


def _followed(context: Any, word: str) -> Any:
    if isinstance(context, str):
        return f"{context} {word}"
    if context and not isinstance(context[-1], str):
        return [*context[:-1], [*context[-1], word]]
    return [*context, word]
