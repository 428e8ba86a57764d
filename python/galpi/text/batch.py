"""Some documents as one string, and the arrays that a tokenizer's scan of it gives."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from galpi.text.normalising import Normalised
from galpi.text.terms import offsets
from galpi.token_arrays import Link, TokenArrays

PART_MARK = "\0"  # between the pieces of a term; normalised text never holds it

_BATCH_CHARACTERS = 1 << 19
_BETWEEN = "\n\n"


class Batch:
    """Normalised documents end to end, with a blank line after each."""

    def __init__(self, documents: Sequence[Normalised]) -> None:
        self.documents = documents
        self.text = "".join(document.text + _BETWEEN for document in documents)
        self.starts = offsets([len(document.text) + len(_BETWEEN) for document in documents])
        # For each character, 0 or the number of the step that removes it.
        self.removed = np.zeros(len(self.text) + 1, np.uint8)

    @cached_property
    def codes(self) -> NDArray[np.uint32]:
        return np.frombuffer(self.text.encode("utf-32-le"), np.uint32)

    def remove(self, find: Callable[[str], Iterable[tuple[int, int]]], step: int) -> None:
        for offset, document in zip(self.starts.tolist(), self.documents, strict=False):
            for start, end in find(document.text):
                self.removed[offset + start : offset + end] = step

    def line_breaks_before(self, starts: NDArray[np.int64]) -> NDArray[np.int64]:
        """How many lines end between each position and the one before it."""
        after = np.searchsorted(starts, np.flatnonzero(self.codes == ord("\n")))
        return np.bincount(after, minlength=len(starts) + 1)[:-1]

    def slices(self, starts: NDArray[np.int64], ends: NDArray[np.int64]) -> list[str]:
        return slices(self.text, starts, ends)


@dataclass(frozen=True)
class Scan:
    """A batch as units (morphemes, or words and punctuation), and the terms that they form."""

    starts: NDArray[np.int64]  # (U,) positions in the batch's text
    ends: NDArray[np.int64]
    opens_sentence: NDArray[np.bool_]
    is_function: NDArray[np.bool_]  # leaving this unit out is a GAP and not a BREAK
    first: NDArray[np.int64]  # (T,) each term's first unit
    last: NDArray[np.int64]
    terms: list[str]  # (T,) pieces joined by PART_MARK
    unfamiliar: Sequence[str] = ()  # words that the analyser's dictionary lacks


def slices(text: str, starts: NDArray[np.int64], ends: NDArray[np.int64]) -> list[str]:
    return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def in_batches(documents: Iterable[Normalised]) -> Iterator[Batch]:
    """Yield at least one batch."""
    held: list[Normalised] = []
    size = 0
    for document in documents:
        if size > _BATCH_CHARACTERS:
            yield Batch(held)
            held, size = [], 0
        held.append(document)
        size += len(document.text) + len(_BETWEEN)
    yield Batch(held)


def assemble(
    batch: Batch, scan: Scan, words: NDArray[np.uint32]
) -> tuple[TokenArrays, NDArray[np.int64]]:
    """Return what is left without the removed text, and its sentences' original spans."""
    alive = batch.removed[scan.starts] == 0
    line_breaks = batch.line_breaks_before(scan.starts)
    units = np.flatnonzero(alive)
    sentence_of = np.cumsum(scan.opens_sentence | (line_breaks > 1))
    changes = np.flatnonzero(np.diff(sentence_of[units], prepend=-1, append=-2))
    opening, closing = units[changes[:-1]], units[changes[1:] - 1]
    spans = np.column_stack([scan.starts[opening], scan.ends[closing]])
    document_starts = np.searchsorted(spans[:, 0], batch.starts)
    line = np.cumsum(line_breaks)
    opens_paragraph = np.ones(len(spans), np.bool_)
    opens_paragraph[1:] = line[opening[1:]] > line[closing[:-1]]

    kept = alive[scan.first]
    first, last = scan.first[kept], scan.last[kept]
    breaking = np.cumsum(~(scan.is_function & alive))
    this, before = first[1:], last[:-1]
    links = np.zeros(len(first) + 1, np.uint8)
    links[1:-1] = np.select(
        [
            breaking[this - 1] > breaking[before],
            this > before + 1,
            scan.starts[this] > scan.ends[before],
        ],
        [Link.BREAK, Link.GAP, Link.SPACE],
        Link.SOLID,
    )
    sentence_starts = np.append(np.searchsorted(first, opening), len(first))
    links[sentence_starts] = Link.BREAK

    spans -= np.repeat(batch.starts[:-1], np.diff(document_starts))[:, None]
    for row, document in enumerate(batch.documents):
        if document.edits:
            own = slice(document_starts[row], document_starts[row + 1])
            spans[own] = document.original_positions(spans[own])
    arrays = TokenArrays(
        words[kept],
        links[:-1],
        sentence_starts,
        opens_paragraph,
        document_starts,
        np.zeros(len(batch.documents), np.int64),
        ordered=True,
        has_sentences=True,
    )
    return arrays, spans
