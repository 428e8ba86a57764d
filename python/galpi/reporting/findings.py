"""What there is to tell about a model and a corpus. Each part is computed once, when asked for."""

from copy import copy
from functools import cached_property

import numpy as np
import pandas as pd

from galpi.analysis.articles import representative
from galpi.analysis.groups import Comparison, compare
from galpi.analysis.means import column_of
from galpi.analysis.over_time import Trends, trends
from galpi.analysis.periods import checked_frequency, dates_of
from galpi.analysis.shares import as_seen_by, document_shares, is_training_corpus
from galpi.analysis.uncertainty import CredibleIntervals, credible_intervals
from galpi.corpus import Corpus
from galpi.evaluation.quality import MOST_SEEDS, stability, topic_quality
from galpi.evaluation.recommendation import SearchResult
from galpi.models import checks
from galpi.models.base import TopicModel
from galpi.models.fit import Floats
from galpi.readers.names import role_of
from galpi.reporting.wording import Wording, printable

# Work is counted in tokens × sweeps and not in seconds, so that every machine decides alike.
_BUDGET = 2_500_000_000
_USUAL_SEEDS = 3
_COST_BESIDE_LDA, _CHEAP_TOPICS = 3, 50
_MOST_INTERVALS = 100_000  # documents × topics
_INTERVAL_SWEEPS = 400


class Findings:
    """The arguments are those of `Study`. A part that does not apply is None."""

    def __init__(
        self,
        model: TopicModel,
        corpus: Corpus,
        *,
        language: str | None = None,
        title: str | None = None,
        by: str | None = None,
        freq: str | None = None,
        n_seeds: int | None = None,
        intervals: bool | None = None,
        search: SearchResult | None = None,
    ) -> None:
        self.corpus = as_seen_by(model, corpus)
        self.model = copy(model)  # names given later must not reach only some of the parts
        self.topics = list(model.shown_topics_)
        self.say = Wording(language, model.vocabulary_)
        self.title = title
        self.by = by if by is None else column_to_compare(self.corpus, by)
        self.freq = None if freq is None else checked_frequency(freq)
        if not isinstance(search, SearchResult | None):
            raise TypeError(f"search must be what galpi.search returns, not {search!r}.")
        self.search = search
        self.is_training = is_training_corpus(model, self.corpus)
        if (n_seeds or intervals) and not self.is_training:
            raise ValueError(
                "Stability and credible intervals need the corpus that the model was trained on."
            )
        self.asked_seeds = n_seeds
        if n_seeds is None:
            n_seeds = min(self._affordable_runs(model.n_sweeps_), _USUAL_SEEDS)
        n_seeds = checks.whole_number("n_seeds", n_seeds, 0, MOST_SEEDS)
        self.n_seeds = n_seeds if len(self.topics) > 1 else 0
        self.is_economising = self.asked_seeds is None and n_seeds < _USUAL_SEEDS
        self.asked_intervals = None if intervals is None else checks.flag("intervals", intervals)

    def _affordable_runs(self, n_sweeps: int) -> int:
        if not self.is_training:
            return 0
        cost = self.model._fitted().n_tokens * max(n_sweeps, 1)
        cost *= 1 if self.model.kind == "lda" else _COST_BESIDE_LDA
        return int(_BUDGET / cost / max(self.model.n_topics_ / _CHEAP_TOPICS, 1))

    @cached_property
    def names(self) -> dict[int, str]:
        names = self.model.topic_names_
        return {topic: printable(names[topic], 80) for topic in self.topics}

    @cached_property
    def shares(self) -> Floats:
        return document_shares(self.model, self.corpus)

    @cached_property
    def topic_shares(self) -> Floats:
        """Of the tokens: those trained on or, for another corpus, its own."""
        if self.is_training:
            return self.model.topic_shares_
        counted = self.corpus.counted
        return np.average(self.shares[counted], axis=0, weights=self.corpus.arrays.lengths[counted])

    @cached_property
    def stability(self) -> pd.DataFrame | None:
        if not self.n_seeds:
            return None
        return stability(self.model, self.corpus, self.n_seeds)[["stability", "came_back"]]

    @cached_property
    def quality(self) -> pd.DataFrame:
        table = topic_quality(self.model, self.corpus, n_seeds=0)
        table["share"] = self.topic_shares[self.topics]
        return table if self.stability is None else table.join(self.stability)

    @cached_property
    def intervals(self) -> CredibleIntervals | None:
        wanted = self.asked_intervals
        if wanted is None:
            is_small = len(self.corpus) * len(self.topics) <= _MOST_INTERVALS
            wanted = is_small and self._affordable_runs(_INTERVAL_SWEEPS) > 0
        return credible_intervals(self.model, self.corpus) if wanted else None

    @cached_property
    def articles(self) -> pd.DataFrame:
        return representative(self.model, self.corpus)

    @cached_property
    def dates(self) -> pd.DatetimeIndex:
        """Of the rows that count and have one."""
        if "date" not in self.corpus.metadata:
            return pd.DatetimeIndex([])
        return dates_of(self.corpus.metadata["date"])[self.corpus.counted].dropna()

    @cached_property
    def trends(self) -> Trends | None:
        if len(self.topics) < 2 or self.dates.empty:
            return None
        found = trends(self.model, self.corpus, self.freq)
        return found if found.shares["period"].nunique() > 1 else None

    @cached_property
    def n_groups(self) -> int:
        column = self.corpus.metadata.get(self.by or "press")
        if column is None:
            return 0
        labels = column[self.corpus.counted].dropna().astype(str).str.strip()
        return int(labels[labels != ""].nunique())

    @cached_property
    def comparison(self) -> Comparison | None:
        if len(self.topics) < 2 or self.n_groups < 2:
            return None
        return compare(self.model, self.corpus, self.by or "press")


def column_to_compare(corpus: Corpus, by: str) -> str:
    """The column's name in the metadata, where a file's 언론사 has become `press`."""
    if isinstance(by, str) and by not in corpus.metadata:
        role = role_of(by)
        by = role[0] if role and role[0] in corpus.metadata else by
    column_of(corpus, by, "to compare by")
    return by
