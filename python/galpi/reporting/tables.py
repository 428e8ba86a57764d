"""The tables of topics, documents and terms, as DataFrames."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from galpi.analysis.shares import document_shares, is_grouped
from galpi.corpus import Corpus
from galpi.corpus.records import NO_KNOWN_WORD
from galpi.models.base import TopicModel
from galpi.models.training import AnyCorpus, checked_any_corpus, checked_corpus
from galpi.readers.table import column_names

_DECIMALS = 6
Shares = NDArray[np.floating]


def topic_table(model: TopicModel, n_words: int = 20) -> pd.DataFrame:
    """A row per shown topic: its number, name, share of the training tokens and top words."""
    columns: dict[str, Any] = {"topic": range(model.n_topics_), "name": model.topic_names_}
    if hasattr(model, "topic_kind_"):
        columns["kind"] = model.topic_kind_
    columns["share"] = np.round(model.topic_shares_, _DECIMALS)
    columns["words"] = _joined(model.top_words(n_words))
    if hasattr(model, "top_phrases"):
        columns["phrases"] = _joined(model.top_phrases(n_words))
    return pd.DataFrame(columns).iloc[np.asarray(model.shown_topics_)].reset_index(drop=True)


def document_table(
    model: TopicModel, corpus: AnyCorpus, doc_topic: Shares | None = None
) -> pd.DataFrame:
    """A row per document, in order: its metadata, main topic and share of each shown topic.

    A document that does not count has blank topic cells, and the reason in `excluded`.
    The shares are `doc_topic_` for the training corpus and inferred for any other, unless given.
    """
    corpus, doc_topic = _with_shares(model, corpus, doc_topic)
    metadata = corpus.metadata
    if isinstance(corpus, Corpus) and _is_grouped(corpus) and corpus.texts is not None:
        metadata = _side_by_side(metadata, pd.DataFrame({"group_text": _group_texts(corpus)}))
    return _table(model, metadata, corpus.lengths, corpus.counted, doc_topic)


def article_table(
    model: TopicModel, groups: AnyCorpus, doc_topic: Shares | None = None
) -> pd.DataFrame:
    """`document_table` for the articles of a grouped corpus: groups weighted by their tokens."""
    if not _is_grouped(groups):
        raise ValueError("This corpus is not grouped. Use document_table, or corpus.group first.")
    groups, doc_topic = _with_shares(model, groups, doc_topic)
    _, article = np.unique(groups.metadata["parent"].to_numpy(), return_inverse=True)
    lengths = groups.lengths
    weights = sparse.csr_array((lengths, (article, np.arange(len(groups)))))
    tokens = weights.sum(axis=1)
    shares = weights @ doc_topic / np.maximum(tokens, 1)[:, None]
    # An article takes its row from its best group: one empty sentence does not make it empty.
    has_words = (groups.metadata["excluded"] == NO_KNOWN_WORD).to_numpy(bool, na_value=False)
    order = np.lexsort((~has_words, ~groups.counted, article))
    best = order[np.unique(article[order], return_index=True)[1]]
    metadata = groups.metadata.iloc[best].drop(columns="parent").reset_index(drop=True)
    return _table(model, metadata, tokens, groups.counted[best], shares)


def document_tables(
    model: TopicModel, corpus: AnyCorpus, doc_topic: Shares
) -> dict[str, pd.DataFrame]:
    """`documents` always has a row per input record; groups get a table of their own."""
    rows = document_table(model, corpus, doc_topic)
    if not _is_grouped(corpus):
        return {"documents": rows}
    return {"documents": article_table(model, corpus, doc_topic), "groups": rows}


def term_table(corpus: Corpus) -> pd.DataFrame:
    """A row per document, in order: its metadata and its terms, with commas between them."""
    terms = [",".join(corpus.tokens(row)) for row in range(len(corpus))]
    return _side_by_side(
        corpus.metadata, pd.DataFrame({"tokens": corpus.arrays.lengths, "terms": terms})
    )


def _with_shares(
    model: TopicModel, corpus: AnyCorpus, doc_topic: Shares | None
) -> tuple[AnyCorpus, Shares]:
    corpus = checked_any_corpus(corpus).prepared_as(model.preparation_)
    if doc_topic is None:
        doc_topic = document_shares(model, checked_corpus(corpus))
    if np.shape(doc_topic) != (len(corpus), model.n_topics_):
        raise ValueError(
            f"doc_topic has the shape {np.shape(doc_topic)}, for {len(corpus):,} documents and "
            f"{model.n_topics_:,} topics."
        )
    return corpus, doc_topic


def _table(
    model: TopicModel,
    metadata: pd.DataFrame,
    tokens: NDArray[np.int64],
    counted: NDArray[np.bool_],
    doc_topic: Shares,
) -> pd.DataFrame:
    shown = np.asarray(model.shown_topics_)
    shares = np.asarray(doc_topic, np.float64)[:, shown]
    main = shown[shares.argmax(axis=1)]
    columns: dict[str, Any] = {
        "main_topic": pd.array(main, "Int64"),
        "main_topic_name": np.asarray(model.topic_names_, object)[main],
    }
    if hasattr(model, "topic_kind_"):
        columns["main_topic_kind"] = np.asarray(model.topic_kind_, object)[main]
    columns["main_topic_share"] = shares.max(axis=1)
    columns |= {f"topic_{topic}": column for topic, column in zip(shown, shares.T, strict=True)}
    if len(shown) < model.n_topics_:
        columns["other_topics"] = np.delete(doc_topic, shown, axis=1).sum(axis=1, dtype=np.float64)
    topics = pd.DataFrame(columns).round(_DECIMALS)[counted].reindex(range(len(metadata)))
    topics.insert(0, "tokens", tokens)
    return _side_by_side(metadata, topics)


def _side_by_side(metadata: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """A user's column that has the name of a result's gets a number after it."""
    names = column_names([*results.columns, *metadata.columns])[len(results.columns) :]
    return pd.concat([metadata.set_axis(names, axis="columns"), results], axis="columns")


def _is_grouped(corpus: AnyCorpus) -> bool:
    return is_grouped(corpus) if isinstance(corpus, Corpus) else "parent" in corpus.metadata


def _group_texts(groups: Corpus) -> list[str]:
    spans, starts = groups.sentence_spans.tolist(), groups.arrays.document_starts.tolist()
    return [
        text[spans[first][0] : spans[end - 1][1]] if end > first else ""
        for text, first, end in zip(groups.texts or (), starts, starts[1:], strict=False)
    ]


def _joined(topics: list[list[tuple[str, float]]]) -> list[str]:
    return [", ".join(term for term, _ in terms) for terms in topics]
