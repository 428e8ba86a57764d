"""What every model does."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from os import PathLike
from typing import Any, ClassVar, Self, cast

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from galpi import _core
from galpi.archive import Arrays
from galpi.corpus import Corpus
from galpi.models import checks, generation, sentences
from galpi.models.chains import RemoteCorpus, check_same_chain
from galpi.models.checkpoints import Checkpoint
from galpi.models.fit import Fit, Floats, infer_shares, topic_shares_of
from galpi.models.results import Results
from galpi.models.saving import plain, write_model
from galpi.models.training import (
    AnyCorpus,
    check_order,
    checked_any_corpus,
    checked_corpus,
    run_chain,
    training_set,
)
from galpi.token_arrays import TokenArrays

DEFAULT_PARTICLES = 64


class TopicModel(Results, BaseEstimator, ABC):  # type: ignore[misc]
    """A scikit-learn estimator over a C++ sampler. A model defines `_start_chain` and `_freeze`."""

    kind: ClassVar[str]  # its name in commands and saved files
    needs_order: ClassVar[bool] = False
    needs_sentences: ClassVar[bool] = False

    _peers: "_core.Peers | None" = None  # set on a worker that shares the chain with others

    n_sweeps: int | None
    learn_priors: bool
    schedule: str
    random_state: int
    n_jobs: int | None
    progress: bool | None

    @abstractmethod
    def _start_chain(self, corpus: _core.Corpus, inherited: Arrays) -> _core.Chain: ...

    @staticmethod
    @abstractmethod
    def _freeze(estimate: Arrays) -> _core.Predictor: ...

    def _inheritance(self, corpus: AnyCorpus) -> Arrays:
        """Arrays for `_start_chain` that depend on the corpus's strings. They are saved."""
        return {}

    def _follow_names(self, earlier: Fit, estimate: Arrays) -> dict[int, str]:
        """The user's names, under the numbers that their topics have later in the chain."""
        return earlier.names

    def _store(self, parameters: dict[str, Any]) -> None:
        """For `__init__`, which passes its `locals()`."""
        for name in self._get_param_names():
            setattr(self, name, parameters[name])

    def fit(
        self,
        corpus: AnyCorpus,
        y: None = None,
        *,
        checkpoint: str | PathLike[str] | None = None,
        checkpoint_every: int | None = None,
    ) -> Self:
        """Train from the start. After Ctrl-C the model is usable, and `resume` goes on.

        Args:
            checkpoint: A file to keep the chain in. The same call goes on from it, and ends as a
                run without a break would.
            checkpoint_every: Sweeps between writes. By default, writes are 10 seconds apart, or
                more if they would take over a tenth of the time.
        """
        corpus, file = checked_any_corpus(corpus), Checkpoint.at(checkpoint, checkpoint_every)
        return self._train(corpus, self.n_sweeps, self._inheritance(corpus), checkpoint=file)

    def resume(
        self,
        corpus: AnyCorpus,
        n_sweeps: int | None = None,
        *,
        checkpoint: str | PathLike[str] | None = None,
        checkpoint_every: int | None = None,
    ) -> Self:
        """Continue the same chain on the same corpus, for `n_sweeps` more or until converged."""
        fit, file = self._fitted(), Checkpoint.at(checkpoint, checkpoint_every)
        corpus = checked_any_corpus(corpus).prepared_as(fit.preparation)
        return self._train(corpus, n_sweeps, fit.inherited, earlier=fit, checkpoint=file)

    def fit_transform(self, corpus: AnyCorpus, y: None = None) -> Floats:
        return self.fit(corpus).doc_topic_.copy()

    def transform(self, new: Any) -> Floats:
        """Topic shares for a Corpus, a list of raw texts or a list of token lists.

        A document's row is the same alone and in any batch. With no known word, it is the prior.
        """
        fit = self._fitted()
        if isinstance(new, RemoteCorpus):
            check_order(self, new.ordered)
            return new.prepared_as(fit.preparation)._infer(self, fit.estimate)
        return infer_shares(fit.predictor, self._encode(fit, new), checks.thread_count(self.n_jobs))

    def sentence_topics(self, new: Any) -> pd.DataFrame:
        """A row per sentence of a Corpus, of texts or of one text: its span and its topics."""
        fit = self._fitted()
        corpus = sentences.as_corpus(new, fit.preparation)
        check_order(self, corpus.arrays.ordered)
        return sentences.sentence_table(fit, corpus, checks.thread_count(self.n_jobs))

    def log_probability(self, new: Any, n_particles: int = DEFAULT_PARTICLES) -> Floats:
        """The log-probability of each document's known words, in their order."""
        fit = self._fitted()
        arrays = self._encode(fit, new)
        by_token = fit.predictor.log_probabilities(
            fit.core_corpus(arrays),
            checks.whole_number("n_particles", n_particles, 1, 100_000),
            checks.thread_count(self.n_jobs),
        )
        document = np.repeat(np.arange(len(arrays)), arrays.lengths)
        return np.bincount(document, by_token, len(arrays)).astype(np.float64)

    def sample(self, n: int, length: int | None = None, random_state: int = 0) -> Corpus:
        """Draw `n` documents of `length` words; by default, about as long as those trained on."""
        threads = checks.thread_count(self.n_jobs)
        return generation.draw_corpus(self._fitted(), n, length, random_state, threads)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model, whole or not at all. `galpi.load` reads it."""
        write_model(path, self.kind, self._fitted())

    def _encode(self, fit: Fit, new: Any) -> TokenArrays:
        arrays = fit.preparation.encode(new)
        check_order(self, arrays.ordered)
        return arrays

    def _sampler_options(self, learn_priors: bool = True) -> _core.SamplerOptions:
        return _core.SamplerOptions(
            checks.seed(self.random_state),
            checks.thread_count(self.n_jobs),
            checks.flag("learn_priors", self.learn_priors) and learn_priors,
            checks.schedule(self.schedule),
            self._peers,
        )

    def _later_states(self, corpus: Corpus, n_states: int, spacing: int) -> Iterator[Arrays]:
        """Single-state estimates from a copy of the chain, run onward. The model is unchanged."""
        fit = self._fitted()
        documents = training_set(self, checked_corpus(corpus).prepared_as(fit.preparation))
        check_same_chain(fit, plain(self.get_params()), documents.fingerprint)
        with documents.open_chain(fit.inherited) as chain:
            chain.restore(fit.state)
            for _state in range(n_states):
                yield cast("_core.Chain", chain).current_estimate()
                chain.train(spacing)

    def _train(
        self,
        corpus: AnyCorpus,
        n_sweeps: int | None,
        inherited: Arrays,
        names: dict[int, str] | None = None,
        earlier: Fit | None = None,
        checkpoint: Checkpoint | None = None,
    ) -> Self:
        n_sweeps = checks.sweep_count(n_sweeps)
        progress = None if self.progress is None else checks.flag("progress", self.progress)
        documents, settings = training_set(self, corpus), plain(self.get_params())
        if earlier:
            check_same_chain(earlier, settings, documents.fingerprint)
        interruption = None
        with documents.open_chain(inherited) as chain:
            if earlier:
                chain.restore(earlier.state)
            if checkpoint:
                checkpoint.claim(self.kind, settings, documents.fingerprint, inherited)
            try:
                run_chain(chain, n_sweeps, progress, type(self).__name__, checkpoint)
            except KeyboardInterrupt as error:
                interruption = error
            state, estimate = chain.state(), chain.estimate()
            log_likelihood, converged = chain.log_likelihood(), chain.converged()
        del chain  # its tables are the largest thing held
        self._fit = Fit(
            settings=settings,
            preparation=corpus.preparation,
            fingerprint=documents.fingerprint,
            estimate=estimate,
            state=state,
            inherited=inherited,
            log_likelihood=log_likelihood,
            converged=converged,
            n_tokens=int(documents.lengths.sum()),
            n_sentences=documents.n_sentences,
            trained=corpus.trained.copy(),
            untrained_topics=documents.infer_others(estimate),
            topic_shares=topic_shares_of(estimate, documents.lengths),
            names=self._follow_names(earlier, estimate) if earlier else names or {},
            freeze=type(self)._freeze,
        )
        if interruption is not None:
            raise interruption
        return self
