"""Boilerplate that no pattern knows: phrases that repeat at the edges of an outlet's articles."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator

from galpi.text.normalising import normalise

_HEAD, _TAIL = 150, 500  # characters that count as an edge
_FEWEST_ARTICLES = 5
_SHARE = 0.02  # of an outlet's articles, or of all where outlets are not known
# A sentence in the style of a report is news until most of an outlet's articles have it.
_FEWEST_FOR_SENTENCE, _SHARE_FOR_SENTENCE = 10, 0.5

_SEGMENT = re.compile(r"(?:[^\n.!?▶▷►☞■◆※|│\[\]<>【】]|[.!?](?=\w))++[.!?]*+")
_SENTENCE = re.compile(r"(?:[^니]다|[a-z])['\"’”)]?\.$")
_DIGITS = re.compile(r"\d+")


def learn_repeats(texts: Iterable[str], outlets: Iterable[Hashable]) -> frozenset[str]:
    sizes: Counter[Hashable] = Counter()
    stories: defaultdict[tuple[Hashable, str], set[int]] = defaultdict(set)
    for text, outlet in zip(texts, outlets, strict=True):
        sizes[outlet] += 1
        if len(text) > 4 * (_HEAD + _TAIL):  # enough even if it shrinks from NFD
            text = text[: 4 * _HEAD] + text[-4 * _TAIL :]
        for edge in _edges(normalise(text).text):
            phrases = [phrase for phrase, _, _ in edge]
            # Copies of one story are one witness: they share the sentence next to the phrase.
            story = phrases[-1] if phrases else ""
            for phrase in reversed(phrases):
                stories[outlet, phrase].add(hash(story))
                if _SENTENCE.search(phrase):
                    story = phrase
    return frozenset(
        phrase
        for (outlet, phrase), seen in stories.items()
        if len(seen) >= _FEWEST_ARTICLES and len(seen) >= _needed(phrase, sizes[outlet])
    )


def repeated_spans(phrases: Container[str], text: str) -> Iterator[tuple[int, int]]:
    """Yield the learned phrases that stand outside the first and last sentence of the story."""
    for edge in _edges(text):
        for phrase, start, end in edge:
            if phrase in phrases:
                yield start, end
            elif _SENTENCE.search(phrase):
                break


def _needed(phrase: str, n_articles: int) -> float:
    if _SENTENCE.search(phrase):
        return max(_FEWEST_FOR_SENTENCE, _SHARE_FOR_SENTENCE * n_articles)
    return _SHARE * n_articles


def _edges(text: str) -> list[list[tuple[str, int, int]]]:
    """The segments of the head and of the tail, each from the outside in."""
    head = _segments(text, 0, _HEAD)
    tail = _segments(text, max(0, len(text) - _TAIL), len(text))
    return [head, tail[::-1]]


def _segments(text: str, start: int, end: int) -> list[tuple[str, int, int]]:
    return [
        (phrase, *match.span())
        for match in _SEGMENT.finditer(text, start, end)
        if len(phrase := _DIGITS.sub("0", match[0].strip())) > 1
    ]
