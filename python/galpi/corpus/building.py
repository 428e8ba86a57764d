"""The steps from raw input to a corpus's contents."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from galpi.corpus import records
from galpi.corpus.tokenizing import Texts
from galpi.text.korean import KoreanTokenizer
from galpi.text.parts import OnePart, Parts
from galpi.text.preparation import Preparation, built_in, checked_tokenizer
from galpi.text.reprints import HashedTerms, ReprintSearch, Sketches, are_copies
from galpi.text.terms import Terms
from galpi.text.tokenizer import REMOVAL_STEPS, AnyTokenizer, Tally
from galpi.text.vocabulary import Usable, choose_vocabulary, default_min_df


@dataclass(frozen=True, eq=False)
class Source:
    """All that a corpus holds before a vocabulary is chosen."""

    terms: Terms
    metadata: pd.DataFrame  # `excluded` has the reasons that do not depend on the terms
    original: NDArray[np.intp]
    texts: list[str] | None = None
    tally: Tally = field(default_factory=Tally)
    min_df: int | None = None  # as asked for
    cache: Path | None = None
    families: NDArray[np.intp] | None = None  # for groups: their article's `original`


def check_options(
    preparation: Preparation | None, tokenizer: AnyTokenizer | None, min_df: int | None
) -> None:
    if isinstance(min_df, bool) or not isinstance(min_df, int | np.integer | None):
        raise TypeError(f"min_df must be a whole number of documents, not {min_df!r}.")
    if min_df is not None and min_df < 1:
        raise ValueError(f"min_df must be at least 1, not {min_df}.")
    if preparation is not None and tokenizer is not None:
        raise ValueError("A preparation has its own tokenizer. Pass one or the other.")


def plan(tokenizer: AnyTokenizer | None, boilerplate: bool) -> Preparation:
    """A preparation that has yet to learn its vocabulary."""
    tokenizer = KoreanTokenizer() if tokenizer is None else checked_tokenizer(tokenizer)
    known = built_in(tokenizer)
    if known and not boilerplate:
        tokenizer = known.replace(**{step: False for step in REMOVAL_STEPS if step in known.steps})
    return Preparation([], tokenizer, custom=known is None)


def text_records(
    texts: Iterable[Any], titles: Iterable[Any] | None, metadata: Any
) -> tuple[Texts, pd.DataFrame]:
    bodies, not_text = records.checked_texts(texts, "texts")
    whole = bodies
    table = records.checked_metadata(metadata, len(bodies))
    if titles is not None:
        heads, _ = records.checked_texts(titles, "titles")
        if len(heads) != len(bodies):
            raise ValueError(f"There are {len(heads):,} titles for {len(bodies):,} texts.")
        if "title" not in table:
            table.insert(1, "title", [head or None for head in heads])
        whole = [
            f"{head}\n\n{body}" if head.strip() else body
            for head, body in zip(heads, bodies, strict=True)
        ]
    reasons = records.reasons_of(table)
    reasons[not_text & records.counts(reasons)] = records.NOT_TEXT
    outlets = (
        table["press"].astype(str).fillna("").tolist() if "press" in table else [""] * len(table)
    )
    return Texts(whole, bodies, outlets), records.with_reasons(table, reasons)


def new_source(terms: Terms, metadata: Any, reprints: bool, **others: Any) -> Source:
    table = records.checked_metadata(metadata, len(terms.arrays))
    reasons, rows = records.reasons_of(table), np.arange(len(table))
    source = Source(terms, records.with_reasons(table, reasons), rows, **others)
    if not reprints:
        return source
    hashed = HashedTerms(terms)
    original = reprint_search(hashed.sketches(source.texts), reasons).originals(
        lambda row, other: are_copies(hashed.words(row), hashed.words(other))
    )
    return replace(with_reprints(source, original != rows), original=original)


def reprint_search(sketches: Sketches, reasons: records.Reasons) -> ReprintSearch:
    """A row that came marked as a reprint is never another's original."""
    return ReprintSearch(sketches, reasons == "", reasons == records.REPRINT)


def with_reprints(source: Source, rows: NDArray[np.bool_]) -> Source:
    reasons = records.reasons_of(source.metadata)
    reasons[rows] = records.REPRINT
    return replace(source, metadata=records.with_reasons(source.metadata, reasons))


def with_vocabulary(preparation: Preparation, source: Source) -> Preparation:
    return with_common_vocabulary(preparation, OnePart(source), source.min_df)


def with_common_vocabulary(
    preparation: Preparation, sources: Parts[Source], min_df: int | None
) -> Preparation:
    usable = sources.map(_usable)
    if min_df is None:
        min_df = default_min_df(sum(usable.collect(_n_documents)))
    words = choose_vocabulary(usable, preparation.rules, int(min_df))
    return replace(preparation, vocabulary=words)


def _usable(source: Source) -> Usable:
    return source.terms, source.metadata["excluded"].isna().to_numpy()


def _n_documents(part: Usable) -> int:
    terms, rows = part
    return int((rows & (terms.arrays.lengths > 0)).sum())
