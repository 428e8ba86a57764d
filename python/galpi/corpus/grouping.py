"""Sentences, paragraphs or windows of sentences as documents."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from galpi.corpus.building import Source
from galpi.text.preparation import Preparation
from galpi.text.terms import Terms, offsets
from galpi.text.tokenizer import Tally
from galpi.token_arrays import TokenArrays


def grouped(source: Source, unit: str | int, stride: int | None) -> Source:
    arrays = source.terms.arrays
    if unit != "paragraph":
        size = 1 if unit == "sentence" else _count(unit, 'unit must be "sentence", "paragraph" or')
        step = size if stride is None else _count(stride, "stride must be")
        if step > size:
            raise ValueError(f"A stride of {step} would skip sentences. Use at most {size}.")
    elif stride is not None:
        raise ValueError("stride applies to groups of sentences, not to paragraphs.")
    if not arrays.has_sentences:
        raise ValueError(
            "This corpus has no sentence boundaries, so it cannot be grouped. Build it from raw "
            "text, or from lists of sentences of words."
        )
    if source.families is not None:
        raise ValueError("This corpus is already grouped. Group the corpus of articles instead.")
    if "parent" in source.metadata:
        raise ValueError("Groups need the metadata column 'parent'. Rename the one that is there.")
    parents, firsts, ends = (
        _paragraphs(arrays) if unit == "paragraph" else _windows(arrays, size, step)
    )
    # Copies differ in their sentences, so a reprint's groups point at its original's first.
    families = source.original[parents]
    original = np.where(
        families == parents, np.arange(len(parents)), parents.searchsorted(families)
    )
    return replace(
        source,
        terms=source.terms.regroup(firsts, ends),
        metadata=source.metadata.iloc[parents].reset_index(drop=True).assign(parent=parents),
        original=original,
        texts=None if source.texts is None else [source.texts[row] for row in parents],
        tally=Tally(),
        families=families,
    )


def tokenize_groups(source: Source, texts: list[str], preparation: Preparation) -> Terms:
    """Tokenize again the stretch of its article that each group covers."""
    starts, spans = source.terms.arrays.document_starts, source.terms.spans
    bounds = np.zeros((len(texts), 2), np.int64)
    full = np.flatnonzero(np.diff(starts))
    bounds[full] = np.column_stack([spans[starts[full], 0], spans[starts[full + 1] - 1, 1]])
    stretches = [text[start:end] for text, (start, end) in zip(texts, bounds, strict=True)]
    terms, _ = preparation.tokenize(stretches, source.cache)
    shift = np.repeat(bounds[:, :1], np.diff(terms.arrays.document_starts), axis=0)
    return replace(terms, spans=terms.spans + shift)


_Groups = tuple[NDArray[np.intp], NDArray[np.int64], NDArray[np.int64]]


def _windows(arrays: TokenArrays, size: int, step: int) -> _Groups:
    """An article's last window may be short, and an empty article has one empty window."""
    starts = arrays.document_starts
    n_windows = 1 + -(-np.maximum(np.diff(starts) - size, 0) // step)
    parents = np.repeat(np.arange(len(arrays)), n_windows)
    firsts = starts[parents] + (np.arange(len(parents)) - offsets(n_windows)[parents]) * step
    return parents, firsts, np.minimum(firsts + size, starts[parents + 1])


def _paragraphs(arrays: TokenArrays) -> _Groups:
    parents, firsts, ends = _windows(arrays, 1, 1)
    opens = np.append(arrays.opens_paragraph, True)[firsts] | (np.diff(parents, prepend=-1) > 0)
    return parents[opens], firsts[opens], ends[np.roll(opens, -1)]


def _count(value: object, must_be: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < 1:
        raise ValueError(f"{must_be} a positive number of sentences, not {value!r}.")
    return min(int(value), 1 << 40)
