"""Finding articles that copy an earlier one, in near-linear time.

Two articles are copies when their sets of term trigrams have a Jaccard similarity of 0.7. MinHash
bands (Broder 1997) propose a few candidates for each article, and the sets themselves decide.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from galpi.text.normalising import normalise
from galpi.text.terms import Terms, in_chunks, numbering

_SIMILARITY = 0.7
_BANDS, _BAND_ROWS = 20, 3  # a pair at 0.7 shares a band with probability 0.9998
_BUCKET_SIZE, _CHECKS = 8, 4  # these bound the work on articles written from one template
_FEWEST_TERMS = 8  # with fewer, the same nouns can be different news

_FACTORS = np.random.PCG64(0).random_raw(_BANDS * _BAND_ROWS) | np.uint64(1)


def find_originals(
    terms: Terms, rows: NDArray[np.intp], n_eligible: int, texts: Sequence[str] | None
) -> NDArray[np.intp]:
    """Return for each document the one that it copies, or itself.

    Only `rows` are compared, in that order, and only the first `n_eligible` can be originals.
    """
    numbers = numbering()
    written = np.array([numbers["".join(term)] for term in terms.types], np.uint64)
    arrays, starts = terms.arrays, terms.arrays.token_starts
    original = np.arange(len(arrays))
    eligible = np.zeros(len(arrays), np.bool_)
    eligible[rows[:n_eligible]] = True

    def words(row: int) -> NDArray[np.uint64]:
        return written[arrays.words[starts[row] : starts[row + 1]]]

    short = arrays.lengths[rows] < _FEWEST_TERMS
    seen: dict[str | bytes, int] = {}
    for row in rows[short].tolist():
        same = "".join(normalise(texts[row]).text.split()) if texts else words(row).tobytes()
        original[row] = seen.setdefault(same, row) if eligible[row] else seen.get(same, row)

    rows = rows[~short]
    signatures = np.concatenate(
        [_signatures(written[chunk.words], chunk.token_starts) for chunk in in_chunks(arrays)]
    )
    buckets: defaultdict[int, list[int]] = defaultdict(list)
    for row, keys in _shared_bands(signatures, rows):
        others = np.array(sorted({other for key in keys for other in buckets[key]}), np.intp)
        agreement = (signatures[others] == signatures[row]).mean(axis=1)
        likeliest = np.argsort(-agreement, kind="stable")[:_CHECKS]
        for other in others[likeliest[agreement[likeliest] > _SIMILARITY - 0.25]].tolist():
            if _jaccard(words(row), words(other)) >= _SIMILARITY:
                original[row] = other
                break
        if original[row] == row and eligible[row]:
            for key in keys:
                buckets[key] = [*buckets[key][1 - _BUCKET_SIZE :], row]
    return original


def _trigrams(words: NDArray[np.uint64]) -> NDArray[np.uint64]:
    mixed = words[:-2] * _FACTORS[0] + words[1:-1] * _FACTORS[1] + words[2:] * _FACTORS[2]
    mixed = (mixed ^ (mixed >> np.uint64(32))) * _FACTORS[3]
    return np.asarray(mixed ^ (mixed >> np.uint64(29)))


def _jaccard(words: NDArray[np.uint64], other: NDArray[np.uint64]) -> float:
    mine, theirs = set(_trigrams(words).tolist()), set(_trigrams(other).tolist())
    shared = len(mine & theirs)
    return shared / (len(mine) + len(theirs) - shared)


def _signatures(words: NDArray[np.uint64], starts: NDArray[np.int64]) -> NDArray[np.uint32]:
    signatures = np.zeros((len(starts) - 1, len(_FACTORS)), np.uint32)
    long = np.flatnonzero(np.diff(starts) >= _FEWEST_TERMS)
    if len(long):
        trigrams = np.append(_trigrams(words).astype(np.uint32), np.uint32(0))
        bounds = np.column_stack([starts[long], starts[long + 1] - 2]).ravel()
        for column, factor in enumerate(_FACTORS.astype(np.uint32)):
            signatures[long, column] = np.minimum.reduceat(trigrams * factor, bounds)[::2]
    return signatures


def _shared_bands(
    signatures: NDArray[np.uint32], rows: NDArray[np.intp]
) -> Iterator[tuple[int, list[int]]]:
    """Yield the rows that share a band with another, each with the keys of those bands."""
    keys = np.zeros((len(rows), _BANDS), np.uint64)
    for band, (first, end) in enumerate(pairwise(range(0, len(_FACTORS) + 1, _BAND_ROWS))):
        hashed = signatures[rows, first:end] @ _FACTORS[first:end]
        _, group, sizes = np.unique(hashed, return_inverse=True, return_counts=True)
        keys[:, band] = np.where(sizes[group] > 1, hashed, 0)
    for at in np.flatnonzero(keys.any(axis=1)).tolist():
        yield int(rows[at]), [key for key in keys[at].tolist() if key]
