"""Articles to read: a topic's most typical, and those most like another."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np
import pandas as pd

from galpi.analysis.shares import Codes, as_seen_by, document_shares, rows_to_show, stories_of
from galpi.analysis.tables import topic_rows
from galpi.corpus import Corpus
from galpi.models import checks
from galpi.models.base import TopicModel
from galpi.models.fit import Floats
from galpi.models.sentences import as_corpus

_DESCRIBING = ("id", "title", "date", "press", "parent")
# A row is near-empty below this share of the upper quartile of lengths, and below _ENOUGH_TOKENS.
_SHORT, _ENOUGH_TOKENS = 0.25, 40


def representative(model: TopicModel, corpus: Corpus, n: int = 5) -> pd.DataFrame:
    """For each topic, the `n` articles with the highest share of it.

    A story is listed once, without its reprints, and near-empty articles come last. The columns
    are topic, name, rank, document (the row number), share, and the metadata's id, title, date
    and press.
    """
    n, corpus = checks.whole_number("n", n, 1, 2**31), as_seen_by(model, corpus)
    shares, shelf = document_shares(model, corpus), _Shelf(corpus)
    chosen = [shelf.best(shares[:, topic], n) for topic in model.shown_topics_]
    rows = np.concatenate(chosen)
    topics = np.repeat(model.shown_topics_, [len(each) for each in chosen])
    ranks = np.concatenate([np.arange(1, len(each) + 1) for each in chosen])
    table = topic_rows(model, topics, rank=ranks, document=rows, share=shares[rows, topics])
    return table.join(_described(corpus, rows))


def similar(
    model: TopicModel, corpus: Corpus, to: int | str | Sequence[str], n: int = 10
) -> pd.DataFrame:
    """The `n` articles whose topic shares are most like those of a row, a text or a list of words.

    A story is listed once, the row's own not at all, and near-empty articles come last. The columns
    are rank, document (the row number), similarity (the cosine of the shares), the article's main
    topic and its name, and the metadata's id, title, date and press.
    """
    n, corpus = checks.whole_number("n", n, 1, 2**31), as_seen_by(model, corpus)
    shares, own = document_shares(model, corpus), None
    if isinstance(to, Integral):
        own = checks.whole_number("to, as a row number,", to, 0, len(corpus) - 1)
        if corpus.arrays.lengths[own] == 0:
            raise ValueError(f"Row {own} has no word that the model knows, so it has no topics.")
        target = shares[own]
    else:
        target = _query_shares(model, to)
    cosines = shares @ target / (np.linalg.norm(shares, axis=1) * np.linalg.norm(target))
    rows = _Shelf(corpus).best(cosines, n, own)
    shown = np.array(model.shown_topics_)
    found = {"rank": np.arange(1, len(rows) + 1), "document": rows}
    table = pd.DataFrame({**found, "similarity": cosines[rows].clip(max=1)})
    main = topic_rows(model, shown[shares[np.ix_(rows, shown)].argmax(axis=1)])
    return table.join(main).join(_described(corpus, rows))


class _Shelf:
    """The rows that may be listed."""

    def __init__(self, corpus: Corpus) -> None:
        self._words, self._starts = corpus.arrays.words, corpus.arrays.token_starts
        self._stories = stories_of(corpus)
        rows = rows_to_show(corpus)
        lengths = corpus.arrays.lengths[rows]
        full = lengths >= min(_SHORT * np.quantile(lengths, 0.75), _ENOUGH_TOKENS)
        self._tiers = rows[full], rows[~full]

    def best(self, scores: Floats, n: int, without: int | None = None) -> Codes:
        seen = set() if without is None else self._marks(without)
        chosen: list[int] = []
        for tier in self._tiers:
            for row in tier[np.argsort(-scores[tier], kind="stable")]:
                if len(chosen) == n:
                    break
                if seen.isdisjoint(marks := self._marks(row)):
                    chosen.append(row)
                    seen |= marks
        return np.array(chosen, np.intp)

    def _marks(self, row: int) -> set[int | bytes]:
        """Its story and its words: a corpus of tokens has not been searched for reprints."""
        words = self._words[self._starts[row] : self._starts[row + 1]]
        return {int(self._stories[row]), words.tobytes()}


def _query_shares(model: TopicModel, query: object) -> Floats:
    if not isinstance(query, str | list | tuple):
        raise TypeError(f"to must be a row number, a text or a list of words, not {query!r}.")
    preparation = model.preparation_
    if isinstance(query, str) and preparation.tokenizer is None and not preparation.custom:
        query = query.split()
    corpus = as_corpus([query], preparation)
    if corpus.arrays.lengths[0] == 0:
        raise ValueError(
            "The query has no word that the model knows. See model.vocabulary_ for its terms."
        )
    shares: Floats = model.transform(corpus)[0]
    return shares


def _described(corpus: Corpus, rows: Codes) -> pd.DataFrame:
    columns = [name for name in _DESCRIBING if name in corpus.metadata]
    return corpus.metadata[columns].iloc[rows].reset_index(drop=True)
