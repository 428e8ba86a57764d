"""The phrases that Topical N-gram found."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import ClassVar
from weakref import WeakKeyDictionary

import numpy as np

from galpi.models.fit import Fit
from galpi.text.terms import numbering
from galpi.token_arrays import Link, TokenArrays


class PhraseList:
    """Reads an estimate's "phrase_" arrays, which the core has checked."""

    _known: ClassVar[WeakKeyDictionary[Fit, "PhraseList"]] = WeakKeyDictionary()

    def __init__(self, fit: Fit) -> None:
        self._vocabulary = fit.preparation.vocabulary
        self._n_topics = fit.n_topics
        self._topics = fit.estimate["phrase_topics"]
        words, links = fit.estimate["phrase_words"].tolist(), fit.estimate["phrase_links"]
        self._links: list[int] = links.tolist()
        self._starts: list[int] = [*np.flatnonzero(links == Link.BREAK).tolist(), len(links)]
        self._phrases = [tuple(words[first:last]) for first, last in pairwise(self._starts)]
        # By counts alone, the phrases that every topic uses would head every list.
        numbers = np.fromiter(map(numbering().__getitem__, self._phrases), np.intp)
        counts = fit.estimate["phrase_counts"].astype(np.float64)
        self._weights = counts * counts / np.bincount(numbers, counts)[numbers]

    @classmethod
    def of(cls, fit: Fit) -> "PhraseList":
        if fit not in cls._known:
            cls._known[fit] = cls(fit)
        return cls._known[fit]

    def top(self, n: int) -> list[list[tuple[str, float]]]:
        listed: list[dict[str, float]] = [{} for _ in range(self._n_topics)]
        for entry in np.argsort(-self._weights, kind="stable").tolist():
            phrases = listed[self._topics[entry]]
            if len(phrases) < n:
                links = self._links[self._starts[entry] : self._starts[entry + 1]]
                written = self._written(self._phrases[entry], links)
                phrases.setdefault(written, float(self._weights[entry]))
        return [list(phrases.items()) for phrases in listed]

    def find(self, arrays: TokenArrays) -> list[list[str]]:
        return [
            self._find_in(arrays.words[first:last].tolist(), arrays.links[first:last].tolist())
            for first, last in pairwise(arrays.token_starts.tolist())
        ]

    def _find_in(self, words: list[int], links: list[int]) -> list[str]:
        """From left to right, the longest phrase that starts at each word not yet used."""
        found, beginnings, first = [], self._beginnings, 0
        while first < len(words):
            end = first + 1
            for last in range(first + 1, len(words)):
                whole = beginnings.get(tuple(words[first : last + 1]))
                if whole is None or links[last] < Link.SPACE:
                    break
                end = last + 1 if whole else end
            if end > first + 1:
                found.append(self._written(words[first:end], links[first:end]))
            first = end
        return found

    @cached_property
    def _beginnings(self) -> dict[tuple[int, ...], bool]:
        """The first two or more words of every phrase, and whether they are a phrase."""
        phrases = set(self._phrases)
        return {
            phrase[:size]: phrase[:size] in phrases
            for phrase in phrases
            for size in range(2, len(phrase) + 1)
        }

    def _written(self, words: Sequence[int], links: Sequence[int]) -> str:
        return self._vocabulary[words[0]] + "".join(
            ("" if link == Link.SOLID else " ") + self._vocabulary[word]
            for word, link in zip(words[1:], links[1:], strict=True)
        )
