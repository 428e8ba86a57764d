"""Latent Dirichlet allocation."""

import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from galpi import _core
from galpi.archive import Arrays
from galpi.corpus import Corpus
from galpi.corpus.building import with_vocabulary
from galpi.models import checks
from galpi.models.base import TopicModel
from galpi.models.fit import Floats
from galpi.models.training import AnyCorpus, checked_corpus

SeedWords = Mapping[int, Collection[str]] | Sequence[Collection[str]]


class LDA(TopicModel):
    """Each document mixes `n_topics` topics, and each topic is a distribution over words.

    Args:
        n_sweeps: Exactly this many sweeps; by default, until converged.
        alpha: The prior on documents' shares, per topic: one number, or one for each topic.
        eta: The prior on topics' words, per word.
        learn_priors: Learn `alpha` and `eta`, starting from the values given.
        seed_words: Words that anchor topics: {topic number: words}, or lists for topics 0, 1, ...
        seed_weight: A seed word's prior count in its topic, as a share of its count in the corpus.
        schedule: "fast", "exact" (one token at a time, on one thread), or "auto".
        random_state: One seed gives one result, on any number of threads.
        n_jobs: Threads; by default, every core.
        progress: Show a progress bar; by default, in a terminal or a notebook.
    """

    kind = "lda"
    n_topics: int
    alpha: ArrayLike
    eta: float
    seed_words: SeedWords | None
    seed_weight: float

    def __init__(
        self,
        n_topics: int = 20,
        *,
        n_sweeps: int | None = None,
        alpha: ArrayLike = 0.1,
        eta: float = 0.01,
        learn_priors: bool = True,
        seed_words: SeedWords | None = None,
        seed_weight: float = 0.5,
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

    def partial_fit(self, corpus: Corpus, y: None = None) -> Self:
        """Train on new documents, with the topics so far as their prior.

        Topics keep their numbers and names, the new corpus's words join the end of the vocabulary,
        and `doc_topic_` describes the new corpus. `alpha_` and `eta_` stay as they are.
        """
        if self._fit is None:
            return self.fit(corpus)
        fit = self._fitted()
        if self.n_topics != fit.n_topics:
            raise ValueError(f"n_topics has changed from {fit.n_topics}. Set it back, or call fit.")
        known = fit.preparation.vocabulary
        # The batch's own vocabulary may come from other steps, or be the model's own.
        corpus = checked_corpus(corpus).prepared_as(fit.preparation)
        found = with_vocabulary(fit.preparation, corpus._source).vocabulary
        vocabulary = list(dict.fromkeys([*known, *found]))
        counts = np.zeros((len(vocabulary), fit.n_topics), np.int32)
        counts[: len(known)] = _whole_counts(fit.estimate["word_topic"].reshape(len(known), -1))
        inherited = {
            "prior_counts": counts.ravel(),
            "alpha": fit.estimate["alpha"],
            "eta": fit.estimate["eta"][:1],
        }
        corpus = corpus.prepared_as(replace(fit.preparation, vocabulary=vocabulary))
        return self._train(corpus, self.n_sweeps, inherited, fit.names)

    def _inheritance(self, corpus: AnyCorpus) -> Arrays:
        if self.seed_words is None:
            return {}
        n_topics = checks.topic_count("n_topics", self.n_topics)
        weight = checks.number("seed_weight", self.seed_weight, 1e-6, 100)
        occurrences = corpus.word_counts()
        counts = np.zeros((len(corpus.vocabulary), n_topics), np.int32)
        for topic, words in _seed_word_numbers(self.seed_words, corpus.vocabulary, n_topics):
            counts[words, topic] = np.ceil(weight * occurrences[words])
        return {"prior_counts": counts.ravel()}

    def _start_chain(self, corpus: _core.Corpus, inherited: Arrays) -> _core.Chain:
        n_topics = checks.topic_count("n_topics", self.n_topics)
        continued = "alpha" in inherited
        return _core.lda_chain(
            corpus,
            self._sampler_options(learn_priors=not continued),
            n_topics,
            checks.prior_per_topic("alpha", inherited.get("alpha", self.alpha), n_topics),
            checks.prior("eta", inherited["eta"][0] if continued else self.eta),
            inherited.get("prior_counts", np.empty(0, np.int32)),
        )

    @staticmethod
    def _freeze(estimate: Arrays) -> _core.Predictor:
        return _core.lda_predictor(estimate)


def _whole_counts(averages: NDArray[np.float32]) -> Floats:
    """Rounds along each row, so that a rare word spread over many topics keeps its total."""
    return np.diff(np.rint(np.cumsum(averages, axis=1, dtype=np.float64)), axis=1, prepend=0)


def _is_list(value: object) -> bool:
    """An iterator is none: it would be spent before the model is saved or fitted again."""
    return isinstance(value, Collection) and not isinstance(value, str)


def _seed_word_numbers(
    seed_words: Any, vocabulary: list[str], n_topics: int
) -> list[tuple[int, list[int]]]:
    if not _is_list(seed_words):
        raise TypeError(f"seed_words needs a list of words for each topic, not {seed_words!r}.")
    index = {word: number for number, word in enumerate(vocabulary)}
    numbered = []
    for key, words in (
        seed_words if isinstance(seed_words, Mapping) else dict(enumerate(seed_words))
    ).items():
        if not _is_list(words) or not all(isinstance(word, str) for word in words):
            raise TypeError(f"seed_words needs a list of words for each topic, not {words!r}.")
        # A saved model's keys are text.
        key = int(key) if isinstance(key, str) and key.isdecimal() else key
        topic = checks.whole_number("A topic's number in seed_words", key, 0, n_topics - 1)
        known = [index[word] for word in words if word in index]
        if unknown := [word for word in words if word not in index]:
            message = f"Seed words of topic {topic} are not in the vocabulary: {unknown}."
            if not known:
                raise ValueError(f"{message} See corpus.vocabulary for the terms as prepared.")
            warnings.warn(message, stacklevel=4)
        numbered.append((topic, known))
    return numbered
