"""Finding articles that copy an earlier one, in near-linear time.

Two articles are copies when their sets of term trigrams have a Jaccard similarity of 0.7. MinHash
bands (Broder 1997) propose a few candidates for each article, and the sets themselves decide.
"""

from collections.abc import Sequence
from itertools import groupby, islice, pairwise
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from galpi.text.normalising import normalise
from galpi.text.terms import Terms, in_chunks, numbering

_SIMILARITY = 0.7
_BANDS, _BAND_ROWS = 20, 3  # a pair at 0.7 shares a band with probability 0.9998
_AGREEMENT = 0.48  # of two signatures; nearly four standard deviations below 0.7
# These bound the work on articles written from one template: the members of a band's bucket that
# an article is paired with besides the oldest, and the candidates that it is compared with.
_RECENT, _CHECKS = 3, 4
_FEWEST_TERMS = 8  # with fewer, the same nouns can be different news

_FACTORS = np.random.PCG64(0).random_raw(_BANDS * _BAND_ROWS) | np.uint64(1)


def find_originals(
    terms: Terms, rows: NDArray[np.intp], n_eligible: int, texts: Sequence[str] | None
) -> NDArray[np.intp]:
    """Return for each document the one that it copies, or itself.

    Only `rows` are compared, in that order, and only the first `n_eligible` can be originals.
    """
    numbers = numbering()
    # From 1: three zeros in a row would hash to 0, and be every minimum of a signature.
    written = np.array([1 + numbers["".join(term)] for term in terms.types], np.uint64)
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
    for row, pairs in groupby(rows[_candidates(signatures[rows])].tolist(), itemgetter(0)):
        others = dict.fromkeys(original[other] for _, other in pairs if eligible[original[other]])
        for other in islice(others, _CHECKS):
            if _jaccard(words(row), words(other)) >= _SIMILARITY:
                original[row] = other
                break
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


def _candidates(signatures: NDArray[np.uint32]) -> NDArray[np.intp]:
    """Pairs of a document and an earlier one like it, by document and then likeliest first."""
    size, found = len(signatures), []
    for first, end in pairwise(range(0, len(_FACTORS) + 1, _BAND_ROWS)):
        hashed = signatures[:, first:end] @ _FACTORS[first:end]
        order = np.argsort(hashed, kind="stable")
        hashed = hashed[order]
        later = np.flatnonzero(hashed[1:] == hashed[:-1]) + 1
        oldest = np.searchsorted(hashed, hashed[later])
        for earlier in (oldest, *(np.maximum(later - n, oldest) for n in range(1, _RECENT + 1))):
            found.append(order[later] * size + order[earlier])
    keys = np.sort(np.concatenate(found))
    pairs = np.column_stack(np.divmod(keys[np.diff(keys, prepend=-1) > 0], max(size, 1)))
    agreement = np.concatenate(
        [
            (signatures[some[:, 0]] == signatures[some[:, 1]]).mean(axis=1)
            for some in np.array_split(pairs, 1 + len(pairs) // 10_000)
        ]
    )
    pairs, agreement = pairs[agreement > _AGREEMENT], agreement[agreement > _AGREEMENT]
    return pairs[np.lexsort((-agreement, pairs[:, 0]))]
