"""Documents as the integer arrays that the C++ core reads."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray


class Link(IntEnum):
    """What stood between a token and the one before it."""

    BREAK = 0  # a sentence start, a removed content word, or punctuation
    GAP = 1  # only particles, endings or other function words
    SPACE = 2  # only white space
    SOLID = 3  # nothing: the two are parts of one written word


@dataclass(frozen=True, eq=False)
class TokenArrays:
    """N tokens in reading order, in S sentences, in D documents.

    A sentence or a document may be empty. Text without sentences has one per document.
    """

    words: NDArray[np.uint32]  # (N,) positions in the vocabulary
    links: NDArray[np.uint8]  # (N,) a Link each
    sentence_starts: NDArray[np.int64]  # (S + 1,) offsets into the tokens
    opens_paragraph: NDArray[np.bool_]  # (S,)
    document_starts: NDArray[np.int64]  # (D + 1,) offsets into the sentences
    n_unknown: NDArray[np.int64]  # (D,) tokens dropped because the vocabulary lacks them
    ordered: bool
    has_sentences: bool

    def __len__(self) -> int:
        return len(self.document_starts) - 1

    @property
    def token_starts(self) -> NDArray[np.int64]:
        """(D + 1,) each document's offset into the tokens."""
        return self.sentence_starts[self.document_starts]

    @property
    def lengths(self) -> NDArray[np.int64]:
        """(D,) tokens per document."""
        return np.diff(self.token_starts)

    def take(self, documents: NDArray[np.intp]) -> "TokenArrays":
        """Return the given documents, in the given order."""
        sentences, document_starts = gather_ranges(self.document_starts, documents)
        tokens, sentence_starts = gather_ranges(self.sentence_starts, sentences)
        return TokenArrays(
            self.words[tokens],
            self.links[tokens],
            sentence_starts,
            self.opens_paragraph[sentences],
            document_starts,
            self.n_unknown[documents],
            self.ordered,
            self.has_sentences,
        )


def gather_ranges(
    starts: NDArray[np.int64], chosen: NDArray[np.intp]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the indices that the chosen ranges cover, and the ranges' offsets among them."""
    sizes = starts[chosen + 1] - starts[chosen]
    offsets = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)
    indices = np.repeat(starts[chosen] - offsets[:-1], sizes)
    indices += np.arange(offsets[-1])
    return indices, offsets
