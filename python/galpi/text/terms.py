"""Documents as terms, before any word list or vocabulary has been applied."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from galpi.token_arrays import Link, TokenArrays, gather_ranges

# A term's parts, with what is written between them: ("국민", "의", "힘"), ("최저", "", "임금").
# The pieces joined are the term as written. A simple word is one piece.
Term = tuple[str, ...]

_CHUNK_TOKENS = 1 << 18
_TAG = re.compile(r"[A-Z][A-Za-z_+-]*")


@dataclass(frozen=True, eq=False)
class Terms:
    """`arrays.words` are positions in `types`."""

    types: list[Term]
    arrays: TokenArrays
    spans: NDArray[np.int64]  # (S, 2) in the original text; zeros where there is no text

    def take(self, documents: NDArray[np.intp]) -> "Terms":
        sentences, _ = gather_ranges(self.arrays.document_starts, documents)
        return Terms(self.types, self.arrays.take(documents), self.spans[sentences])

    def regroup(self, firsts: NDArray[np.int64], ends: NDArray[np.int64]) -> "Terms":
        """Make a document of each range of sentences. Ranges may overlap."""
        bounds = np.column_stack([firsts, ends]).ravel()
        with_gaps = replace(
            self.arrays, document_starts=bounds, n_unknown=np.zeros(len(bounds), np.int64)
        )
        return replace(self, arrays=with_gaps).take(np.arange(0, len(bounds), 2))


def numbering() -> defaultdict[Any, int]:
    """A dictionary that gives each new key the next number."""
    return defaultdict(count().__next__)


def offsets(sizes: ArrayLike) -> NDArray[np.int64]:
    """Where consecutive ranges of these sizes start, and where the last one ends."""
    sizes = np.asarray(sizes)
    starts = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=starts[1:])
    return starts


def concatenate(chunks: Sequence[TokenArrays]) -> TokenArrays:
    """Put one or more sets of documents end to end."""
    if len(chunks) == 1:
        return chunks[0]
    return TokenArrays(
        np.concatenate([chunk.words for chunk in chunks]),
        np.concatenate([chunk.links for chunk in chunks]),
        offsets(np.concatenate([np.diff(chunk.sentence_starts) for chunk in chunks])),
        np.concatenate([chunk.opens_paragraph for chunk in chunks]),
        offsets(np.concatenate([np.diff(chunk.document_starts) for chunk in chunks])),
        np.concatenate([chunk.n_unknown for chunk in chunks]),
        chunks[0].ordered,
        chunks[0].has_sentences,
    )


def in_chunks(arrays: TokenArrays) -> Iterator[TokenArrays]:
    """Yield views of consecutive documents, so that work on them needs little memory."""
    if len(arrays.words) <= _CHUNK_TOKENS:
        yield arrays
        return
    cuts = np.flatnonzero(np.diff(arrays.token_starts[:-1] // _CHUNK_TOKENS)) + 1
    for first, end in zip([0, *cuts], [*cuts, len(arrays)], strict=True):
        documents = arrays.document_starts[first : end + 1]
        sentences = arrays.sentence_starts[documents[0] : documents[-1] + 1]
        yield replace(
            arrays,
            words=arrays.words[sentences[0] : sentences[-1]],
            links=arrays.links[sentences[0] : sentences[-1]],
            sentence_starts=sentences - sentences[0],
            opens_paragraph=arrays.opens_paragraph[documents[0] : documents[-1]],
            document_starts=documents - documents[0],
            n_unknown=arrays.n_unknown[first:end],
        )


def terms_from_tokens(documents: Iterable[Any], ordered: bool = True) -> Terms:
    """Read lists of words, or lists of sentences of words."""
    numbers = numbering()
    words = array("I")
    sentence_sizes: list[int] = []
    document_sizes: list[int] = []
    has_sentences = False
    for row, document in enumerate(documents):
        items = _as_list(document, row)
        nested = bool(items) and not isinstance(items[0], str)
        has_sentences |= nested
        if nested and all(map(_is_tagged_word, items)):
            raise TypeError(f"Document {row} holds (word, tag) pairs. Pass the words alone.")
        sentences = [_as_list(sentence, row) for sentence in items] if nested else [items]
        try:
            words.extend(map(numbers.__getitem__, chain.from_iterable(sentences)))
        except TypeError:
            raise TypeError(f"Document {row} mixes words and lists.") from None
        sentence_sizes.extend(map(len, sentences))
        document_sizes.append(len(sentences))
    types: list[Term] = [(checked_word(word),) for word in numbers]
    tokens = np.frombuffer(words, np.uintc).view(np.uint32)
    return plain_terms(types, tokens, sentence_sizes, document_sizes, ordered, has_sentences)


def plain_terms(
    types: list[Term],
    words: NDArray[np.uint32],
    sentence_sizes: ArrayLike,
    document_sizes: ArrayLike,
    ordered: bool,
    has_sentences: bool,
) -> Terms:
    """Terms with nothing known of the text that they came from."""
    sentence_starts, document_starts = offsets(sentence_sizes), offsets(document_sizes)
    links = np.full(len(words) + 1, Link.SPACE if ordered else Link.BREAK, np.uint8)
    links[sentence_starts] = Link.BREAK.value
    opens_paragraph = np.zeros(len(sentence_starts), np.bool_)
    opens_paragraph[document_starts] = True
    arrays = TokenArrays(
        words,
        links[:-1],
        sentence_starts,
        opens_paragraph[:-1],
        document_starts,
        np.zeros(len(document_starts) - 1, np.int64),
        ordered,
        has_sentences and ordered,
    )
    return Terms(types, arrays, np.zeros((len(sentence_starts) - 1, 2), np.int64))


def checked_word(word: object) -> str:
    if not isinstance(word, str):
        raise TypeError(
            f"Words must be strings, not {type(word).__name__} such as {word!r}. "
            "For counts, use Corpus.from_counts or Corpus.from_bow."
        )
    return unicodedata.normalize("NFC", str(word))


def is_missing(value: object) -> bool:
    """None, NaN, or one of pandas' missing values (without importing pandas)."""
    if isinstance(value, float | np.floating):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _is_tagged_word(item: object) -> bool:
    """Korean analysers return such pairs, which would pass for sentences of two words."""
    return isinstance(item, tuple) and len(item) == 2 and bool(_TAG.fullmatch(str(item[1])))


def _as_list(items: Any, row: int) -> list[Any]:
    if isinstance(items, list):
        return items
    if is_missing(items):
        return []
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise TypeError(
            f"Document {row} must be a list of words or a list of sentences of words, but has a "
            f"{type(items).__name__} in the place of a list. For raw text, use Corpus.from_texts; "
            "for counts, Corpus.from_counts or Corpus.from_bow."
        )
    return list(items)
