"""Choosing a vocabulary, and writing terms in it."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from galpi.text.parts import Parts
from galpi.text.terms import Terms, concatenate, in_chunks, numbering, offsets
from galpi.text.word_rules import WordRules
from galpi.token_arrays import Link, TokenArrays, gather_ranges

_REMOVED, _UNKNOWN = -1, -2

Usable = tuple[Terms, NDArray[np.bool_]]  # with the rows that choose the vocabulary
_Uses = tuple[list[str], NDArray[np.int64]]  # words, and (2, words) their tokens and documents


def default_min_df(n_documents: int) -> int:
    """5, falling for small corpora."""
    return 1 + sum(n_documents >= size for size in (20, 100, 250, 500))


def encode_terms(terms: Terms, rules: WordRules, index: Mapping[str, int]) -> TokenArrays:
    """Write the terms in a vocabulary. A compound that it lacks falls back to its parts."""
    terms = rules.join_spaced(terms)
    table = _Table(terms, rules, index, index)
    return concatenate([table.rewrite(chunk) for chunk in in_chunks(terms.arrays)])


def choose_vocabulary(parts: Parts[Usable], rules: WordRules, min_df: int) -> list[str]:
    """Return the words in at least `min_df` of the rows, by falling count and then string."""
    parts = parts.map(_spaced_joined, rules)

    def frequent(known: Container[str] | None) -> dict[str, int]:
        words, (tokens, documents) = _added(parts.collect(_uses, rules, known, min_df > 1))
        kept = np.flatnonzero(documents >= min_df if min_df > 1 else tokens > 0)
        return dict(zip(map(words.__getitem__, kept.tolist()), tokens[kept].tolist(), strict=True))

    counts = frequent(None)
    if min_df > 1 and any(parts.collect(_has_compounds)):
        # Rare compounds lend their parts, which may become frequent. That can change how other
        # compounds divide, so words are then dropped until all that remain are frequent.
        counts = frequent(counts)
        while True:
            known = counts
            counts = {word: count for word, count in frequent(known).items() if word in known}
            if len(counts) == len(known):
                break
    return sorted(sorted(counts), key=counts.__getitem__, reverse=True)


def _spaced_joined(part: Usable, rules: WordRules) -> Usable:
    return rules.join_spaced(part[0]), part[1]


def _has_compounds(part: Usable) -> bool:
    return any(len(term) > 1 for term in part[0].types)


def _uses(part: Usable, rules: WordRules, known: Container[str] | None, by_row: bool) -> _Uses:
    """Count the words that the terms resolve to. Without `known`, compounds stay whole."""
    terms, rows = part
    if known is None:
        terms, known = replace(terms, types=[("".join(term),) for term in terms.types]), ()
    numbers = numbering()
    table = _Table(terms, rules, known, numbers)
    size = len(numbers)
    uses = np.zeros((2, size), np.int64)
    first = 0
    for chunk in map(table.rewrite, in_chunks(terms.arrays)):
        chosen = np.repeat(rows[first : first + len(chunk)], chunk.lengths)
        first += len(chunk)
        words = chunk.words[chosen]
        uses[0] += np.bincount(words, minlength=size)
        if by_row and len(words):
            pairs = np.sort(np.repeat(np.arange(len(chunk)) * size, chunk.lengths)[chosen] + words)
            uses[1] += np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] % size, minlength=size)
    return list(numbers), uses


def _added(parts: Iterator[_Uses]) -> _Uses:
    numbers, total = numbering(), np.zeros((2, 0), np.int64)
    for words, uses in parts:
        columns = np.fromiter(map(numbers.__getitem__, words), np.intp, len(words))
        if len(numbers) > total.shape[1]:
            total = np.pad(total, ((0, 0), (0, len(numbers))))
        total[:, columns] += uses
    return list(numbers), total


class _Table:
    """What each type of term becomes: one or more words, any of them removed or unknown."""

    def __init__(
        self, terms: Terms, rules: WordRules, known: Container[str], index: Mapping[str, int]
    ) -> None:
        words: list[str | None] = []
        links: list[int] = []
        starts = [0]
        for term in terms.types:
            if len(term) == 1:
                words.append(rules.standard(term[0]))
                links.append(0)
            else:
                for word, link in rules.resolve(term, known):
                    words.append(word)
                    links.append(link)
            starts.append(len(words))
        numbers = [_number(word, index) for word in words]
        self.divides = len(words) > len(terms.types)
        self.drops = min(numbers, default=0) < 0
        self.words = np.array(numbers, np.int32)
        self.links = np.array(links, np.uint8)
        self.starts = np.array(starts, np.int64)

    def rewrite(self, arrays: TokenArrays) -> TokenArrays:
        links, sentence_starts = arrays.links, arrays.sentence_starts
        if self.divides:
            pieces, token_starts = gather_ranges(self.starts, arrays.words.astype(np.intp))
            words, links = self.words[pieces], self.links[pieces]
            links[token_starts[:-1]] = arrays.links
            sentence_starts = token_starts[sentence_starts]
        else:
            words = self.words[arrays.words]
        n_unknown = arrays.n_unknown
        if self.drops:
            kept = words >= 0
            unknown = offsets(words == _UNKNOWN)[sentence_starts[arrays.document_starts]]
            n_unknown = n_unknown + (unknown[1:] - unknown[:-1])
            links = links.copy()
            links[1:][~kept[:-1]] = Link.BREAK.value
            words, links, sentence_starts = words[kept], links[kept], offsets(kept)[sentence_starts]
        return replace(
            arrays,
            words=words.view(np.uint32),
            links=links,
            sentence_starts=sentence_starts,
            n_unknown=n_unknown,
        )


def _number(word: str | None, index: Mapping[str, int]) -> int:
    if word is None:
        return _REMOVED
    try:
        return index[word]  # a numbering takes in new words; a vocabulary does not
    except KeyError:
        return _UNKNOWN
