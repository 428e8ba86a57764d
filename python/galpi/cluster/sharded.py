"""A corpus that stays on a cluster's workers."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from threading import Event
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from galpi import _core
from galpi.archive import Arrays
from galpi.cluster.remote import RemoteParts, threads_here
from galpi.cluster.shared_chain import SharedChain
from galpi.cluster.team import Team, trained_tokens
from galpi.corpus import Corpus
from galpi.corpus.joining import join_sources
from galpi.models import checks
from galpi.models.base import TopicModel
from galpi.models.chains import Freeze, RemoteCorpus, TrainingSet, check_shareable
from galpi.models.fingerprints import fingerprint_from, sizes_of, sums_of
from galpi.models.fit import Floats, infer_shares
from galpi.models.training import refuse_empty, refuse_remote
from galpi.text.preparation import Preparation


class ShardedCorpus(RemoteCorpus):
    """What `galpi.read(..., client=client)` returns. Models fit, resume and transform it in place.

    `vocabulary`, `preparation`, `lengths`, `trained`, `counted` and `original` are as in `Corpus`.
    """

    def __init__(
        self,
        shards: RemoteParts[Corpus],
        preparation: Preparation,
        original: NDArray[np.intp],
        notes: Sequence[str] = (),
    ) -> None:
        self._shards, self._notes = shards, tuple(notes)
        self.preparation, self.vocabulary = preparation, preparation.vocabulary
        self.original = original
        rows = list(shards.collect(_Rows.of))
        self.lengths = np.concatenate([own.lengths for own in rows])
        self.trained = np.concatenate([own.trained for own in rows])
        self.counted = np.concatenate([own.counted for own in rows])
        self.ordered = all(own.ordered for own in rows)
        self._has_unknown_words = any(own.has_unknown_words for own in rows)
        # For each shard and the end: the trained tokens, sentences and documents before it.
        self._before = np.cumsum([(0, 0, 0), *(own.trained_sizes for own in rows)], axis=0)

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> NoReturn:
        refuse_remote()

    def __repr__(self) -> str:
        return (
            f"ShardedCorpus({len(self):,} documents, {int(self.trained.sum()):,} to train on, "
            f"{int(self.lengths.sum()):,} tokens, {len(self.vocabulary):,} words)"
        )

    @cached_property
    def metadata(self) -> pd.DataFrame:
        """Fetched from the workers when first used."""
        parts: list[pd.DataFrame] = list(self._shards.collect(getattr, "metadata"))
        table = pd.concat(parts, ignore_index=True)
        table.attrs["notes"] = self._notes
        return table

    @property
    def arrays(self) -> NoReturn:
        refuse_remote()

    def collect(self) -> Corpus:
        """The whole corpus in this process, with its texts."""
        parts = list(self._shards.collect(Corpus._current))
        reasons = pd.concat([part.metadata["excluded"] for part in parts], ignore_index=True)
        source = join_sources(parts, self.metadata.assign(excluded=reasons), self.original)
        return Corpus(source, self.preparation)

    def prepared_as(self, preparation: Preparation) -> Self:
        """The same rows under another corpus's steps and vocabulary."""
        if preparation is self.preparation:
            return self
        shards = self._shards.map(Corpus.prepared_as, preparation)
        return type(self)(shards, preparation, self.original, self._notes)

    def word_counts(self) -> NDArray[np.int64]:
        zeros = np.zeros(len(self.vocabulary), np.int64)
        return sum(self._shards.collect(Corpus.word_counts), zeros)

    def _training_set(self, model: TopicModel) -> TrainingSet:
        check_shareable(model)
        if not self.trained.any():
            refuse_empty(self.metadata, self._has_unknown_words)
        if any(worker.startswith("tls:") for worker in self._shards.homes):
            raise ValueError(
                "This cluster uses TLS, and training would send word counts between its workers "
                "without it. Use a cluster with tcp:// addresses on a trusted network."
            )
        lengths, fingerprint = self.lengths[self.trained], self._fingerprint()
        is_first_team = True

        def new_team(workers: Sequence[str], given_up: Event) -> Team:
            nonlocal is_first_team
            if not is_first_team and self._fingerprint() != fingerprint:
                raise ValueError("A lost worker's files have changed since they were first read.")
            is_first_team = False
            starts, n_words = self._before[:, 2], len(self.vocabulary)
            return Team(self._shards, starts, lengths, n_words, workers, given_up)

        return TrainingSet(
            lengths,
            int(self._before[-1, 1]),
            fingerprint,
            lambda inherited: closing(SharedChain(self._shards.client, new_team, model, inherited)),
            lambda estimate: self._infer(model, estimate, with_trained=False),
        )

    def _fingerprint(self) -> str:
        sums = self._shards.map_each(_sums, zip(self._before[:-1].tolist()))
        return fingerprint_from(sums.gather(), self.vocabulary)

    def _infer(self, model: TopicModel, estimate: Arrays, with_trained: bool = True) -> Floats:
        if not with_trained and self.trained.all():
            return np.empty((0, len(estimate["alpha"])))
        topics = {name: array for name, array in estimate.items() if name != "doc_topic"}
        frozen = _Frozen(type(model)._freeze, topics, model.n_jobs)
        return np.concatenate(list(self._shards.collect(_shares, frozen, with_trained)))


@dataclass(frozen=True, eq=False)
class _Rows:
    """What the client knows of a shard."""

    lengths: NDArray[np.int64]
    trained: NDArray[np.bool_]
    counted: NDArray[np.bool_]
    trained_sizes: tuple[int, int, int]
    ordered: bool
    has_unknown_words: bool

    @classmethod
    def of(cls, shard: Corpus) -> "_Rows":
        sizes, unknown = sizes_of(trained_tokens(shard)), bool(shard.arrays.n_unknown.any())
        return cls(shard.lengths, shard.trained, shard.counted, sizes, shard.ordered, unknown)


class _Frozen:
    """A predictor does not pickle, so each worker makes its own, once."""

    def __init__(self, freeze: Freeze, estimate: Arrays, n_jobs: int | None) -> None:
        self._freeze, self._estimate, self.n_jobs = freeze, estimate, n_jobs

    def __reduce__(self) -> tuple[Any, ...]:
        return _Frozen, (self._freeze, self._estimate, self.n_jobs)

    @cached_property
    def predictor(self) -> _core.Predictor:
        return self._freeze(self._estimate)


def _sums(shard: Corpus, sizes_before: Sequence[int]) -> list[int]:
    return sums_of(trained_tokens(shard), sizes_before)


def _shares(shard: Corpus, frozen: _Frozen, with_trained: bool) -> Floats:
    arrays = shard.arrays if with_trained else shard.arrays.take(np.flatnonzero(~shard.trained))
    return infer_shares(frozen.predictor, arrays, checks.thread_count(threads_here(frozen.n_jobs)))
