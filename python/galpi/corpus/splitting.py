"""Holding out a share of the articles."""

from dataclasses import replace
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from galpi.corpus.building import Source
from galpi.text.tokenizer import Tally


def split_source(
    source: Source, trained: NDArray[np.bool_], share: float, random_state: int
) -> tuple[Source, Source]:
    if not (isinstance(share, Real) and 0 < share < 1):
        raise ValueError(f"The held-out share must be between 0 and 1, not {share!r}.")
    families = source.original if source.families is None else source.families
    stories = np.unique(families[trained])
    if len(stories) < 2:
        raise ValueError(f"A split needs two usable articles; there are {len(stories)}.")
    size = min(max(round(share * len(stories)), 1), len(stories) - 1)
    held = np.isin(families, np.random.default_rng(random_state).permutation(stories)[:size])
    return _take(source, np.flatnonzero(~held)), _take(source, np.flatnonzero(held))


def _take(source: Source, rows: NDArray[np.intp]) -> Source:
    """`rows` holds the original of each reprint among them."""
    return replace(
        source,
        terms=source.terms.take(rows),
        metadata=source.metadata.iloc[rows].reset_index(drop=True),
        original=rows.searchsorted(source.original[rows]),
        texts=None if source.texts is None else [source.texts[row] for row in rows],
        tally=Tally(),
        families=None if source.families is None else source.families[rows],
    )
