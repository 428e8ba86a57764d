"""What every fitted model shows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.exceptions import NotFittedError

from galpi import _core
from galpi.models import checks
from galpi.models.fit import Fit, Floats
from galpi.models.words import automatic_labels, rank_words
from galpi.text.preparation import Preparation


class Results:
    """The fitted attributes. Arrays are read-only."""

    _fit: Fit | None = None

    def __sklearn_is_fitted__(self) -> bool:
        return self._fit is not None

    def _fitted(self) -> Fit:
        fit = self._fit
        if fit is None:
            raise NotFittedError(f"This {type(self).__name__} is not fitted. Call fit(corpus).")
        return fit

    def _check_loaded(self) -> None:
        """Raise ValueError for a fault in a file's arrays that only this model's Python reads."""

    @property
    def topic_word_(self) -> Floats:
        """(K, V) each topic's word probabilities."""
        return self._fitted().topic_word

    @property
    def doc_topic_(self) -> Floats:
        """(D, K) the topic shares of every row of the training corpus."""
        return self._fitted().doc_topic

    @property
    def topic_shares_(self) -> Floats:
        """(K,) each topic's share of the tokens trained on."""
        return self._fitted().topic_shares

    @property
    def vocabulary_(self) -> list[str]:
        return self._fitted().preparation.vocabulary

    @property
    def preparation_(self) -> Preparation:
        """The steps that prepare new text as the training text was."""
        return self._fitted().preparation

    @property
    def n_topics_(self) -> int:
        return self._fitted().n_topics

    @property
    def shown_topics_(self) -> list[int]:
        """The topics that tables and figures list."""
        return list(range(self.n_topics_))

    @property
    def topic_names_(self) -> list[str]:
        """The names given with `name_topics`, and three telling words for the other topics."""
        fit = self._fitted()
        return [fit.names.get(topic, label) for topic, label in enumerate(automatic_labels(fit))]

    @property
    def eta_(self) -> float:
        """The prior on topics' words, as learned or given."""
        return float(self._fitted().estimate["eta"][0])

    @property
    def log_likelihood_(self) -> float:
        """log p(w, z) per token of the last state."""
        return self._fitted().log_likelihood

    @property
    def n_sweeps_(self) -> int:
        return int(self._fitted().state["position"][0])

    @property
    def converged_(self) -> bool:
        return self._fitted().converged

    @property
    def trace_(self) -> "pd.Series[float]":
        """The log-likelihood per token, by sweep."""
        trace = self._fitted().state["trace"]
        sweeps = pd.Index(np.arange(1, len(trace) + 1) * _core.Chain.TRACE_INTERVAL, name="sweep")
        return pd.Series(trace, sweeps, name="log_likelihood")

    def top_words(
        self, n: int = 10, by: str = "probability", weight: float | None = None
    ) -> list[list[tuple[str, float]]]:
        """Each topic's first `n` words, with their probabilities.

        Args:
            by: "probability"; "relevance", which sets probability against lift; or "frex", which
                sets frequency against exclusivity.
            weight: The weight of probability, from 0 to 1: by default 0.6 in relevance and 0.5
                in FREX.
        """
        fit = self._fitted()
        ranked = rank_words(fit, checks.whole_number("n", n, 1, 2**31), by, weight)
        vocabulary = fit.preparation.vocabulary
        return [
            [(vocabulary[word], float(probabilities[word])) for word in words]
            for probabilities, words in zip(fit.topic_word, ranked, strict=True)
        ]

    def name_topics(self, names: Mapping[int, str | None] | Sequence[str | None]) -> Self:
        """Name topics, by number or in order. None or a blank brings back the automatic label."""
        fit = self._fitted()
        if isinstance(names, str):
            raise TypeError("Give names as a list, or as {topic number: name}.")
        items: Any = names.items() if hasattr(names, "items") else enumerate(names)
        given = dict(fit.names)
        for topic, name in items:
            if name is not None and not isinstance(name, str):
                raise TypeError(f"The name of topic {topic} must be text, not {name!r}.")
            given[checks.whole_number("A topic's number", topic, 0, fit.n_topics - 1)] = name or ""
        self._fit = replace(
            fit, names={k: name.strip() for k, name in given.items() if name.strip()}
        )
        return self
