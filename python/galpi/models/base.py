"""What every model does."""

from collections.abc import Iterator
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from galpi import _core
from galpi.archive import Arrays
from galpi.corpus import Corpus
from galpi.models import checks, generation, sentences
from galpi.models.fit import Fit, Floats, core_corpus, fingerprint_of, topic_shares_of
from galpi.models.results import Results
from galpi.models.saving import plain, write_model
from galpi.models.training import checked_corpus, run_chain, training_tokens
from galpi.token_arrays import TokenArrays

DEFAULT_PARTICLES = 64
# Parameters that say how a chain is run, and not which chain it is.
_RUN_PARAMETERS = ("n_sweeps", "n_jobs", "progress")


class TopicModel(Results, BaseEstimator):  # type: ignore[misc]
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

    def _start_chain(self, corpus: _core.Corpus, inherited: Arrays) -> _core.Chain:
        raise NotImplementedError

    @staticmethod
    def _freeze(estimate: Arrays) -> _core.Predictor:
        raise NotImplementedError

    def _inheritance(self, corpus: Corpus) -> Arrays:
        """Arrays for `_start_chain` that depend on the corpus's strings. They are saved."""
        return {}

    def _follow_names(self, earlier: Fit, estimate: Arrays) -> dict[int, str]:
        """The user's names, under the numbers that their topics have later in the chain."""
        return earlier.names

    def _store(self, parameters: dict[str, Any]) -> None:
        """For `__init__`, which passes its `locals()`."""
        for name in self._get_param_names():
            setattr(self, name, parameters[name])

    def fit(self, corpus: Corpus, y: None = None) -> Self:
        """Train from the start. After Ctrl-C the model is usable, and `resume` goes on."""
        corpus = checked_corpus(corpus)
        return self._train(corpus, self.n_sweeps, self._inheritance(corpus))

    def resume(self, corpus: Corpus, n_sweeps: int | None = None) -> Self:
        """Continue the same chain on the same corpus, for `n_sweeps` more or until converged."""
        fit = self._fitted()
        corpus = checked_corpus(corpus).prepared_as(fit.preparation)
        return self._train(corpus, n_sweeps, fit.inherited, earlier=fit)

    def fit_transform(self, corpus: Corpus, y: None = None) -> Floats:
        return self.fit(corpus).doc_topic_.copy()

    def transform(self, new: Any) -> Floats:
        """Topic shares for a Corpus, a list of raw texts or a list of token lists.

        A document's row is the same alone and in any batch. With no known word, it is the prior.
        """
        fit = self._fitted()
        corpus = fit.core_corpus(self._encode(fit, new))
        shares, _ = fit.predictor.infer(corpus, False, checks.thread_count(self.n_jobs))
        return shares.reshape(-1, fit.n_topics)

    def sentence_topics(self, new: Any) -> pd.DataFrame:
        """A row per sentence of a Corpus, of texts or of one text: its span and its topics."""
        fit = self._fitted()
        corpus = sentences.as_corpus(new, fit.preparation)
        self._check_structure(corpus.arrays)
        return sentences.topic_table(fit, corpus, checks.thread_count(self.n_jobs))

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
        self._check_structure(arrays)
        return arrays

    def _check_structure(self, arrays: TokenArrays) -> None:
        name = type(self).__name__
        if (self.needs_order or self.needs_sentences) and not arrays.ordered:
            need = "the order of words" if self.needs_order else "sentences"
            raise ValueError(
                f"{name} needs {need}, and this input has no word order or sentences: it is a bag "
                "of words or a list of keywords, such as BigKinds' 키워드 column. Give it the "
                "articles' full text, or use LDA, HDP or CTM."
            )

    def _sampler_options(self, learn_priors: bool = True) -> _core.SamplerOptions:
        return _core.SamplerOptions(
            checks.seed(self.random_state),
            checks.thread_count(self.n_jobs),
            checks.flag("learn_priors", self.learn_priors) and learn_priors,
            checks.schedule(self.schedule),
            self._peers,
        )

    def _open_chain(
        self, corpus: Corpus, inherited: Arrays, earlier: Fit | None
    ) -> tuple[_core.Chain, TokenArrays, str]:
        """A new chain, or the one that `earlier` left; its tokens; and their fingerprint."""
        tokens = training_tokens(corpus)
        self._check_structure(tokens)
        if self.needs_sentences and not tokens.has_sentences:
            raise ValueError(
                f"{type(self).__name__} needs sentence boundaries, and this corpus has none. Give "
                "it raw text or lists of sentences of words, or use LDA."
            )
        fingerprint = fingerprint_of(tokens, corpus.vocabulary)
        if earlier is not None:
            self._check_same_chain(earlier, fingerprint)
        chain = self._start_chain(core_corpus(tokens, len(corpus.vocabulary)), inherited)
        if earlier is not None:
            chain.restore(earlier.state)
        return chain, tokens, fingerprint

    def _check_same_chain(self, earlier: Fit, fingerprint: str) -> None:
        if fingerprint != earlier.fingerprint:
            raise ValueError(
                "This is not the corpus that the model was trained on, so its chain cannot go on. "
                "Pass the same corpus, or use transform for new documents."
            )
        for name, value in plain(self.get_params()).items():
            if name not in _RUN_PARAMETERS and value != earlier.settings[name]:
                raise ValueError(
                    f"{name} has changed since the model was trained, from "
                    f"{earlier.settings[name]!r} to {value!r}. Set it back, or call fit."
                )

    def _later_states(self, corpus: Corpus, n_states: int, spacing: int) -> Iterator[Arrays]:
        """Single-state estimates from a copy of the chain, run onward. The model is unchanged."""
        fit = self._fitted()
        corpus = checked_corpus(corpus).prepared_as(fit.preparation)
        chain, _, _ = self._open_chain(corpus, fit.inherited, fit)
        for _state in range(n_states):
            yield chain.current_estimate()
            chain.train(spacing)

    def _train(
        self,
        corpus: Corpus,
        n_sweeps: int | None,
        inherited: Arrays,
        names: dict[int, str] | None = None,
        earlier: Fit | None = None,
    ) -> Self:
        n_sweeps = checks.sweep_count(n_sweeps)
        progress = None if self.progress is None else checks.flag("progress", self.progress)
        chain, tokens, fingerprint = self._open_chain(corpus, inherited, earlier)
        settings = plain(self.get_params())
        interruption = None
        try:
            run_chain(chain, n_sweeps, progress, type(self).__name__)
        except KeyboardInterrupt as error:
            interruption = error

        estimate, state = chain.estimate(), chain.state()
        log_likelihood, converged = chain.log_likelihood(), chain.converged()
        del chain  # its tables are the largest thing held
        self._fit = Fit(
            settings=settings,
            preparation=corpus.preparation,
            fingerprint=fingerprint,
            estimate=estimate,
            state=state,
            inherited=inherited,
            log_likelihood=log_likelihood,
            converged=converged,
            n_tokens=len(tokens.words),
            n_sentences=len(tokens.sentence_starts) - 1,
            trained=corpus.trained.copy(),
            untrained_topics=self._untrained_topics(corpus, estimate),
            topic_shares=topic_shares_of(estimate, tokens.lengths),
            names=self._follow_names(earlier, estimate) if earlier else names or {},
            freeze=type(self)._freeze,
        )
        if interruption is not None:
            raise interruption
        return self

    def _untrained_topics(self, corpus: Corpus, estimate: Arrays) -> Floats:
        rows = np.flatnonzero(~corpus.trained)
        shares = np.empty(0)
        if len(rows):
            others = core_corpus(corpus.arrays.take(rows), len(corpus.vocabulary))
            shares, _ = self._freeze(estimate).infer(
                others, False, checks.thread_count(self.n_jobs)
            )
        return shares.reshape(-1, len(estimate["alpha"]))
