"""Finding articles that copy an earlier one, in near-linear time.

Two articles are copies when their sets of term trigrams have a Jaccard similarity of 0.7. MinHash
bands (Broder 1997) propose a few candidates for each article, and the sets themselves decide.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, pairwise
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from galpi.text.normalising import normalise
from galpi.text.parts import hashes
from galpi.text.terms import Terms, in_chunks

_SIMILARITY = 0.7
_BANDS, _BAND_ROWS = 20, 3  # a pair at 0.7 shares a band with probability 0.9998
_AGREEMENT = 0.48  # of two signatures; nearly four standard deviations below 0.7
# These bound the work on articles written from one template: the members of a band's bucket that
# an article is paired with besides the oldest, and the candidates that it is compared with.
_RECENT, _CHECKS = 3, 4
_FEWEST_TERMS = 8  # with fewer, the same nouns can be different news

_FACTORS = np.random.PCG64(0).random_raw(_BANDS * _BAND_ROWS) | np.uint64(1)


@dataclass(frozen=True, eq=False)
class Sketches:
    """What the search needs of each document, besides a few comparisons."""

    lengths: NDArray[np.int64]
    signatures: NDArray[np.uint32]
    keys: NDArray[np.uint64]  # of the documents that are too short for a signature

    @classmethod
    def joined(cls, parts: Sequence["Sketches"]) -> "Sketches":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


class HashedTerms:
    """Documents in numbers that depend on no other document."""

    def __init__(self, terms: Terms) -> None:
        self._written = hashes("".join(term) for term in terms.types)
        self._arrays, self._starts = terms.arrays, terms.arrays.token_starts

    def words(self, row: int) -> NDArray[np.uint64]:
        return self._written[self._arrays.words[self._starts[row] : self._starts[row + 1]]]

    def sketches(self, texts: Sequence[str] | None) -> Sketches:
        lengths = self._arrays.lengths
        short = np.flatnonzero((lengths > 0) & (lengths < _FEWEST_TERMS))
        keys = np.zeros(len(lengths), np.uint64)
        keys[short] = hashes(
            "".join(normalise(texts[row]).text.split()) if texts else self.words(row).data.hex()
            for row in short.tolist()
        )
        chunks = in_chunks(self._arrays)
        signatures = [_signatures(self._written[it.words], it.token_starts) for it in chunks]
        return Sketches(lengths, np.concatenate(signatures), keys)


class ReprintSearch:
    """Compares the `eligible` rows and then the `marked` ones, which cannot be originals."""

    def __init__(
        self, sketches: Sketches, eligible: NDArray[np.bool_], marked: NDArray[np.bool_]
    ) -> None:
        self._eligible, self._signatures = eligible, sketches.signatures
        rows = np.concatenate([np.flatnonzero(eligible), np.flatnonzero(marked)])
        rows = rows[sketches.lengths[rows] > 0]
        short = sketches.lengths[rows] < _FEWEST_TERMS
        self._original = np.arange(len(eligible))
        seen: dict[int, int] = {}
        for row, key in zip(rows[short].tolist(), sketches.keys[rows[short]].tolist(), strict=True):
            self._original[row] = seen.setdefault(key, row) if eligible[row] else seen.get(key, row)
        rows = rows[~short]
        self._pairs = rows[_candidates(self._signatures[rows])]

    def originals(self, is_copy: Callable[[int, int], bool]) -> NDArray[np.intp]:
        """Return for each document the one that it copies, or itself."""
        original, eligible = self._original.copy(), self._eligible
        for row, pairs in groupby(self._pairs.tolist(), itemgetter(0)):
            others = dict.fromkeys(original[it] for _, it in pairs if eligible[original[it]])
            for other in islice(others, _CHECKS):
                if is_copy(row, int(other)):
                    original[row] = other
                    break
        return original

    def is_likely_copy(self, row: int, other: int) -> bool:
        return bool((self._signatures[row] == self._signatures[other]).mean() >= _SIMILARITY)


def are_copies(words: NDArray[np.uint64], other: NDArray[np.uint64]) -> bool:
    mine, theirs = set(_trigrams(words).tolist()), set(_trigrams(other).tolist())
    shared = len(mine & theirs)
    return shared / (len(mine) + len(theirs) - shared) >= _SIMILARITY


def _trigrams(words: NDArray[np.uint64]) -> NDArray[np.uint64]:
    mixed = words[:-2] * _FACTORS[0] + words[1:-1] * _FACTORS[1] + words[2:] * _FACTORS[2]
    mixed = (mixed ^ (mixed >> np.uint64(32))) * _FACTORS[3]
    return np.asarray(mixed ^ (mixed >> np.uint64(29)))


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
