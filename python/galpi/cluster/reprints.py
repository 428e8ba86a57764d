"""Finding reprints across shards. Sketches come to the client, and words go worker to worker."""

# mypy: allow-untyped-calls

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from galpi.cluster.remote import RemoteParts
from galpi.corpus import records
from galpi.corpus.building import Source, reprint_search, with_reprints
from galpi.text.reprints import HashedTerms, Sketches, are_copies
from galpi.text.terms import offsets

Pair = tuple[int, int]


def mark_reprints(sources: RemoteParts[Source]) -> tuple[RemoteParts[Source], NDArray[np.intp]]:
    """Return the sources with their reprints marked, and each row's original."""
    hashed = sources.map(_hashed)
    sketches, reasons = zip(*sources.map_each(_sketches, zip(hashed.futures)).gather(), strict=True)
    starts = offsets([len(own) for own in reasons])
    search = reprint_search(Sketches.joined(sketches), np.concatenate(reasons))
    del sketches
    verdicts: dict[Pair, bool] = {}
    guessed: list[Pair] = []

    def is_copy(row: int, other: int) -> bool:
        if (row, other) in verdicts:
            return verdicts[row, other]
        guessed.append((row, other))
        return search.is_likely_copy(row, other)

    # One verdict decides which pair comes next. So the search runs on guesses, the workers judge
    # all of those at once, and it runs again until it needs no guess.
    while True:
        original = search.originals(is_copy)
        if not guessed:
            break
        verdicts |= _judge(hashed, starts, guessed)
        guessed.clear()
    copies = np.split(original != np.arange(len(original)), starts[1:-1])
    return sources.map_each(with_reprints, zip(copies)), original


def _judge(
    hashed: RemoteParts[HashedTerms], starts: NDArray[np.int64], pairs: list[Pair]
) -> dict[Pair, bool]:
    by_shards: defaultdict[Pair, list[Pair]] = defaultdict(list)
    shards = (np.searchsorted(starts, pairs, side="right") - 1).tolist()
    for pair, (here, there) in zip(pairs, shards, strict=True):
        by_shards[here, there].append(pair)
    futures = []
    for (here, there), own in by_shards.items():
        rows, others = (np.array(own) - starts[[here, there]]).T
        futures.append(hashed.on(here, _compare, rows, hashed.on(there, _words, others)))
    return {
        pair: verdict
        for own, found in zip(by_shards.values(), hashed.client.gather(futures), strict=True)
        for pair, verdict in zip(own, found, strict=True)
    }


def _hashed(source: Source) -> HashedTerms:
    return HashedTerms(source.terms)


def _sketches(source: Source, hashed: HashedTerms) -> tuple[Sketches, records.Reasons]:
    return hashed.sketches(source.texts), records.reasons_of(source.metadata)


def _words(
    hashed: HashedTerms, rows: Iterable[int]
) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
    words = [hashed.words(row) for row in rows]
    return np.concatenate(words), offsets([len(own) for own in words])


def _compare(
    hashed: HashedTerms, rows: Sequence[int], others: tuple[NDArray[np.uint64], NDArray[np.int64]]
) -> list[bool]:
    words, starts = others
    return [
        are_copies(hashed.words(row), other)
        for row, other in zip(rows, np.split(words, starts[1:-1]), strict=True)
    ]
