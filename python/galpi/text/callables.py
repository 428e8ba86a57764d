"""Any function from text to words, as a tokenizer."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from galpi.text.terms import Terms, terms_from_tokens
from galpi.text.tokenizer import AnyTokenizer

_REACH = 200  # characters in which to look for a word after the one before it


def call_tokenizer(
    tokenizer: AnyTokenizer, texts: list[str], on_batch: Callable[[int], object] | None = None
) -> Terms:
    """The function gets each text as it is, and returns words or sentences of words."""

    def documents() -> Iterator[Iterable[object]]:
        for text in texts:
            words = tokenizer(text) if text.strip() else []
            if isinstance(words, str) or not isinstance(words, Iterable):
                raise TypeError(
                    "A tokenizer must return a list of words or a list of sentences of words, "
                    f"not {type(words).__name__}."
                )
            yield words
            if on_batch:
                on_batch(1)

    terms = terms_from_tokens(documents())
    if not terms.arrays.has_sentences:
        terms.spans[:, 1] = [len(text) for text in texts]
        return terms
    return _locate_sentences(terms, texts)


def _locate_sentences(terms: Terms, texts: list[str]) -> Terms:
    """A sentence spans those of its words that stand in the text as the function gave them."""
    arrays, spans = terms.arrays, terms.spans
    opens_paragraph = arrays.opens_paragraph.copy()
    for text, sentences in zip(texts, pairwise(arrays.document_starts), strict=True):
        cursor = 0
        for sentence in range(*sentences):
            previous, start = cursor, None
            for word in arrays.words[slice(*arrays.sentence_starts[sentence : sentence + 2])]:
                (written,) = terms.types[word]
                if (at := text.find(written, cursor, cursor + _REACH)) >= 0:
                    start, cursor = at if start is None else start, at + len(written)
            spans[sentence] = cursor if start is None else start, cursor
            opens_paragraph[sentence] |= np.bool_("\n" in text[previous : spans[sentence, 0]])
    return replace(terms, arrays=replace(arrays, opens_paragraph=opens_paragraph))
