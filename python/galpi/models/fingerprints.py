"""Recognising the tokens that a chain ran on. The sums of parts add up to those of the whole."""

import hashlib
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from galpi.token_arrays import TokenArrays

_CHUNK = 1 << 15
# SplitMix64's step and multipliers.
_STEP, _FIRST, _SECOND = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB


def sizes_of(arrays: TokenArrays) -> tuple[int, int, int]:
    """The numbers of tokens, sentences and documents."""
    return len(arrays.words), len(arrays.sentence_starts) - 1, len(arrays)


def sums_of(arrays: TokenArrays, sizes_before: Sequence[int] = (0, 0, 0)) -> list[int]:
    tokens, sentences, documents = sizes_before
    return [
        _placed_sum(arrays.words, tokens),
        _placed_sum(arrays.links, tokens),
        _placed_sum(np.diff(arrays.sentence_starts), sentences),
        _placed_sum(np.diff(arrays.document_starts), documents),
    ]


def fingerprint_from(parts: Iterable[list[int]], vocabulary: list[str]) -> str:
    sums = [str(sum(column) % 2**64) for column in zip(*parts, strict=True)]
    return hashlib.sha256("\0".join(sums + vocabulary).encode(errors="surrogatepass")).hexdigest()


def _placed_sum(values: NDArray[np.integer], first: int) -> int:
    """The sum of a hash of each value with its position."""
    total = 0
    steps = np.arange(1, min(len(values), _CHUNK) + 1, dtype=np.uint64) * np.uint64(_STEP)
    for start in range(0, len(values), _CHUNK):
        mixed = values[start : start + _CHUNK].astype(np.uint64)
        mixed += steps[: len(mixed)]
        mixed += np.uint64((first + start) * _STEP % 2**64)
        for factor in (_FIRST, _SECOND):
            mixed *= np.uint64(factor)
            mixed ^= mixed >> np.uint64(31)
        total += int(mixed.sum())
    return total
