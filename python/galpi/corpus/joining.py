"""Cutting a corpus's contents into consecutive parts, and putting parts end to end."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from galpi.corpus.building import Source
from galpi.text.terms import Terms, concatenate, numbering
from galpi.text.tokenizer import Tally


def cut_source(source: Source, first: int, end: int) -> Source:
    """A part does not know its reprints' originals, which may be in another."""
    terms = source.terms.take(np.arange(first, end))
    used = np.bincount(terms.arrays.words, minlength=len(terms.types)) > 0
    words = (used.cumsum() - 1).astype(np.uint32)[terms.arrays.words]
    types = [terms.types[number] for number in np.flatnonzero(used).tolist()]
    return replace(
        source,
        terms=Terms(types, replace(terms.arrays, words=words), terms.spans),
        metadata=source.metadata.iloc[first:end].reset_index(drop=True).copy(),
        original=np.arange(end - first),
        texts=None if source.texts is None else source.texts[first:end],
        tally=Tally() if first else source.tally,
        families=None if source.families is None else source.families[first:end].copy(),
    )


def join_sources(
    parts: Sequence[Source], metadata: pd.DataFrame, original: NDArray[np.intp]
) -> Source:
    numbers, chunks, tally = numbering(), [], Tally()
    for part in parts:
        types = np.fromiter(map(numbers.__getitem__, part.terms.types), np.uint32)
        chunks.append(replace(part.terms.arrays, words=types[part.terms.arrays.words]))
        tally.unfamiliar.update(part.tally.unfamiliar)
        for step, counts in part.tally.removed.items():
            tally.removed.setdefault(step, Counter()).update(counts)
    arrays = replace(concatenate(chunks), has_sentences=any(it.has_sentences for it in chunks))
    texts = [text for part in parts for text in part.texts or ()]
    families = [part.families for part in parts if part.families is not None]
    return Source(
        Terms(list(numbers), arrays, np.concatenate([part.terms.spans for part in parts])),
        metadata,
        original,
        texts if len(texts) == len(arrays) else None,
        tally,
        parts[0].min_df,
        families=np.concatenate(families) if families else None,
    )
