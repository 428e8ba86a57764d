"""Stopwords and synonyms, as they apply to terms."""

import re
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from galpi.text.terms import Term, Terms
from galpi.token_arrays import Link

_SYLLABLE = re.compile("[가-힣]")


@dataclass(frozen=True, eq=False)
class WordRules:
    stopwords: frozenset[str] = frozenset()
    synonyms: Mapping[str, str] = field(default_factory=dict)
    clean: Callable[[str], str] | None = None  # respells a word, or gives "" to remove it

    def standard(self, word: str) -> str | None:
        """Return the word's standard form, or None if it is to be removed."""
        if self.clean and word not in self.synonyms and word not in self.stopwords:
            word = self.clean(word)
        if word in self.stopwords:
            return None
        word = self.synonyms.get(word, word)
        return word if word and word not in self.stopwords else None

    def resolve(self, term: Term, known: Container[str]) -> Iterator[tuple[str | None, Link]]:
        """Yield the longest known runs of a term's parts, each with its link to the one before.

        A part that is in no known run comes alone. None stands for a removed word, or for a
        syllable left over from a name or a suffix (the 량 of 폐활량).
        """
        first = 0
        while first < len(term):
            for last in range(len(term) - 1, first - 1, -2):
                word = self.standard("".join(term[first : last + 1]))
                if word is None or word in known:
                    break
            if first and last == first and _SYLLABLE.fullmatch(term[first]):
                word = None
            yield word, Link.GAP if first and term[first - 1] else Link.SOLID
            first = last + 2

    def join_spaced(self, terms: Terms) -> Terms:
        """Make one term of words in a row that a list names together, such as "문 대통령"."""
        if not self._spaced:
            return terms
        arrays = terms.arrays
        written = ["".join(term) for term in terms.types]
        opens = np.array([word in self._spaced for word in written], np.bool_)
        words, keep = arrays.words.copy(), np.ones(len(arrays.words), np.bool_)
        added: dict[Term, int] = {}
        for at in np.flatnonzero(opens[words[:-1]] & (arrays.links[1:] == Link.SPACE)).tolist():
            for entry in self._spaced[written[arrays.words[at]]]:
                end = at + len(entry)
                if (
                    keep[at]
                    and [written[word] for word in arrays.words[at:end]] == entry
                    and (arrays.links[at + 1 : end] == Link.SPACE).all()
                ):
                    words[at] = added.setdefault((" ".join(entry),), len(written) + len(added))
                    keep[at + 1 : end] = False
                    break
        joined = replace(
            arrays,
            words=words[keep],
            links=arrays.links[keep],
            sentence_starts=arrays.sentence_starts
            - np.searchsorted(np.flatnonzero(~keep), arrays.sentence_starts),
        )
        return Terms([*terms.types, *added], joined, terms.spans)

    @cached_property
    def _spaced(self) -> dict[str, list[list[str]]]:
        """The entries of several words by their first word, longest first."""
        entries = [entry.split() for entry in (*self.stopwords, *self.synonyms) if " " in entry]
        by_first: dict[str, list[list[str]]] = {}
        for entry in sorted(entries, key=len, reverse=True):
            by_first.setdefault(entry[0], []).append(entry)
        return by_first
